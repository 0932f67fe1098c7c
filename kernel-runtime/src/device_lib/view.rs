//! Slices with two or three dimensions, each of which is checked.

use crate::describe::{DeviceType, made_of};
use crate::{DeviceCell, Error, ErrorKind, Result};
use kernel_macros::gpu_library;
use std::ops::Index;

/// A matrix to read, indexed by `[(row, column)]`. Pass `buffer.view((rows, columns))?` for it.
pub type View2<'a, T> = View<'a, T, 2>;

/// A volume to read, indexed by `[(layer, row, column)]`, which is `[(z, y, x)]`.
pub type View3<'a, T> = View<'a, T, 3>;

/// A matrix to write, as in `out[(row, column)] += 1`. Pass `buffer.view_mut((rows, columns))?`.
pub type ViewMut2<'a, T> = View<'a, DeviceCell<T>, 2>;

/// A volume to write, as in `out[(z, y, x)] += 1`.
pub type ViewMut3<'a, T> = View<'a, DeviceCell<T>, 3>;

/// A slice with `N` dimensions, in which the last index runs fastest. Name it as [`View2`],
/// [`View3`], [`ViewMut2`] or [`ViewMut3`].
#[gpu_library]
#[derive(Debug)]
pub struct View<'a, T, const N: usize> {
    /// Their product is the number of elements.
    extents: [usize; N],
    elements: &'a [T],
}

impl<T, const N: usize> Copy for View<'_, T, N> {}

impl<T, const N: usize> Clone for View<'_, T, N> {
    fn clone(&self) -> Self {
        *self
    }
}

made_of!([T: DeviceType, const N: usize] View<'_, T, N>: [usize; N], [T]);

pub(crate) fn check_shape<const N: usize>(extents: [usize; N], len: usize) -> Result<[usize; N]> {
    let count = extents.iter().try_fold(1_usize, |count, &extent| count.checked_mul(extent));
    if count == Some(len) {
        return Ok(extents);
    }
    let shape = extents.map(|extent| extent.to_string()).join(" × ");
    let count = count.map_or_else(|| "more than `usize::MAX`".into(), |count| count.to_string());
    let message = format!("cannot view {len} elements as {shape}: that shape holds {count}");
    Err(Error::new(ErrorKind::InvalidShape, message))
}

impl<'a, T, const N: usize> View<'a, T, N> {
    /// Views a slice on the host, so that it can call a helper that takes a view.
    ///
    /// # Errors
    /// If the shape does not have exactly as many elements as the slice.
    pub fn new(elements: &'a [T], shape: impl Into<[usize; N]>) -> Result<Self> {
        Ok(Self { extents: check_shape(shape.into(), elements.len())?, elements })
    }
}

#[gpu_library(real)]
impl<'a, T, const N: usize> View<'a, T, N> {
    /// All the elements, row after row.
    #[inline]
    pub fn as_slice(&self) -> &'a [T] {
        self.elements
    }
}

#[gpu_library(real)]
impl<'a, T> View<'a, T, 2> {
    /// `(rows, columns)`.
    #[inline]
    pub fn shape(&self) -> (usize, usize) {
        (self.extents[0], self.extents[1])
    }

    /// The extent of the first index.
    #[inline]
    pub fn rows(&self) -> usize {
        self.extents[0]
    }

    /// The extent of the second index.
    #[inline]
    pub fn columns(&self) -> usize {
        self.extents[1]
    }

    /// One row, as a slice.
    ///
    /// # Panics
    /// If there is no such row.
    #[inline]
    #[track_caller]
    pub fn row(&self, row: usize) -> &'a [T] {
        check_row(row, self.rows());
        // SAFETY: the row is inside the shape, and so inside the slice.
        unsafe { run(self.elements, flatten(row, self.columns(), 0), self.columns()) }
    }
}

#[gpu_library(real)]
impl<T> View<'_, T, 3> {
    /// `(layers, rows, columns)`.
    #[inline]
    pub fn shape(&self) -> (usize, usize, usize) {
        (self.extents[0], self.extents[1], self.extents[2])
    }

    /// The extent of the first index, `z`.
    #[inline]
    pub fn layers(&self) -> usize {
        self.extents[0]
    }

    /// The extent of the second index, `y`.
    #[inline]
    pub fn rows(&self) -> usize {
        self.extents[1]
    }

    /// The extent of the third index, `x`.
    #[inline]
    pub fn columns(&self) -> usize {
        self.extents[2]
    }
}

#[gpu_library(real)]
impl<T> Index<(usize, usize)> for View<'_, T, 2> {
    type Output = T;

    #[inline]
    fn index(&self, (row, column): (usize, usize)) -> &T {
        check_row(row, self.rows());
        check_column(column, self.columns());
        // SAFETY: each index is inside the shape, and so the element is inside the slice.
        unsafe { element(self.elements, flatten(row, self.columns(), column)) }
    }
}

#[gpu_library(real)]
impl<T> Index<(usize, usize, usize)> for View<'_, T, 3> {
    type Output = T;

    #[inline]
    fn index(&self, (layer, row, column): (usize, usize, usize)) -> &T {
        let (layers, rows, columns) = self.shape();
        assert!(
            layer < layers,
            "index out of bounds: the view has {layers} layers but the layer is {layer}"
        );
        check_row(row, rows);
        check_column(column, columns);
        // SAFETY: each index is inside the shape, and so the element is inside the slice.
        unsafe { element(self.elements, flatten(flatten(layer, rows, row), columns, column)) }
    }
}

#[gpu_library(real)]
#[inline]
#[track_caller]
fn check_row(row: usize, rows: usize) {
    assert!(row < rows, "index out of bounds: the view has {rows} rows but the row is {row}");
}

#[gpu_library(real)]
#[inline]
#[track_caller]
fn check_column(column: usize, columns: usize) {
    assert!(
        column < columns,
        "index out of bounds: the view has {columns} columns but the column is {column}"
    );
}

/// It cannot overflow for indices inside a shape, so a GPU does not check.
#[gpu_library(real)]
#[inline]
#[intrinsic(WrappingMulAdd)]
fn flatten(outer: usize, extent: usize, inner: usize) -> usize {
    outer * extent + inner
}

/// # Safety
/// `index` is inside the slice.
#[gpu_library(real)]
#[inline]
#[intrinsic(SliceElement)]
unsafe fn element<T>(elements: &[T], index: usize) -> &T {
    // SAFETY: the caller has checked the index.
    unsafe { elements.get_unchecked(index) }
}

/// # Safety
/// The `len` elements from `start` on are inside the slice.
#[gpu_library(real)]
#[inline]
#[intrinsic(SlicePart)]
unsafe fn run<T>(elements: &[T], start: usize, len: usize) -> &[T] {
    // SAFETY: the caller has checked the range.
    unsafe { elements.get_unchecked(start..start + len) }
}

//! What the macros write in place of `y[i]`, `y[i].field` and the methods of a slice of cells.

use super::{DeviceCell, Element};
use crate::executor::checked;
use kernel_macros::gpu_library;
use std::ops::{Deref, DerefMut, Range};
use std::panic::Location;

pub use crate::executor::checked::Site;

pub use super::checks::*;
pub use super::copies::*;
pub use super::methods::*;

/// What reading an element gives. rustc prints the name when code tries to change one in place.
#[allow(non_camel_case_types)]
pub struct CopyOfElement_ChangeALocalAndAssignItBack<T>(pub(crate) T);

impl<T> Deref for CopyOfElement_ChangeALocalAndAssignItBack<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

/// A value that goes to its cell when the statement ends.
pub struct Pending<'a, T: Element>(&'a DeviceCell<T>, T, Site);

impl<T: Element> Deref for Pending<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.1
    }
}

impl<T: Element> DerefMut for Pending<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.1
    }
}

impl<T: Element> Drop for Pending<'_, T> {
    #[inline]
    fn drop(&mut self) {
        T::store(self.0, self.1, self.2);
    }
}

/// `y[i]` as a value.
#[inline]
#[track_caller]
pub fn read<T: Element>(cell: &DeviceCell<T>) -> CopyOfElement_ChangeALocalAndAssignItBack<T> {
    CopyOfElement_ChangeALocalAndAssignItBack(cell.get())
}

/// An item of `iter_mut` as a receiver. Rust finds its methods, but refuses those that change it.
#[inline]
pub fn lend<T>(copy: &mut T) -> CopyOfElement_ChangeALocalAndAssignItBack<&mut T> {
    CopyOfElement_ChangeALocalAndAssignItBack(copy)
}

/// `y[i]` before `=`.
#[inline]
#[track_caller]
pub fn write<T: Element>(cell: &DeviceCell<T>) -> Pending<'_, T> {
    Pending(cell, T::zeroed(), Location::caller())
}

/// `y[i]` before `+=` and the like.
#[inline]
#[track_caller]
pub fn edit<T: Element>(cell: &DeviceCell<T>) -> Pending<'_, T> {
    Pending(cell, cell.get(), Location::caller())
}

/// The cell of one field, which other threads can write while this one writes its neighbour.
#[inline]
pub fn field<T: Element, F: Element>(
    cell: &DeviceCell<T>,
    field: impl Fn(&T) -> &F,
) -> &DeviceCell<F> {
    let sample = T::zeroed();
    at(cell, std::ptr::from_ref(field(&sample)).addr().wrapping_sub((&raw const sample).addr()))
}

/// The cell of the field that lies `offset` bytes into an element.
#[inline]
pub fn at<T: Element, F: Element>(cell: &DeviceCell<T>, offset: usize) -> &DeviceCell<F> {
    let is_inside = offset <= size_of::<T>() && size_of::<F>() <= size_of::<T>() - offset;
    let is_aligned = align_of::<F>() <= align_of::<T>() && offset.is_multiple_of(align_of::<F>());
    assert!(is_inside && is_aligned, "a field of an output's element must be the element's own");
    // SAFETY: the field was just seen to be aligned and inside the cell, and any bits are an `F`.
    unsafe { &*cell.0.get().byte_add(offset).cast::<DeviceCell<F>>() }
}

/// `y.swap(a, b)`
#[gpu_library(real)]
#[inline]
#[track_caller]
pub fn swap<T: Element>(cells: &[DeviceCell<T>], a: usize, b: usize) {
    let (first, second) = (cells[a], cells[b]);
    cells[a] = second;
    cells[b] = first;
}

/// `y.fill(value)`
#[gpu_library(real)]
#[inline]
#[track_caller]
pub fn fill<T: Element>(cells: &[DeviceCell<T>], value: T) {
    for index in 0..cells.len() {
        cells[index] = value;
    }
}

/// `y.copy_from_slice(source)`
#[gpu_library(real)]
#[inline]
#[track_caller]
pub fn copy_from_slice<T: Element>(cells: &[DeviceCell<T>], source: &[T]) {
    check_lengths(source.len(), cells.len());
    for index in 0..cells.len() {
        cells[index] = source[index];
    }
}

/// `y.iter()`, which gives copies since other threads may write the elements.
#[gpu_library(real)]
#[inline]
#[track_caller]
pub fn iter<T: Element>(cells: &[DeviceCell<T>]) -> Values<'_, T> {
    note_iter();
    Values { cells, indices: 0..cells.len() }
}

#[gpu_library(real)]
#[inline]
#[track_caller]
#[intrinsic(NoteReads)]
fn note_iter() {
    checked::note_iter(Location::caller());
}

#[gpu_library(real)]
#[inline]
#[track_caller]
#[intrinsic(CellGet)]
fn item<T: Element>(cell: &DeviceCell<T>) -> T {
    T::load(cell, checked::site_of_iteration(Location::caller()))
}

/// The values in a slice of cells.
#[gpu_library]
#[derive(Clone)]
pub struct Values<'a, T> {
    cells: &'a [DeviceCell<T>],
    indices: Range<usize>,
}

#[gpu_library(real)]
impl<T: Element> Iterator for Values<'_, T> {
    type Item = T;

    #[inline]
    #[track_caller]
    fn next(&mut self) -> Option<T> {
        Some(item(&self.cells[self.indices.next()?]))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }

    #[inline]
    #[track_caller]
    fn nth(&mut self, n: usize) -> Option<T> {
        Some(item(&self.cells[self.indices.nth(n)?]))
    }
}

#[gpu_library(real)]
impl<T: Element> DoubleEndedIterator for Values<'_, T> {
    #[inline]
    #[track_caller]
    fn next_back(&mut self) -> Option<T> {
        Some(item(&self.cells[self.indices.next_back()?]))
    }
}

#[gpu_library(real)]
impl<T: Element> ExactSizeIterator for Values<'_, T> {}

impl<T: Element> std::iter::FusedIterator for Values<'_, T> {}

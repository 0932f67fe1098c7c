//! Short arrays that a GPU loads and stores with one instruction.

mod arithmetic;
mod lane;
mod slices;

pub use arithmetic::FloatLane;
pub use lane::Lane;
pub use slices::AsVectors;

use crate::DeviceCell;
use kernel_macros::gpu_library;
use std::fmt;
use std::ops::{Index, IndexMut};

/// `N` numbers, aligned to their whole size, so that a GPU moves them with one instruction.
///
/// It takes 4, 8 or 16 bytes: `Vector<f32, 4>` is CUDA's `float4`, and `Vector<f16, 2>` its
/// `half2`. Vectors of floats have `+ - * /` lane by lane, which work on two halves at a time.
///
/// ```
/// use kernel_runtime::prelude::*;
///
/// #[gpu_kernel]
/// fn saxpy(a: f32, x: &[Vector<f32, 4>], y: &mut [Vector<f32, 4>]) {
///     for i in grid_stride(y.len()) {
///         y[i] += Vector::splat(a) * x[i];
///     }
/// }
///
/// let device = Device::best()?;
/// let (x, mut y) = (device.upload(&[1.5_f32; 8])?, device.zeros::<f32>(8)?);
/// launch!(saxpy, 1, 32, (2.0, x.as_vectors()?, y.as_vectors_mut()?))?;
/// assert_eq!(y.to_vec()?, [3.0; 8]);
/// # Ok::<(), kernel_runtime::Error>(())
/// ```
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Vector<T: Lane<N>, const N: usize> {
    alignment: [T::Whole; 0],
    lanes: [T; N],
}

#[gpu_library(real)]
impl<T: Lane<N>, const N: usize> Vector<T, N> {
    /// The vector of these lanes.
    #[inline]
    #[intrinsic(Wrap)]
    #[builds(Self)]
    pub const fn new(lanes: [T; N]) -> Self {
        Self { alignment: [], lanes }
    }

    /// The vector with `value` in every lane.
    #[inline]
    pub const fn splat(value: T) -> Self {
        Self::new([value; N])
    }

    /// The lanes.
    #[inline]
    pub const fn to_array(self) -> [T; N] {
        self.lanes
    }

    /// Applies `change` to each lane.
    #[inline]
    pub fn map<U: Lane<N>>(self, change: impl FnMut(T) -> U) -> Vector<U, N> {
        Vector::new(self.lanes.map(change))
    }

    /// Applies `combine` to each lane and the same lane of `other`.
    #[inline]
    pub fn zip_with<U: Lane<N>, V: Lane<N>>(
        self,
        other: Vector<U, N>,
        mut combine: impl FnMut(T, U) -> V,
    ) -> Vector<V, N> {
        Vector::new(std::array::from_fn(|lane| combine(self.lanes[lane], other.lanes[lane])))
    }
}

#[gpu_library(real)]
impl<T: Lane<N>, const N: usize> Index<usize> for Vector<T, N> {
    type Output = T;

    #[inline]
    fn index(&self, lane: usize) -> &T {
        &self.lanes[lane]
    }
}

#[gpu_library(real)]
impl<T: Lane<N>, const N: usize> IndexMut<usize> for Vector<T, N> {
    #[inline]
    fn index_mut(&mut self, lane: usize) -> &mut T {
        &mut self.lanes[lane]
    }
}

/// `y[i][lane]` is a cell of its own.
#[gpu_library(real)]
impl<T: Lane<N>, const N: usize> Index<usize> for DeviceCell<Vector<T, N>> {
    type Output = DeviceCell<T>;

    #[inline]
    fn index(&self, lane: usize) -> &DeviceCell<T> {
        &lane::cells(self)[lane]
    }
}

#[gpu_library(real)]
impl<T: Lane<N>, const N: usize> From<[T; N]> for Vector<T, N> {
    #[inline]
    fn from(lanes: [T; N]) -> Self {
        Self::new(lanes)
    }
}

#[gpu_library(real)]
impl<T: Lane<N>, const N: usize> From<Vector<T, N>> for [T; N] {
    #[inline]
    fn from(vector: Vector<T, N>) -> Self {
        vector.lanes
    }
}

#[gpu_library(real)]
impl<T: Lane<N> + Default, const N: usize> Default for Vector<T, N> {
    #[inline]
    fn default() -> Self {
        Self::splat(T::default())
    }
}

#[gpu_library(real)]
impl<T: Lane<N> + PartialEq, const N: usize> PartialEq for Vector<T, N> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.lanes == other.lanes
    }
}

impl<T: Lane<N> + fmt::Debug, const N: usize> fmt::Debug for Vector<T, N> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lanes.fmt(formatter)
    }
}

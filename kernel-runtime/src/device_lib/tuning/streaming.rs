//! Loads and stores of data that will not be used again soon.

use crate::{DeviceCell, Element};
use kernel_macros::gpu_library;

/// Reads that ask a GPU's caches not to keep the data. They mean just what indexing does.
///
/// ```
/// use kernel_runtime::prelude::*;
///
/// #[gpu_kernel]
/// fn copy(from: &[Vector<f32, 4>], to: &mut [Vector<f32, 4>]) {
///     for i in grid_stride(from.len()) {
///         to.store_streaming(i, from.load_streaming(i));
///     }
/// }
/// ```
#[gpu_library(real)]
pub trait LoadStreaming<T>: Sized {
    /// The element at `index`.
    ///
    /// # Panics
    /// If the index is out of bounds.
    #[doc(alias("ldcs", "nontemporal"))]
    #[track_caller]
    fn load_streaming(self, index: usize) -> T;
}

/// Writes that ask a GPU's caches not to keep the data. See [`LoadStreaming`].
#[gpu_library(real)]
pub trait StoreStreaming<T>: Sized {
    /// Writes the element at `index`.
    ///
    /// # Panics
    /// If the index is out of bounds.
    #[doc(alias("stcs", "nontemporal"))]
    #[track_caller]
    fn store_streaming(self, index: usize, value: T);
}

// An empty element takes a byte in C++, which is not there to be read or written.
#[gpu_library(real)]
impl<T: Element> LoadStreaming<T> for &[T] {
    #[inline]
    fn load_streaming(self, index: usize) -> T {
        if size_of::<T>() == 0 { self[index] } else { load(&self[index]) }
    }
}

#[gpu_library(real)]
impl<T: Element> LoadStreaming<T> for &[DeviceCell<T>] {
    #[inline]
    fn load_streaming(self, index: usize) -> T {
        if size_of::<T>() == 0 { self[index].get() } else { load_cell(&self[index]) }
    }
}

#[gpu_library(real)]
impl<T: Element> StoreStreaming<T> for &[DeviceCell<T>] {
    #[inline]
    fn store_streaming(self, index: usize, value: T) {
        let cell = &self[index];
        if size_of::<T>() > 0 {
            store(cell, value);
        }
    }
}

#[gpu_library(real)]
#[inline]
#[intrinsic(LoadStreaming)]
fn load<T: Element>(element: &T) -> T {
    *element
}

#[gpu_library(real)]
#[inline]
#[track_caller]
#[intrinsic(LoadStreaming)]
fn load_cell<T: Element>(cell: &DeviceCell<T>) -> T {
    cell.get()
}

#[gpu_library(real)]
#[inline]
#[track_caller]
#[intrinsic(StoreStreaming)]
fn store<T: Element>(cell: &DeviceCell<T>, value: T) {
    cell.set(value);
}

//! One way to read both kinds of slice.

use super::{DeviceCell, Element};
use kernel_macros::gpu_library;

/// A slice of elements or of cells, so that one helper can read a kernel's inputs and its outputs.
///
/// ```
/// use kernel_runtime::prelude::*;
///
/// #[gpu_device]
/// fn ends(values: impl ReadSlice<f32>) -> f32 {
///     values.read(0) + values.read(values.len() - 1)
/// }
///
/// #[gpu_kernel]
/// fn add_ends(x: &[f32], y: &mut [f32]) {
///     y[0] = ends(x) + ends(y);
/// }
/// ```
#[gpu_library(real)]
pub trait ReadSlice<T>: Copy {
    /// The number of elements.
    fn len(&self) -> usize;

    /// The element at `index`.
    ///
    /// # Panics
    /// If the index is out of bounds.
    #[track_caller]
    fn read(self, index: usize) -> T;

    /// Whether there are no elements.
    fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

macro_rules! slices {
    ($([$($generics:tt)*] $type:ty, $read:ident;)*) => {$(
        #[gpu_library(real)]
        impl<T: Element, $($generics)*> ReadSlice<T> for &$type {
            #[inline]
            fn len(&self) -> usize {
                <[_]>::len(*self)
            }

            #[inline]
            fn read(self, index: usize) -> T {
                $read(&self[index])
            }
        }
    )*};
}

#[gpu_library(real)]
fn copied<T: Element>(element: &T) -> T {
    *element
}

#[gpu_library(real)]
#[inline]
#[track_caller]
fn loaded<T: Element>(cell: &DeviceCell<T>) -> T {
    cell.get()
}

slices! {
    [] [T], copied;
    [const N: usize] [T; N], copied;
    [] [DeviceCell<T>], loaded;
}

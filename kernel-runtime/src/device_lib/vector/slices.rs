//! Views a kernel's slices as vectors.

use super::{Lane, Vector};
use crate::describe::DeviceType;
use crate::{DeviceCell, Element};
use kernel_macros::gpu_library;

/// A slice of numbers, or of their cells, that can be viewed as [`Vector`]s.
///
/// ```
/// use kernel_runtime::prelude::*;
///
/// #[gpu_kernel]
/// fn double(x: &[f32], y: &mut [f32]) {
///     let whole = x.len() - x.len() % 4;
///     let (wide_x, wide_y) = (x[..whole].as_vectors::<4>(), y[..whole].as_vectors::<4>());
///     for i in grid_stride(wide_x.len()) {
///         wide_y[i] = wide_x[i] + wide_x[i];
///     }
///     for i in grid_stride(x.len() - whole) {
///         y[whole + i] = 2.0 * x[whole + i];
///     }
/// }
/// ```
#[gpu_library(real)]
pub trait AsVectors<'a, T: 'static>: Sized {
    /// `V` for a slice of numbers, and `DeviceCell<V>` for a slice of cells.
    type Item<V: Element>: 'a;

    /// The same memory, `N` numbers at a time.
    ///
    /// # Panics
    /// Unless `N` divides the length, and the start is aligned to the size of a vector. The start
    /// of every buffer and of every shared array is.
    #[track_caller]
    #[allow(clippy::wrong_self_convention, reason = "`Self` is a reference")]
    fn as_vectors<const N: usize>(self) -> &'a [Self::Item<Vector<T, N>>]
    where
        T: Lane<N>;
}

macro_rules! slices {
    ($($element:ty => $item:ty;)*) => {$(
        #[gpu_library(real)]
        impl<'a, T: Element> AsVectors<'a, T> for &'a [$element] {
            type Item<V: Element> = $item;

            #[inline]
            fn as_vectors<const N: usize>(self) -> &'a [Self::Item<Vector<T, N>>]
            where
                T: Lane<N>,
            {
                let count = count_vectors(self, N);
                // SAFETY: that many lie there, aligned, and are accessed lane by lane as before.
                unsafe { regrouped(self, count) }
            }
        }
    )*};
}
slices! {
    T => V;
    DeviceCell<T> => DeviceCell<V>;
}

#[gpu_library(real)]
#[inline]
#[track_caller]
fn count_vectors<T>(numbers: &[T], lanes: usize) -> usize {
    let (len, bytes) = (numbers.len(), lanes * size_of::<T>());
    let excess = numbers.as_ptr() as usize % bytes;
    assert!(len.is_multiple_of(lanes), "cannot view {len} elements as vectors of {lanes}");
    assert!(
        excess == 0 || len == 0,
        "cannot view a slice as vectors: it starts {excess} bytes past a multiple of {bytes}"
    );
    len / lanes
}

/// # Safety
/// Unless `len` is zero, the slice holds that many valid and aligned values of `V`.
#[gpu_library(real)]
#[inline]
#[intrinsic(SliceCast)]
#[describes(&[V])]
unsafe fn regrouped<T, V: DeviceType>(slice: &[T], len: usize) -> &[V] {
    // SAFETY: the caller promises it.
    if len == 0 { &[] } else { unsafe { std::slice::from_raw_parts(slice.as_ptr().cast(), len) } }
}

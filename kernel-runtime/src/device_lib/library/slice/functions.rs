//! The functions of `core::slice`.

use super::unchecked::{mutable, single};
use kernel_macros::gpu_library;

#[gpu_library]
#[stands_for(std::slice::from_ref::<T>)]
pub fn slice_from_ref<T>(value: &T) -> &[T] {
    single(value)
}

#[gpu_library]
#[stands_for(std::slice::from_mut::<T>)]
pub fn slice_from_mut<T>(value: &mut T) -> &mut [T] {
    mutable(single(value))
}

#[gpu_library]
#[intrinsic(SliceFromParts)]
#[builds(&[T])]
pub unsafe fn slice_from_raw_parts<'a, T>(first: *const T, len: usize) -> &'a [T];

#[gpu_library]
#[intrinsic(SliceFromParts)]
#[builds(&[T])]
pub unsafe fn slice_from_raw_parts_mut<'a, T>(first: *mut T, len: usize) -> &'a mut [T];

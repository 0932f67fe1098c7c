//! The functions of `core::ptr`.

use bytemuck::Pod;
use kernel_macros::gpu_library;

#[gpu_library]
#[stands_for(std::ptr::null::<T>)]
#[intrinsic(Zero)]
pub fn ptr_null<T>() -> *const T;

#[gpu_library]
#[stands_for(std::ptr::null_mut::<T>)]
#[intrinsic(Zero)]
pub fn ptr_null_mut<T>() -> *mut T;

#[gpu_library]
#[stands_for(std::ptr::from_ref::<T>)]
#[intrinsic(Same)]
pub fn ptr_from_ref<T: ?Sized>(reference: &T) -> *const T;

#[gpu_library]
#[stands_for(std::ptr::from_mut::<T>)]
#[intrinsic(Same)]
pub fn ptr_from_mut<T: ?Sized>(reference: &mut T) -> *mut T;

#[gpu_library]
#[stands_for(std::ptr::eq::<T>)]
#[intrinsic(PointerEq)]
pub fn ptr_eq<T>(a: *const T, b: *const T) -> bool;

#[gpu_library]
#[stands_for(std::ptr::slice_from_raw_parts::<T>)]
#[intrinsic(SliceFromParts)]
#[builds(&[T])]
pub fn ptr_slice_from_raw_parts<T>(first: *const T, len: usize) -> *const [T];

#[gpu_library]
#[stands_for(std::ptr::slice_from_raw_parts_mut::<T>)]
#[intrinsic(SliceFromParts)]
#[builds(&[T])]
pub fn ptr_slice_from_raw_parts_mut<T>(first: *mut T, len: usize) -> *mut [T];

#[gpu_library]
pub unsafe fn ptr_read<T>(source: *const T) -> T {
    *source
}

#[gpu_library]
pub unsafe fn ptr_write<T>(target: *mut T, value: T) {
    *target = value;
}

#[gpu_library]
#[intrinsic(ReadUnaligned)]
pub unsafe fn ptr_read_unaligned<T>(source: *const T) -> T;

#[gpu_library]
#[intrinsic(WriteUnaligned)]
pub unsafe fn ptr_write_unaligned<T>(target: *mut T, value: T);

#[gpu_library]
#[intrinsic(ReadVolatile)]
pub unsafe fn ptr_read_volatile<T>(source: *const T) -> T;

#[gpu_library]
#[intrinsic(WriteVolatile)]
pub unsafe fn ptr_write_volatile<T>(target: *mut T, value: T);

#[gpu_library]
pub unsafe fn ptr_write_bytes<T: Pod>(target: *mut T, byte: u8, count: usize) {
    for index in 0..count * const { size_of::<T>() } {
        *target.cast::<u8>().add(index) = byte;
    }
}

#[gpu_library]
pub unsafe fn ptr_replace<T>(target: *mut T, value: T) -> T {
    std::mem::replace(&mut *target, value)
}

#[gpu_library]
pub unsafe fn ptr_swap<T>(a: *mut T, b: *mut T) {
    std::mem::swap(&mut *a, &mut *b);
}

#[gpu_library]
pub unsafe fn ptr_swap_nonoverlapping<T>(a: *mut T, b: *mut T, count: usize) {
    for index in 0..count {
        ptr_swap(a.add(index), b.add(index));
    }
}

#[gpu_library]
pub unsafe fn ptr_copy_nonoverlapping<T>(source: *const T, target: *mut T, count: usize) {
    for index in 0..count {
        *target.add(index) = *source.add(index);
    }
}

#[gpu_library]
pub unsafe fn ptr_copy<T>(source: *const T, target: *mut T, count: usize) {
    // Each element must be read before it is overwritten.
    let backwards = target.cast_const() > source;
    for step in 0..count {
        let index = if backwards { count - 1 - step } else { step };
        *target.add(index) = *source.add(index);
    }
}

//! The functions of `core::mem`. Sizes and alignments are the host's, as a constant's would be.

use crate::describe::DeviceType;
use bytemuck::Pod;
use kernel_macros::gpu_library;

#[gpu_library]
#[stands_for(std::mem::swap::<T>)]
pub fn swap<T>(a: &mut T, b: &mut T) {
    let first = *a;
    *a = *b;
    *b = first;
}

#[gpu_library]
#[stands_for(std::mem::replace::<T>)]
pub fn replace<T>(place: &mut T, value: T) -> T {
    let previous = *place;
    *place = value;
    previous
}

#[gpu_library]
#[stands_for(std::mem::take::<T>)]
pub fn take<T: Default>(place: &mut T) -> T {
    std::mem::replace(place, T::default())
}

#[gpu_library]
#[stands_for(std::mem::drop::<T>)]
pub fn drop<T>(_: T) {}

#[gpu_library]
#[stands_for(std::mem::forget::<T>)]
pub fn forget<T>(_: T) {}

#[gpu_library]
#[stands_for(std::mem::size_of::<T>)]
pub fn size_of<T>() -> usize {
    let () = intrinsic!(measured, std::ptr::null::<T>());
    const { std::mem::size_of::<T>() }
}

#[gpu_library]
#[stands_for(std::mem::align_of::<T>)]
pub fn align_of<T>() -> usize {
    let () = intrinsic!(measured, std::ptr::null::<T>());
    const { std::mem::align_of::<T>() }
}

/// A sized type or a slice.
pub trait Measured {
    /// The type itself, or the slice's element.
    type Unit;
}

impl<T> Measured for T {
    type Unit = T;
}

impl<T> Measured for [T] {
    type Unit = T;
}

#[gpu_library]
pub trait MeasuredTwin: Measured {
    /// How many units there are.
    fn units(&self) -> usize {
        1
    }
}

impl<T> MeasuredTwin for T {}

#[gpu_library]
impl<T> MeasuredTwin for [T] {
    fn units(&self) -> usize {
        self.len()
    }
}

#[gpu_library]
#[stands_for(std::mem::size_of_val::<T>)]
pub fn size_of_val<T: ?Sized + MeasuredTwin>(value: &T) -> usize {
    <T as MeasuredTwin>::units(value) * std::mem::size_of::<T::Unit>()
}

#[gpu_library]
#[stands_for(std::mem::align_of_val::<T>)]
pub fn align_of_val<T: ?Sized + MeasuredTwin>(_: &T) -> usize {
    std::mem::align_of::<T::Unit>()
}

// A GPU lays out other types than `Pod` ones in its own way.
#[gpu_library]
#[intrinsic(Transmute)]
#[describes(U)]
pub unsafe fn mem_transmute<T: Pod, U: Pod + DeviceType>(value: T) -> U;

#[gpu_library]
#[intrinsic(Zero)]
#[describes(T)]
pub unsafe fn mem_zeroed<T: Pod + DeviceType>() -> T;

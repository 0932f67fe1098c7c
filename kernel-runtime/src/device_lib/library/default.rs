//! `Default`.

use kernel_macros::gpu_library;
// Under another name, so that these bounds gain no twins.
use std::default::Default as RealDefault;
use std::marker::PhantomData;

#[gpu_library]
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no default value in GPU code",
    label = "the impl that this uses is not marked",
    note = "put `#[gpu_device]` above the `impl Default`, or above the `#[derive(Default)]`"
)]
pub trait DefaultTwin: Default {
    fn default() -> Self;
}

// One impl for all would put its own bound in the error for an unmarked `Type::default()`.
macro_rules! primitives {
    ($($type:ident)*) => {$(
        #[gpu_library]
        #[diagnostic::do_not_recommend]
        impl Default for $type {
            #[intrinsic(Zero)]
            fn default() -> Self;
        }
    )*};
}
primitives!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 bool char);

#[gpu_library]
impl<T> Default for &[T] {
    fn default() -> Self {
        <&mut [T]>::default()
    }
}

#[gpu_library]
impl<T> Default for &mut [T] {
    fn default() -> Self {
        // SAFETY: an empty slice needs only a pointer that is aligned and not null.
        unsafe { std::slice::from_raw_parts_mut(const { align_of::<T>() } as *mut T, 0) }
    }
}

#[gpu_library]
impl<T: Default, const N: usize> Default for [T; N]
where
    Self: RealDefault,
{
    fn default() -> Self {
        std::array::from_fn(|_| T::default())
    }
}

#[gpu_library]
impl<T: ?Sized> Default for PhantomData<T> {
    fn default() -> Self {
        PhantomData
    }
}

macro_rules! tuples {
    ($(($($field:ident)*))*) => {$(
        #[gpu_library]
        impl<$($field: Default),*> Default for ($($field,)*) {
            fn default() -> Self {
                ($($field::default(),)*)
            }
        }
    )*};
}
tuples!(() (A) (A B) (A B C) (A B C D) (A B C D E) (A B C D E F));

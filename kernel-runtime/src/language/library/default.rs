//! `Default`.

use super::operators::Primitive;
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

#[gpu_library]
#[diagnostic::do_not_recommend]
impl<T: Primitive + RealDefault> Default for T {
    #[cpp("(($0)0)")]
    fn default() -> Self;
}

#[gpu_library]
impl<T> Default for &[T] {
    #[cpp("$0{}")]
    #[builds(&[T])]
    fn default() -> Self;
}

#[gpu_library]
impl<T> Default for &mut [T] {
    #[cpp("$0{}")]
    #[builds(&[T])]
    fn default() -> Self;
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

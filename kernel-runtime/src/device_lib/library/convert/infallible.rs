//! `From` and `Into`, and the conversion of an error by `?`.

use crate::device_lib::library::traits::AttemptTwin;
use kernel_macros::gpu_library;
use std::convert::From as RealFrom;
// Under another name, so that these bounds gain no twins.

#[gpu_library]
#[diagnostic::on_unimplemented(
    message = "`{T}` cannot be converted to `{Self}` in GPU code",
    label = "the impl that this uses is not marked",
    note = "put `#[gpu_device]` above the `impl From`"
)]
pub trait FromTwin<T>: From<T> {
    fn marked_from(value: T) -> Self;
}

#[gpu_library]
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be converted to `{T}` in GPU code",
    label = "the impl that this uses is not marked",
    note = "put `#[gpu_device]` above the `impl From`"
)]
pub trait IntoTwin<T>: Into<T> + super::calls::IntoBound<T> {
    fn marked_into(self) -> T;
}

#[gpu_library]
#[diagnostic::do_not_recommend]
impl<T, U: From<T>> Into<U> for T {
    fn into(self) -> U {
        U::from(self)
    }
}

#[gpu_library]
#[diagnostic::do_not_recommend]
impl<T> From<T> for T {
    #[intrinsic(Same)]
    fn from(value: T) -> T;
}

#[gpu_library]
#[diagnostic::do_not_recommend]
impl<T> From<T> for Option<T> {
    fn from(value: T) -> Self {
        Some(value)
    }
}

#[gpu_library]
impl<T, E, U, F: From<E>> AttemptTwin<Result<U, F>> for Result<T, E> {
    fn branch(self) -> Result<T, Result<U, F>> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(Err(F::from(error))),
        }
    }
}

/// A primitive that converts to another primitive, `T`.
pub trait Widens<T> {}

macro_rules! widenings {
    ($($target:ty: $($source:ty)*;)*) => {$(
        $(impl Widens<$target> for $source {})*

        #[gpu_library]
        #[diagnostic::do_not_recommend]
        impl<T: Widens<$target>> From<T> for $target where $target: RealFrom<T> {
            #[intrinsic(Cast)]
            fn from(value: T) -> Self;
        }
    )*};
}

widenings! {
    u8: bool;
    u16: bool u8;
    u32: bool u8 u16 char;
    u64: bool u8 u16 u32 char;
    u128: bool u8 u16 u32 u64 char;
    usize: bool u8 u16;
    i8: bool;
    i16: bool u8 i8;
    i32: bool u8 u16 i8 i16;
    i64: bool u8 u16 u32 i8 i16 i32;
    i128: bool u8 u16 u32 u64 i8 i16 i32 i64;
    isize: bool u8 i8 i16;
    f32: bool u8 u16 i8 i16;
    f64: bool u8 u16 u32 i8 i16 i32 f32;
    char: u8;
}

macro_rules! arrays_and_tuples {
    ($($len:literal: $($name:ident $type:ident)*;)*) => {$(
        #[gpu_library]
        #[diagnostic::do_not_recommend]
        impl<T> From<($($type,)*)> for [T; $len] {
            fn from(($($name,)*): ($($type,)*)) -> Self {
                [$($name),*]
            }
        }

        #[gpu_library]
        #[diagnostic::do_not_recommend]
        impl<T> From<[T; $len]> for ($($type,)*) {
            fn from([$($name),*]: [T; $len]) -> Self {
                ($($name,)*)
            }
        }
    )*};
}

arrays_and_tuples! {
    2: x T y T;
    3: x T y T z T;
    4: x T y T z T w T;
}

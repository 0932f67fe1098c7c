//! `TryFrom` and `TryInto`.

use super::errors::failure;
use crate::device_lib::library::number::{Integer, cast};
use kernel_macros::gpu_library;
use std::array::TryFromSliceError;
use std::char::{CharTryFromError, TryFromCharError};
use std::convert::{Infallible, TryFrom as RealTryFrom};
use std::num::TryFromIntError;
// Under another name, so that these bounds gain no twins.

#[gpu_library]
#[diagnostic::on_unimplemented(
    message = "`{T}` cannot be converted to `{Self}` in GPU code",
    label = "the impl that this uses is not marked",
    note = "put `#[gpu_device]` above the `impl TryFrom`"
)]
pub trait TryFromTwin<T>: TryFrom<T> {
    fn marked_try_from(value: T) -> Result<Self, Self::Error>;
}

#[gpu_library]
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be converted to `{T}` in GPU code",
    label = "the impl that this uses is not marked",
    note = "put `#[gpu_device]` above the `impl TryFrom`"
)]
pub trait TryIntoTwin<T>: TryInto<T> + super::calls::TryIntoBound<T> {
    fn marked_try_into(self) -> Result<T, Self::Error>;
}

#[gpu_library]
#[diagnostic::do_not_recommend]
impl<T, U: TryFrom<T>> TryInto<U> for T {
    fn try_into(self) -> Result<U, U::Error> {
        U::try_from(self)
    }
}

/// One of `core`'s impls. Their error types keep them apart, so one impl serves all the integers.
#[gpu_library]
pub trait Conversion<T, E>: Sized {
    fn convert(value: T) -> Result<Self, E>;
}

#[gpu_library]
#[diagnostic::do_not_recommend]
impl<T, U: RealTryFrom<T> + Conversion<T, U::Error>> TryFrom<T> for U {
    fn try_from(value: T) -> Result<U, U::Error> {
        U::convert(value)
    }
}

#[gpu_library]
impl<T: Into<U>, U> Conversion<T, Infallible> for U {
    fn convert(value: T) -> Result<U, Infallible> {
        Ok(value.into())
    }
}

/// `value` as a `U`, if that has it.
#[gpu_library]
fn narrowed<T: Integer, U: Integer, E: crate::describe::Shaped>(value: T) -> Result<U, E> {
    let result: U = cast(value);
    let is_same = cast::<U, T>(result) == value && (result < U::ZERO) == (value < T::ZERO);
    if is_same { Ok(result) } else { Err(failure()) }
}

#[gpu_library]
impl<T: Integer, U: Integer> Conversion<T, TryFromIntError> for U {
    fn convert(value: T) -> Result<U, TryFromIntError> {
        narrowed(value)
    }
}

#[gpu_library]
impl<T: Integer> Conversion<T, TryFromIntError> for bool {
    fn convert(value: T) -> Result<bool, TryFromIntError> {
        if value >> 1 == T::ZERO { Ok(value == T::ONE) } else { Err(failure()) }
    }
}

#[gpu_library]
impl<U: Integer> Conversion<char, TryFromCharError> for U {
    fn convert(value: char) -> Result<U, TryFromCharError> {
        narrowed(value as u32)
    }
}

#[gpu_library]
impl Conversion<u32, CharTryFromError> for char {
    fn convert(value: u32) -> Result<char, CharTryFromError> {
        if let Some(character) = char::from_u32(value) { Ok(character) } else { Err(failure()) }
    }
}

/// `Reference`, to the array that `slice` starts with.
#[gpu_library]
#[intrinsic(SlicePointer)]
#[builds([T; N])]
fn as_array<T, const N: usize, Reference>(slice: &[T]) -> Reference;

macro_rules! arrays {
    ($($slice:ty => $reference:ty;)*) => {$(
        #[gpu_library]
        impl<'a, T, const N: usize> Conversion<$slice, TryFromSliceError> for $reference {
            fn convert(slice: $slice) -> Result<Self, TryFromSliceError> {
                if slice.len() == N { Ok(as_array::<T, N, Self>(slice)) } else { Err(failure()) }
            }
        }

        #[gpu_library]
        impl<'a, T: Copy, const N: usize> Conversion<$slice, TryFromSliceError> for [T; N] {
            fn convert(slice: $slice) -> Result<Self, TryFromSliceError> {
                if slice.len() == N { Ok(*as_array::<T, N, &Self>(slice)) } else { Err(failure()) }
            }
        }
    )*};
}

arrays! {
    &'a [T] => &'a [T; N];
    &'a mut [T] => &'a mut [T; N];
}

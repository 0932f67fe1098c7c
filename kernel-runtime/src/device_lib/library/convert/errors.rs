//! The errors of `core`'s conversions, which hold no data.

use crate::DeviceValue;
use crate::describe::{Datum, Facts, Joiner, Shape, Shaped, made_of};
use kernel_macros::gpu_library;
use std::array::TryFromSliceError;
use std::char::{CharTryFromError, TryFromCharError};
use std::convert::Infallible;
use std::num::TryFromIntError;

/// The only value of one of these errors.
#[gpu_library]
#[intrinsic(Zero)]
#[builds(E)]
pub fn failure<E: Shaped>() -> E;

/// Their fields are private, so the host gets a value from a conversion that fails.
macro_rules! errors {
    ($($error:ty = $example:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        // SAFETY: a GPU builds its values from these parts alone.
        unsafe impl Shaped for $error {
            fn shape(facts: &mut Facts) -> Shape {
                <()>::shape(facts)
            }

            fn split(&self, facts: &Facts) -> Option<Datum> {
                ().split(facts)
            }

            fn join(_: &Datum, _: &Joiner) -> Option<Self> {
                $example
            }
        }

        made_of!([] $error);

        #[diagnostic::do_not_recommend]
        // SAFETY: that is how a GPU lays out the type that it describes.
        unsafe impl DeviceValue for $error {
            const SIZE: usize = 0;
            const ALIGN: usize = 1;

            fn encode(&self, _: &mut [u8]) {}
        }
    )*};
}

errors! {
    Infallible = None;
    TryFromIntError = u8::try_from(-1).err();
    TryFromCharError = u8::try_from(char::MAX).err();
    CharTryFromError = char::try_from(u32::MAX).err();
    TryFromSliceError = <[u8; 1]>::try_from(&[][..]).err();
}

//! The two formats, as types of a GPU and as the leaves that the other twins build on.

use crate::describe::{Datum, Facts, Joiner, Shape, Shaped, made_of, plain_record, shape};
use crate::device_lib::cell::{access, stored_as};
use crate::device_lib::library::traits::PartialOrdTwin;
use crate::{DeviceCell, DeviceValue, Element};
use half::{bf16, f16};
use kernel_macros::gpu_library;

/// `f16` or `bf16`.
#[gpu_library]
pub trait Half: Element + Shaped + PartialOrdTwin {
    /// The bits of the exponent, which are also those of infinity.
    const EXPONENT: u16;
    /// Whether `half` converts an `f64` to `f32` first, as it does on x86-64.
    const ROUNDS_TWICE: bool;

    fn widened(self) -> f32;
    fn narrowed(value: f32) -> Self;
    fn added(self, other: Self) -> Self;
    fn subtracted(self, other: Self) -> Self;
    fn multiplied(self, other: Self) -> Self;
}

macro_rules! half_format {
    ($type:ident, rounds_twice: $twice:literal) => {
        #[gpu_library]
        impl Half for $type {
            const EXPONENT: u16 = $type::INFINITY.to_bits();
            const ROUNDS_TWICE: bool = $twice;

            #[intrinsic(HalfWiden)]
            fn widened(self) -> f32;

            #[intrinsic(HalfNarrow)]
            #[builds(Self)]
            fn narrowed(value: f32) -> Self;

            #[intrinsic(HalfAdd)]
            fn added(self, other: Self) -> Self;

            #[intrinsic(HalfSub)]
            fn subtracted(self, other: Self) -> Self;

            #[intrinsic(HalfMul)]
            fn multiplied(self, other: Self) -> Self;
        }

        #[diagnostic::do_not_recommend]
        // SAFETY: a GPU builds its values from these parts alone.
        unsafe impl Shaped for $type {
            const OFFSETS: &'static [usize] = &[0];

            fn shape(facts: &mut Facts) -> Shape {
                plain_record(stringify!($type), vec![("bits", shape::<u16>(facts))])
            }

            fn split(&self, facts: &Facts) -> Option<Datum> {
                (self.to_bits(),).split(facts)
            }

            fn join(datum: &Datum, joiner: &Joiner) -> Option<Self> {
                Shaped::join(datum, joiner).map(|(bits,)| Self::from_bits(bits))
            }
        }

        made_of!([] $type);

        #[diagnostic::do_not_recommend]
        // SAFETY: that is how a GPU lays out the type that it describes.
        unsafe impl DeviceValue for $type {
            const SIZE: usize = 2;
            const ALIGN: usize = 2;

            #[inline]
            fn encode(&self, bytes: &mut [u8]) {
                self.to_bits().encode(bytes);
            }
        }

        stored_as!([] $type: u16);
    };
}
half_format!(f16, rounds_twice: true);
half_format!(bf16, rounds_twice: false);

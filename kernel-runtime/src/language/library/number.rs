//! Numbers.

use super::operators::Primitive;
use super::traits::PartialOrdTwin;
use kernel_macros::gpu_library;

/// An integer of any width.
pub trait Integer: Primitive + PartialOrdTwin + crate::DeviceValue {
    /// 1
    const ONE: Self;
}

/// `f32` or `f64`.
pub trait Float: Primitive {}

macro_rules! integers {
    ($($type:ty)*) => {$(impl Integer for $type { const ONE: Self = 1; })*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
impl Float for f32 {}
impl Float for f64 {}

#[gpu_library(IntegerTwins)]
impl<T: Integer> T {
    #[cpp("rs_wrapping_add($1, $2)")]
    fn wrapping_add(self, other: Self) -> Self;

    #[cpp("rs_wrapping_mul($1, $2)")]
    fn wrapping_mul(self, other: Self) -> Self;
}

#[gpu_library(FloatTwins)]
impl<T: Float> T {
    #[cpp("rs_fabs($1)")]
    fn abs(self) -> Self;
}

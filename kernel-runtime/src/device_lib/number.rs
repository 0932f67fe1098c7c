//! What sums, minima and maxima need of a type.

use crate::Element;
use kernel_macros::gpu_library;

/// A type that warps, blocks and devices can take the sum, minimum and maximum of.
///
/// Each operation must give the same result with its operands swapped.
#[gpu_library(real)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a number that threads can add or compare",
    note = "for any other type or operation, use `reduce` or a scan with a closure"
)]
pub trait Number: Element {
    /// Whether [`plus`](Self::plus) can wrap where `+` would overflow.
    #[doc(hidden)]
    const PLUS_WRAPS: bool = false;
    /// The sum of no numbers.
    fn zero() -> Self;
    /// The sum. Integers wrap, even in a debug build.
    #[must_use]
    fn plus(self, other: Self) -> Self;
    /// The minimum. Floats ignore a NaN, as `f32::min` does.
    #[must_use]
    fn lesser(self, other: Self) -> Self;
    /// The maximum. Floats ignore a NaN, as `f32::max` does.
    #[must_use]
    fn greater(self, other: Self) -> Self;
    /// 1 if the exact sum is above the type's range, -1 if it is below, and otherwise 0.
    #[doc(hidden)]
    #[inline]
    fn wraps_in_plus(self, _other: Self) -> i64 {
        0
    }
}

macro_rules! integers {
    ($($type:ident)*) => {$(
        #[gpu_library(real)]
        impl Number for $type {
            const PLUS_WRAPS: bool = true;

            #[inline]
            #[intrinsic(Zero)]
            fn zero() -> Self {
                0
            }

            #[inline]
            #[intrinsic(WrappingAdd)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline]
            #[intrinsic(Min)]
            fn lesser(self, other: Self) -> Self {
                self.min(other)
            }

            #[inline]
            #[intrinsic(Max)]
            fn greater(self, other: Self) -> Self {
                self.max(other)
            }

            #[inline]
            fn wraps_in_plus(self, other: Self) -> i64 {
                let sum = self.wrapping_add(other);
                if other > 0 { (sum < self) as i64 } else { -((sum > self) as i64) }
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! floats {
    ($($type:ident)*) => {$(
        #[gpu_library(real)]
        impl Number for $type {
            #[inline]
            #[intrinsic(Zero)]
            fn zero() -> Self {
                0.0
            }

            #[inline]
            #[intrinsic(FloatAdd)]
            fn plus(self, other: Self) -> Self {
                self + other
            }

            // Of two zeros, `min` and `max` may return either, and then lanes would disagree.
            #[inline]
            #[intrinsic(Fmin)]
            fn lesser(self, other: Self) -> Self {
                if self == other { Self::from_bits(self.to_bits() | other.to_bits()) } else { self.min(other) }
            }

            #[inline]
            #[intrinsic(Fmax)]
            fn greater(self, other: Self) -> Self {
                if self == other { Self::from_bits(self.to_bits() & other.to_bits()) } else { self.max(other) }
            }
        }
    )*};
}
floats!(f32 f64);

//! Addition, subtraction, multiplication and negation.

use super::{checked, saturated, strict_difference, strict_negation, strict_product, strict_sum};
use crate::device_lib::library::number::{Integer, cast};
use kernel_macros::gpu_library;

#[gpu_library(IntegerTwins)]
impl<T: Integer> T {
    fn min_value() -> T {
        T::MIN
    }

    fn max_value() -> T {
        T::MAX
    }

    #[intrinsic(WrappingAdd)]
    fn wrapping_add(self, other: T) -> T;

    #[intrinsic(WrappingSub)]
    fn wrapping_sub(self, other: T) -> T;

    #[intrinsic(WrappingMul)]
    fn wrapping_mul(self, other: T) -> T;

    #[intrinsic(WrappingNeg)]
    fn wrapping_neg(self) -> T;

    #[intrinsic(OverflowingAdd)]
    #[builds((T, bool))]
    fn overflowing_add(self, other: T) -> (T, bool);

    #[intrinsic(OverflowingSub)]
    #[builds((T, bool))]
    fn overflowing_sub(self, other: T) -> (T, bool);

    #[intrinsic(OverflowingMul)]
    #[builds((T, bool))]
    fn overflowing_mul(self, other: T) -> (T, bool);

    fn overflowing_neg(self) -> (T, bool) {
        T::ZERO.overflowing_sub(self)
    }

    fn checked_add(self, other: T) -> Option<T> {
        checked(self.overflowing_add(other))
    }

    fn checked_sub(self, other: T) -> Option<T> {
        checked(self.overflowing_sub(other))
    }

    fn checked_mul(self, other: T) -> Option<T> {
        checked(self.overflowing_mul(other))
    }

    fn checked_neg(self) -> Option<T> {
        checked(self.overflowing_neg())
    }

    fn strict_add(self, other: T) -> T {
        strict_sum(self.overflowing_add(other))
    }

    fn strict_sub(self, other: T) -> T {
        strict_difference(self.overflowing_sub(other))
    }

    fn strict_mul(self, other: T) -> T {
        strict_product(self.overflowing_mul(other))
    }

    fn strict_neg(self) -> T {
        strict_negation(self.overflowing_neg())
    }

    fn saturating_add(self, other: T) -> T {
        saturated(self.overflowing_add(other), other < T::ZERO)
    }

    fn saturating_sub(self, other: T) -> T {
        saturated(self.overflowing_sub(other), other >= T::ZERO)
    }

    fn saturating_mul(self, other: T) -> T {
        saturated(self.overflowing_mul(other), (self ^ other) < T::ZERO)
    }

    #[intrinsic(WrappingAdd)]
    unsafe fn unchecked_add(self, other: T) -> T;

    #[intrinsic(WrappingSub)]
    unsafe fn unchecked_sub(self, other: T) -> T;

    #[intrinsic(WrappingMul)]
    unsafe fn unchecked_mul(self, other: T) -> T;

    fn abs_diff(self, other: T) -> T::Unsigned {
        cast(if self < other { other.wrapping_sub(self) } else { self.wrapping_sub(other) })
    }

    fn midpoint(self, other: T) -> T {
        let floor = (self & other).wrapping_add((self ^ other) >> 1);
        // It rounds towards zero.
        if floor < T::ZERO { floor.wrapping_add((self ^ other) & T::ONE) } else { floor }
    }
}

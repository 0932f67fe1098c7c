//! What only signed integers have.

use super::{checked, saturated, strict_difference, strict_negation, strict_sum};
use crate::device_lib::library::number::{Signed, cast};
use kernel_macros::gpu_library;

#[gpu_library(SignedTwins)]
impl<T: Signed> T {
    #[intrinsic(Cast)]
    fn cast_unsigned(self) -> T::Unsigned;

    #[intrinsic(IsPositive)]
    fn is_positive(self) -> bool;

    #[intrinsic(IsNegative)]
    fn is_negative(self) -> bool;

    #[intrinsic(Signum)]
    fn signum(self) -> T;

    fn abs(self) -> T {
        if self < T::ZERO { -self } else { self }
    }

    fn wrapping_abs(self) -> T {
        if self < T::ZERO { self.wrapping_neg() } else { self }
    }

    fn unsigned_abs(self) -> T::Unsigned {
        cast(self.wrapping_abs())
    }

    fn overflowing_abs(self) -> (T, bool) {
        (self.wrapping_abs(), self == T::MIN)
    }

    fn checked_abs(self) -> Option<T> {
        checked(self.overflowing_abs())
    }

    fn strict_abs(self) -> T {
        strict_negation(self.overflowing_abs())
    }

    fn saturating_abs(self) -> T {
        saturated(self.overflowing_abs(), false)
    }

    fn saturating_neg(self) -> T {
        saturated(self.overflowing_neg(), false)
    }

    #[intrinsic(WrappingNeg)]
    unsafe fn unchecked_neg(self) -> T;

    fn checked_isqrt(self) -> Option<T> {
        if self < T::ZERO { None } else { Some(self.isqrt()) }
    }

    fn overflowing_add_unsigned(self, other: T::Unsigned) -> (T, bool) {
        let (result, overflowed) = self.overflowing_add(cast(other));
        (result, overflowed != other.cast_signed().is_negative())
    }

    #[intrinsic(WrappingAdd)]
    fn wrapping_add_unsigned(self, other: T::Unsigned) -> T;

    fn checked_add_unsigned(self, other: T::Unsigned) -> Option<T> {
        checked(self.overflowing_add_unsigned(other))
    }

    fn strict_add_unsigned(self, other: T::Unsigned) -> T {
        strict_sum(self.overflowing_add_unsigned(other))
    }

    fn saturating_add_unsigned(self, other: T::Unsigned) -> T {
        saturated(self.overflowing_add_unsigned(other), false)
    }

    fn overflowing_sub_unsigned(self, other: T::Unsigned) -> (T, bool) {
        let (result, overflowed) = self.overflowing_sub(cast(other));
        (result, overflowed != other.cast_signed().is_negative())
    }

    #[intrinsic(WrappingSub)]
    fn wrapping_sub_unsigned(self, other: T::Unsigned) -> T;

    fn checked_sub_unsigned(self, other: T::Unsigned) -> Option<T> {
        checked(self.overflowing_sub_unsigned(other))
    }

    fn strict_sub_unsigned(self, other: T::Unsigned) -> T {
        strict_difference(self.overflowing_sub_unsigned(other))
    }

    fn saturating_sub_unsigned(self, other: T::Unsigned) -> T {
        saturated(self.overflowing_sub_unsigned(other), true)
    }
}

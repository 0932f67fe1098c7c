//! What only unsigned integers have.

use super::{checked, saturated, strict_difference, strict_sum};
use crate::device_lib::library::number::{Unsigned, cast};
use kernel_macros::gpu_library;

/// The upper half of the full product.
#[gpu_library]
#[intrinsic(MulHigh)]
fn mul_high<T: Unsigned>(left: T, right: T) -> T;

/// The highest number that is as many bits long as `value - 1`.
#[gpu_library]
fn below_next_power_of_two<T: Unsigned>(value: T) -> T {
    T::MAX.unbounded_shr(value.saturating_sub(T::ONE).leading_zeros())
}

#[gpu_library(UnsignedTwins)]
impl<T: Unsigned> T {
    #[intrinsic(Cast)]
    fn cast_signed(self) -> T::Signed;

    fn is_power_of_two(self) -> bool {
        self.count_ones() == 1
    }

    fn next_power_of_two(self) -> T {
        below_next_power_of_two(self) + T::ONE
    }

    fn checked_next_power_of_two(self) -> Option<T> {
        below_next_power_of_two(self).checked_add(T::ONE)
    }

    fn div_ceil(self, divisor: T) -> T {
        (self / divisor).wrapping_add(cast(self % divisor != T::ZERO))
    }

    fn is_multiple_of(self, factor: T) -> bool {
        T::ZERO == if factor == T::ZERO { self } else { self % factor }
    }

    fn next_multiple_of(self, factor: T) -> T {
        let excess = self % factor;
        if excess == T::ZERO { self } else { self + factor.wrapping_sub(excess) }
    }

    fn checked_next_multiple_of(self, factor: T) -> Option<T> {
        let excess = self.checked_rem(factor)?;
        if excess == T::ZERO { Some(self) } else { self.checked_add(factor.wrapping_sub(excess)) }
    }

    fn carrying_add(self, other: T, carry: bool) -> (T, bool) {
        let (sum, first) = self.overflowing_add(other);
        let (sum, second) = sum.overflowing_add(cast(carry));
        (sum, first | second)
    }

    fn borrowing_sub(self, other: T, borrow: bool) -> (T, bool) {
        let (difference, first) = self.overflowing_sub(other);
        let (difference, second) = difference.overflowing_sub(cast(borrow));
        (difference, first | second)
    }

    fn carrying_mul(self, other: T, carry: T) -> (T, T) {
        let (low, carried) = self.wrapping_mul(other).overflowing_add(carry);
        (low, mul_high(self, other).wrapping_add(cast(carried)))
    }

    fn carrying_mul_add(self, other: T, carry: T, addend: T) -> (T, T) {
        let (low, high) = self.carrying_mul(other, carry);
        let (low, carried) = low.overflowing_add(addend);
        (low, high.wrapping_add(cast(carried)))
    }

    fn checked_signed_diff(self, other: T) -> Option<T::Signed> {
        let difference = self.wrapping_sub(other).cast_signed();
        (difference.is_negative() == (self < other)).then_some(difference)
    }

    fn overflowing_add_signed(self, other: T::Signed) -> (T, bool) {
        let (result, overflowed) = self.overflowing_add(cast(other));
        (result, overflowed != other.is_negative())
    }

    #[intrinsic(WrappingAdd)]
    fn wrapping_add_signed(self, other: T::Signed) -> T;

    fn checked_add_signed(self, other: T::Signed) -> Option<T> {
        checked(self.overflowing_add_signed(other))
    }

    fn strict_add_signed(self, other: T::Signed) -> T {
        strict_sum(self.overflowing_add_signed(other))
    }

    fn saturating_add_signed(self, other: T::Signed) -> T {
        saturated(self.overflowing_add_signed(other), other.is_negative())
    }

    fn overflowing_sub_signed(self, other: T::Signed) -> (T, bool) {
        let (result, overflowed) = self.overflowing_sub(cast(other));
        (result, overflowed != other.is_negative())
    }

    #[intrinsic(WrappingSub)]
    fn wrapping_sub_signed(self, other: T::Signed) -> T;

    fn checked_sub_signed(self, other: T::Signed) -> Option<T> {
        checked(self.overflowing_sub_signed(other))
    }

    fn strict_sub_signed(self, other: T::Signed) -> T {
        strict_difference(self.overflowing_sub_signed(other))
    }

    fn saturating_sub_signed(self, other: T::Signed) -> T {
        saturated(self.overflowing_sub_signed(other), other.is_positive())
    }
}

//! Counting, reordering and shifting bits.

use super::checked;
use crate::device_lib::library::number::Integer;
use kernel_macros::gpu_library;

#[gpu_library(BitTwins)]
impl<T: Integer> T {
    #[intrinsic(CountOnes)]
    fn count_ones(self) -> u32;

    fn count_zeros(self) -> u32 {
        (!self).count_ones()
    }

    #[intrinsic(LeadingZeros)]
    fn leading_zeros(self) -> u32;

    fn leading_ones(self) -> u32 {
        (!self).leading_zeros()
    }

    #[intrinsic(TrailingZeros)]
    fn trailing_zeros(self) -> u32;

    fn trailing_ones(self) -> u32 {
        (!self).trailing_zeros()
    }

    #[intrinsic(RotateLeft)]
    fn rotate_left(self, by: u32) -> T;

    #[intrinsic(RotateRight)]
    fn rotate_right(self, by: u32) -> T;

    #[intrinsic(ReverseBits)]
    fn reverse_bits(self) -> T;

    #[intrinsic(SwapBytes)]
    fn swap_bytes(self) -> T;

    #[intrinsic(SwapBytes)]
    fn to_be(self) -> T;

    #[intrinsic(SwapBytes)]
    fn from_be(value: T) -> T;

    #[intrinsic(Same)]
    fn to_le(self) -> T;

    #[intrinsic(Same)]
    fn from_le(value: T) -> T;

    #[intrinsic(WrappingShl)]
    fn wrapping_shl(self, by: u32) -> T;

    #[intrinsic(WrappingShr)]
    fn wrapping_shr(self, by: u32) -> T;

    #[intrinsic(WrappingShl)]
    unsafe fn unchecked_shl(self, by: u32) -> T;

    #[intrinsic(WrappingShr)]
    unsafe fn unchecked_shr(self, by: u32) -> T;

    fn overflowing_shl(self, by: u32) -> (T, bool) {
        (self.wrapping_shl(by), by >= T::BITS)
    }

    fn overflowing_shr(self, by: u32) -> (T, bool) {
        (self.wrapping_shr(by), by >= T::BITS)
    }

    fn checked_shl(self, by: u32) -> Option<T> {
        checked(self.overflowing_shl(by))
    }

    fn checked_shr(self, by: u32) -> Option<T> {
        checked(self.overflowing_shr(by))
    }

    fn strict_shl(self, by: u32) -> T {
        assert!(by < T::BITS, "attempt to shift left with overflow");
        self.wrapping_shl(by)
    }

    fn strict_shr(self, by: u32) -> T {
        assert!(by < T::BITS, "attempt to shift right with overflow");
        self.wrapping_shr(by)
    }

    fn unbounded_shl(self, by: u32) -> T {
        if by < T::BITS { self.wrapping_shl(by) } else { T::ZERO }
    }

    fn unbounded_shr(self, by: u32) -> T {
        let sign = if self < T::ZERO { !T::ZERO } else { T::ZERO };
        if by < T::BITS { self.wrapping_shr(by) } else { sign }
    }
}

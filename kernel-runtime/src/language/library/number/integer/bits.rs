//! Counting, reordering and shifting bits.

use super::checked;
use crate::language::library::number::Integer;
use kernel_macros::gpu_library;

#[gpu_library(BitTwins)]
impl<T: Integer> T {
    #[cpp("rs_count_ones($1)")]
    fn count_ones(self) -> u32;

    fn count_zeros(self) -> u32 {
        (!self).count_ones()
    }

    #[cpp("rs_leading_zeros($1)")]
    fn leading_zeros(self) -> u32;

    fn leading_ones(self) -> u32 {
        (!self).leading_zeros()
    }

    #[cpp("rs_trailing_zeros($1)")]
    fn trailing_zeros(self) -> u32;

    fn trailing_ones(self) -> u32 {
        (!self).trailing_zeros()
    }

    #[cpp("rs_rotate_left($1, $2)")]
    fn rotate_left(self, by: u32) -> T;

    #[cpp("rs_rotate_right($1, $2)")]
    fn rotate_right(self, by: u32) -> T;

    #[cpp("rs_reverse_bits($1)")]
    fn reverse_bits(self) -> T;

    #[cpp("rs_swap_bytes($1)")]
    fn swap_bytes(self) -> T;

    #[cpp("rs_swap_bytes($1)")]
    fn to_be(self) -> T;

    #[cpp("rs_swap_bytes($1)")]
    fn from_be(value: T) -> T;

    #[cpp("$1")]
    fn to_le(self) -> T;

    #[cpp("$1")]
    fn from_le(value: T) -> T;

    #[cpp("rs_wrapping_shl($1, $2)")]
    fn wrapping_shl(self, by: u32) -> T;

    #[cpp("rs_wrapping_shr($1, $2)")]
    fn wrapping_shr(self, by: u32) -> T;

    #[cpp("rs_wrapping_shl($1, $2)")]
    unsafe fn unchecked_shl(self, by: u32) -> T;

    #[cpp("rs_wrapping_shr($1, $2)")]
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

//! Powers, roots and logarithms.

use super::{checked, saturated, strict_product};
use crate::device_lib::library::number::{Integer, cast};
use kernel_macros::gpu_library;

#[gpu_library]
fn of_positive(logarithm: Option<u32>) -> u32 {
    let Some(logarithm) = logarithm else {
        panic!("argument of integer logarithm must be positive")
    };
    logarithm
}

#[gpu_library(PowerTwins)]
impl<T: Integer> T {
    #[intrinsic(OverflowingPow)]
    #[builds((T, bool))]
    fn overflowing_pow(self, exponent: u32) -> (T, bool);

    fn pow(self, exponent: u32) -> T {
        if intrinsic!(overflow_checks) {
            self.strict_pow(exponent)
        } else {
            self.wrapping_pow(exponent)
        }
    }

    fn wrapping_pow(self, exponent: u32) -> T {
        self.overflowing_pow(exponent).0
    }

    fn checked_pow(self, exponent: u32) -> Option<T> {
        checked(self.overflowing_pow(exponent))
    }

    fn strict_pow(self, exponent: u32) -> T {
        strict_product(self.overflowing_pow(exponent))
    }

    fn saturating_pow(self, exponent: u32) -> T {
        saturated(self.overflowing_pow(exponent), self < T::ZERO && exponent & 1 == 1)
    }

    fn isqrt(self) -> T {
        assert!(self >= T::ZERO, "argument of integer square root cannot be negative");
        let estimate: T = cast(cast::<T, f64>(self).sqrt());
        if T::BITS <= 32 || self == T::ZERO {
            return estimate;
        }
        // One step of Newton's method leaves the root or one more.
        let root = estimate.wrapping_add(self / estimate) >> 1;
        let (square, overflowed) = root.overflowing_mul(root);
        root.wrapping_sub(cast(overflowed || square > self))
    }

    fn checked_ilog(self, base: T) -> Option<u32> {
        if self <= T::ZERO || base <= T::ONE {
            return None;
        }
        let (mut rest, mut logarithm) = (self, 0_u32);
        while rest >= base {
            rest /= base;
            logarithm = logarithm.wrapping_add(1);
        }
        Some(logarithm)
    }

    fn checked_ilog2(self) -> Option<u32> {
        (self > T::ZERO).then_some((T::BITS - 1).wrapping_sub(self.leading_zeros()))
    }

    fn checked_ilog10(self) -> Option<u32> {
        self.checked_ilog(cast(10))
    }

    fn ilog(self, base: T) -> u32 {
        assert!(base > T::ONE, "base of integer logarithm must be at least 2");
        of_positive(self.checked_ilog(base))
    }

    fn ilog2(self) -> u32 {
        of_positive(self.checked_ilog2())
    }

    fn ilog10(self) -> u32 {
        of_positive(self.checked_ilog10())
    }
}

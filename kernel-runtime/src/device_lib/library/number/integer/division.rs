//! Division and remainders.

use super::saturated;
use crate::device_lib::library::number::Integer;
use kernel_macros::gpu_library;

/// Whether this is `MIN / -1`, the only quotient that does not fit.
#[gpu_library]
fn overflows<T: Integer>(dividend: T, divisor: T) -> bool {
    T::SIGNED && dividend == T::MIN && divisor == !T::ZERO
}

#[gpu_library]
fn is_defined<T: Integer>(dividend: T, divisor: T) -> bool {
    divisor != T::ZERO && !overflows(dividend, divisor)
}

#[gpu_library(DivisionTwins)]
impl<T: Integer> T {
    fn div_euclid(self, divisor: T) -> T {
        let quotient = self / divisor;
        let step = if divisor < T::ZERO { T::ONE } else { !T::ZERO };
        if self % divisor < T::ZERO { quotient.wrapping_add(step) } else { quotient }
    }

    fn rem_euclid(self, divisor: T) -> T {
        let remainder = self % divisor;
        let step = if divisor < T::ZERO { divisor.wrapping_neg() } else { divisor };
        if remainder < T::ZERO { remainder.wrapping_add(step) } else { remainder }
    }

    fn saturating_div(self, divisor: T) -> T {
        saturated(self.overflowing_div(divisor), false)
    }

    fn overflowing_div(self, divisor: T) -> (T, bool) {
        if overflows(self, divisor) { (self, true) } else { (self / divisor, false) }
    }

    fn wrapping_div(self, divisor: T) -> T {
        self.overflowing_div(divisor).0
    }

    fn checked_div(self, divisor: T) -> Option<T> {
        if is_defined(self, divisor) { Some(self / divisor) } else { None }
    }

    fn strict_div(self, divisor: T) -> T {
        self / divisor
    }

    fn overflowing_rem(self, divisor: T) -> (T, bool) {
        if overflows(self, divisor) { (T::ZERO, true) } else { (self % divisor, false) }
    }

    fn wrapping_rem(self, divisor: T) -> T {
        self.overflowing_rem(divisor).0
    }

    fn checked_rem(self, divisor: T) -> Option<T> {
        if is_defined(self, divisor) { Some(self % divisor) } else { None }
    }

    fn strict_rem(self, divisor: T) -> T {
        self % divisor
    }

    fn overflowing_div_euclid(self, divisor: T) -> (T, bool) {
        if overflows(self, divisor) { (self, true) } else { (self.div_euclid(divisor), false) }
    }

    fn wrapping_div_euclid(self, divisor: T) -> T {
        self.overflowing_div_euclid(divisor).0
    }

    fn checked_div_euclid(self, divisor: T) -> Option<T> {
        if is_defined(self, divisor) { Some(self.div_euclid(divisor)) } else { None }
    }

    fn strict_div_euclid(self, divisor: T) -> T {
        self.div_euclid(divisor)
    }

    fn overflowing_rem_euclid(self, divisor: T) -> (T, bool) {
        if overflows(self, divisor) { (T::ZERO, true) } else { (self.rem_euclid(divisor), false) }
    }

    fn wrapping_rem_euclid(self, divisor: T) -> T {
        self.overflowing_rem_euclid(divisor).0
    }

    fn checked_rem_euclid(self, divisor: T) -> Option<T> {
        if is_defined(self, divisor) { Some(self.rem_euclid(divisor)) } else { None }
    }

    fn strict_rem_euclid(self, divisor: T) -> T {
        self.rem_euclid(divisor)
    }
}

//! The methods that give the same bits everywhere.

use crate::device_lib::library::number::{Float, cast};
use crate::device_lib::library::operators::Primitive;
use kernel_macros::gpu_library;
use std::cmp::Ordering;
use std::num::FpCategory;

#[gpu_library(foreign)]
#[derive(PartialEq)]
enum FpCategory {
    Nan,
    Infinite,
    Zero,
    Subnormal,
    Normal,
}

/// An unsigned integer that orders floats as `total_cmp` does.
#[gpu_library]
fn rank<T: Float>(value: T) -> T::Unsigned {
    if value.is_sign_negative() { !value.to_bits() } else { value.to_bits() | (-T::ZERO).to_bits() }
}

#[gpu_library(FloatTwins)]
impl<T: Float> T {
    #[intrinsic(BitCast)]
    fn to_bits(self) -> T::Unsigned;

    #[intrinsic(BitCast)]
    fn from_bits(bits: T::Unsigned) -> T;

    #[intrinsic(Cast)]
    unsafe fn to_int_unchecked<Int: Primitive>(self) -> Int;

    #[intrinsic(Fma)]
    fn mul_add(self, factor: T, addend: T) -> T;

    #[intrinsic(Sqrt)]
    fn sqrt(self) -> T;

    #[intrinsic(Fabs)]
    fn abs(self) -> T;

    #[intrinsic(Copysign)]
    fn copysign(self, sign: T) -> T;

    #[intrinsic(Fmin)]
    fn min(self, other: T) -> T;

    #[intrinsic(Fmax)]
    fn max(self, other: T) -> T;

    #[intrinsic(Fdim)]
    fn abs_sub(self, other: T) -> T;

    #[intrinsic(Floor)]
    fn floor(self) -> T;

    #[intrinsic(Ceil)]
    fn ceil(self) -> T;

    #[intrinsic(Trunc)]
    fn trunc(self) -> T;

    #[intrinsic(Round)]
    fn round(self) -> T;

    #[intrinsic(Rint)]
    fn round_ties_even(self) -> T;

    fn fract(self) -> T {
        self - self.trunc()
    }

    fn recip(self) -> T {
        T::ONE / self
    }

    fn signum(self) -> T {
        if self.is_nan() { self } else { T::ONE.copysign(self) }
    }

    fn to_degrees(self) -> T {
        self * T::DEGREES_PER_RADIAN
    }

    fn to_radians(self) -> T {
        self * T::RADIANS_PER_DEGREE
    }

    fn div_euclid(self, divisor: T) -> T {
        let quotient = (self / divisor).trunc();
        if self % divisor < T::ZERO { quotient - T::ONE.copysign(divisor) } else { quotient }
    }

    fn rem_euclid(self, divisor: T) -> T {
        let remainder = self % divisor;
        if remainder < T::ZERO { remainder + divisor.abs() } else { remainder }
    }

    fn clamp(self, min: T, max: T) -> T {
        assert!(min <= max, "min > max, or either was NaN. min = {min:?}, max = {max:?}");
        let raised = if self < min { min } else { self };
        if raised > max { max } else { raised }
    }

    fn midpoint(self, other: T) -> T {
        let (sum, half) = (self + other, cast::<f32, T>(0.5));
        if sum.is_finite() { sum * half } else { self * half + other * half }
    }

    #[intrinsic(IsNan)]
    fn is_nan(self) -> bool;

    fn is_infinite(self) -> bool {
        self.abs() == T::INFINITY
    }

    fn is_finite(self) -> bool {
        self.abs() < T::INFINITY
    }

    fn is_normal(self) -> bool {
        self.is_finite() & (self.abs() >= T::MIN_POSITIVE)
    }

    fn is_subnormal(self) -> bool {
        (self != T::ZERO) & (self.abs() < T::MIN_POSITIVE)
    }

    fn classify(self) -> FpCategory {
        match self.abs() {
            size if size == T::ZERO => FpCategory::Zero,
            size if size < T::MIN_POSITIVE => FpCategory::Subnormal,
            size if size < T::INFINITY => FpCategory::Normal,
            size if size == T::INFINITY => FpCategory::Infinite,
            _ => FpCategory::Nan,
        }
    }

    fn is_sign_negative(self) -> bool {
        self.to_bits().cast_signed().is_negative()
    }

    fn is_sign_positive(self) -> bool {
        !self.is_sign_negative()
    }

    fn next_up(self) -> T {
        if !(self < T::INFINITY) {
            return self;
        }
        // Adding zero turns -0.0 into 0.0.
        let bits = (self + T::ZERO).to_bits();
        T::from_bits(bits.wrapping_add(cast(if self < T::ZERO { -1 } else { 1 })))
    }

    fn next_down(self) -> T {
        -(-self).next_up()
    }

    fn total_cmp(&self, other: &T) -> Ordering {
        match (rank(*self), rank(*other)) {
            (left, right) if left < right => Ordering::Less,
            (left, right) if left == right => Ordering::Equal,
            _ => Ordering::Greater,
        }
    }
}

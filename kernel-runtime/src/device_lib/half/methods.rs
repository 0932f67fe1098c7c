//! The twins of the inherent methods.

use super::format::Half;
use super::functions::round_to_odd;
use half::f16;
use kernel_macros::gpu_library;
use std::cmp::Ordering;
use std::num::FpCategory;

const SIGN: u16 = 0x8000;

/// Whether `min` and `max` pass over a NaN in `self`, which depends on the version of `half`.
#[gpu_library]
#[intrinsic(constant(!f16::NAN.max(f16::ONE).is_nan()))]
fn skips_own_nan() -> bool;

#[gpu_library(HalfTwins)]
impl<T: Half> T {
    #[intrinsic(HalfBits)]
    fn to_bits(self) -> u16;

    #[intrinsic(Wrap)]
    #[builds(T)]
    fn from_bits(bits: u16) -> T;

    fn to_f32(self) -> f32 {
        self.widened()
    }

    fn to_f32_const(self) -> f32 {
        self.widened()
    }

    fn to_f64(self) -> f64 {
        self.widened() as f64
    }

    fn to_f64_const(self) -> f64 {
        self.widened() as f64
    }

    fn from_f32(value: f32) -> T {
        T::narrowed(value)
    }

    fn from_f32_const(value: f32) -> T {
        T::narrowed(value)
    }

    fn from_f64(value: f64) -> T {
        if T::ROUNDS_TWICE { T::narrowed(value as f32) } else { T::from_f64_const(value) }
    }

    // `half` rounds the upper 32 bits alone.
    fn from_f64_const(value: f64) -> T {
        let upper = f64::from_bits(value.to_bits() >> 32 << 32);
        T::narrowed(round_to_odd(if value.is_nan() { value } else { upper }))
    }

    fn to_le_bytes(self) -> [u8; 2] {
        self.to_bits().to_le_bytes()
    }

    fn to_be_bytes(self) -> [u8; 2] {
        self.to_bits().to_be_bytes()
    }

    fn to_ne_bytes(self) -> [u8; 2] {
        self.to_bits().to_ne_bytes()
    }

    fn from_le_bytes(bytes: [u8; 2]) -> T {
        T::from_bits(u16::from_le_bytes(bytes))
    }

    fn from_be_bytes(bytes: [u8; 2]) -> T {
        T::from_bits(u16::from_be_bytes(bytes))
    }

    fn from_ne_bytes(bytes: [u8; 2]) -> T {
        T::from_bits(u16::from_ne_bytes(bytes))
    }

    fn is_nan(self) -> bool {
        self.to_bits() & !SIGN > T::EXPONENT
    }

    fn is_infinite(self) -> bool {
        self.to_bits() & !SIGN == T::EXPONENT
    }

    fn is_finite(self) -> bool {
        self.to_bits() & !SIGN < T::EXPONENT
    }

    fn is_normal(self) -> bool {
        self.is_finite() & (self.to_bits() & T::EXPONENT != 0)
    }

    fn classify(self) -> FpCategory {
        match self.to_bits() & !SIGN {
            0 => FpCategory::Zero,
            size if size & T::EXPONENT == 0 => FpCategory::Subnormal,
            size if size < T::EXPONENT => FpCategory::Normal,
            size if size == T::EXPONENT => FpCategory::Infinite,
            _ => FpCategory::Nan,
        }
    }

    fn is_sign_negative(self) -> bool {
        self.to_bits() >= SIGN
    }

    fn is_sign_positive(self) -> bool {
        self.to_bits() < SIGN
    }

    fn copysign(self, sign: T) -> T {
        T::from_bits(self.to_bits() & !SIGN | sign.to_bits() & SIGN)
    }

    fn signum(self) -> T {
        if self.is_nan() { self } else { T::narrowed(1.0).copysign(self) }
    }

    fn min(self, other: T) -> T {
        if (other < self) | (skips_own_nan() & self.is_nan()) { other } else { self }
    }

    fn max(self, other: T) -> T {
        if (other > self) | (skips_own_nan() & self.is_nan()) { other } else { self }
    }

    fn clamp(self, min: T, max: T) -> T {
        assert!(min <= max);
        let raised = if self < min { min } else { self };
        if raised > max { max } else { raised }
    }

    fn total_cmp(&self, other: &T) -> Ordering {
        let rank = |bits: u16| if bits < SIGN { bits | SIGN } else { !bits };
        rank(self.to_bits()).cmp(&rank(other.to_bits()))
    }
}

//! What GPUs can do with halves, and the `half` crate cannot.

use crate::{Element, Number};
use half::{bf16, f16};
use kernel_macros::gpu_library;

/// More functions of [`f16`](struct@f16) and [`bf16`], with the same bits on every backend.
///
/// ```
/// use kernel_runtime::prelude::*;
///
/// #[gpu_kernel]
/// fn axpy(a: f16, x: &[f16], y: &mut [f16]) {
///     for i in grid_stride(y.len()) {
///         y[i] = a.mul_add(x[i], y[i]);
///     }
/// }
/// ```
#[gpu_library(real)]
pub trait HalfFunctions: Element {
    /// `self * factor + addend`, rounded once.
    #[must_use]
    fn mul_add(self, factor: Self, addend: Self) -> Self;
    /// The value with its sign cleared.
    #[must_use]
    fn abs(self) -> Self;
    /// The square root, correctly rounded.
    #[must_use]
    fn sqrt(self) -> Self;
}

/// Narrows towards zero, and sets the last bit if any was lost. Rounding the result to a half is
/// then the same as rounding `value`.
#[gpu_library(real)]
#[inline]
pub(super) fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    if nearest as f64 == value || value.is_nan() {
        return nearest;
    }
    f32::from_bits((nearest.to_bits() - ((nearest as f64).abs() > value.abs()) as u32) | 1)
}

/// `a * b + c` of three halves, rounded to odd.
#[inline]
fn fused(a: f64, b: f64, c: f64) -> f32 {
    let (product, sum) = (a * b, a * b + c);
    let part = sum - product;
    let lost = (product - (sum - part)) + (c - part);
    // A step towards what the sum lost takes it off a tie, and past no other.
    round_to_odd(match lost {
        _ if sum.to_bits() & 1 == 1 => sum,
        _ if lost > 0.0 => sum.next_up(),
        _ if lost < 0.0 => sum.next_down(),
        _ => sum,
    })
}

macro_rules! functions {
    ($($type:ident)*) => {$(
        #[gpu_library(real)]
        impl HalfFunctions for $type {
            #[inline]
            #[intrinsic(HalfFma)]
            fn mul_add(self, factor: Self, addend: Self) -> Self {
                Self::from_f32(fused(self.into(), factor.into(), addend.into()))
            }

            #[inline]
            fn abs(self) -> Self {
                self.copysign(Self::ZERO)
            }

            #[inline]
            fn sqrt(self) -> Self {
                Self::from_f32(self.to_f32().sqrt())
            }
        }

        #[gpu_library(real)]
        impl Number for $type {
            #[inline]
            fn zero() -> Self {
                Self::ZERO
            }

            #[inline]
            fn plus(self, other: Self) -> Self {
                self + other
            }

            #[inline]
            fn lesser(self, other: Self) -> Self {
                let is_other = self.is_nan() || !other.is_nan() && other.total_cmp(&self).is_lt();
                if is_other { other } else { self }
            }

            #[inline]
            fn greater(self, other: Self) -> Self {
                -(-self).lesser(-other)
            }
        }
    )*};
}
functions!(f16 bf16);

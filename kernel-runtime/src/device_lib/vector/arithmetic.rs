//! The operators of vectors of floats.

use super::{Lane, Vector};
use crate::HalfFunctions;
use half::{bf16, f16};
use kernel_macros::gpu_library;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

/// A float whose [`Vector`]s have arithmetic. Its hidden methods work on two lanes at once.
#[gpu_library(real)]
#[diagnostic::on_unimplemented(
    message = "vectors of `{Self}` have no arithmetic",
    note = "only vectors of floats do: for integers, use `map` or `zip_with`"
)]
pub trait FloatLane: Copy {
    #[doc(hidden)]
    fn add_pair(a: [Self; 2], b: [Self; 2]) -> [Self; 2];
    #[doc(hidden)]
    fn sub_pair(a: [Self; 2], b: [Self; 2]) -> [Self; 2];
    #[doc(hidden)]
    fn mul_pair(a: [Self; 2], b: [Self; 2]) -> [Self; 2];
    #[doc(hidden)]
    fn div_pair(a: [Self; 2], b: [Self; 2]) -> [Self; 2];
    #[doc(hidden)]
    fn mul_add_pair(a: [Self; 2], b: [Self; 2], c: [Self; 2]) -> [Self; 2];
}

macro_rules! floats {
    ($($type:ident $([$add:ident $sub:ident $mul:ident $fma:ident])?),*) => {$(
        #[gpu_library(real)]
        impl FloatLane for $type {
            #[inline]
            $(#[intrinsic($add)])?
            fn add_pair(a: [Self; 2], b: [Self; 2]) -> [Self; 2] {
                [a[0] + b[0], a[1] + b[1]]
            }

            #[inline]
            $(#[intrinsic($sub)])?
            fn sub_pair(a: [Self; 2], b: [Self; 2]) -> [Self; 2] {
                [a[0] - b[0], a[1] - b[1]]
            }

            #[inline]
            $(#[intrinsic($mul)])?
            fn mul_pair(a: [Self; 2], b: [Self; 2]) -> [Self; 2] {
                [a[0] * b[0], a[1] * b[1]]
            }

            #[inline]
            fn div_pair(a: [Self; 2], b: [Self; 2]) -> [Self; 2] {
                [a[0] / b[0], a[1] / b[1]]
            }

            #[inline]
            $(#[intrinsic($fma)])?
            fn mul_add_pair(a: [Self; 2], b: [Self; 2], c: [Self; 2]) -> [Self; 2] {
                [a[0].mul_add(b[0], c[0]), a[1].mul_add(b[1], c[1])]
            }
        }
    )*};
}
floats!(f32, f64, f16 [PairAdd PairSub PairMul PairFma], bf16 [PairAdd PairSub PairMul PairFma]);

#[gpu_library(real)]
impl<T: Lane<N> + FloatLane, const N: usize> Vector<T, N> {
    /// `self * factor + addend`, with each lane rounded once.
    #[inline]
    #[must_use]
    pub fn mul_add(self, factor: Self, addend: Self) -> Self {
        self.by_pairs(|at, own| T::mul_add_pair(own, factor.pair(at), addend.pair(at)))
    }

    #[inline]
    fn pair(self, at: usize) -> [T; 2] {
        [self.lanes[at], self.lanes[at + 1]]
    }

    #[inline]
    fn by_pairs(mut self, change: impl Fn(usize, [T; 2]) -> [T; 2]) -> Self {
        #[unroll]
        for index in 0..N / 2 {
            let at = 2 * index;
            [self.lanes[at], self.lanes[at + 1]] = change(at, self.pair(at));
        }
        self
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $assign:ident $assign_method:ident $pair:ident;)*) => {$(
        #[gpu_library(real)]
        impl<T: Lane<N> + FloatLane, const N: usize> $name for Vector<T, N> {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                self.by_pairs(|at, own| T::$pair(own, other.pair(at)))
            }
        }

        #[gpu_library(real)]
        impl<T: Lane<N> + FloatLane, const N: usize> $assign for Vector<T, N> {
            #[inline]
            fn $assign_method(&mut self, other: Self) {
                *self = $name::$method(*self, other);
            }
        }
    )*};
}
operators! {
    Add add AddAssign add_assign add_pair;
    Sub sub SubAssign sub_assign sub_pair;
    Mul mul MulAssign mul_assign mul_pair;
    Div div DivAssign div_assign div_pair;
}

#[gpu_library(real)]
impl<T: Lane<N> + FloatLane + Neg<Output = T>, const N: usize> Neg for Vector<T, N> {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        self.map(|lane| -lane)
    }
}

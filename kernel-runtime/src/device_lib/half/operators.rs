//! The twins of the traits that `half` implements.
//!
//! An impl for every `T: Half` would overlap with those for primitives. So the logic is generic,
//! and each type's impls only pass its twins on, which costs rustc little.

use super::format::Half;
use crate::describe::{Call, Describe};
use crate::device_lib::library::traits::*;
use half::{bf16, f16};
use kernel_macros::gpu_library;
use std::cmp::Ordering;
use std::ops;

/// An `H`, or a reference to one.
#[gpu_library]
pub trait HalfOperand<H>: Sized {
    fn operand(self) -> H;
}

#[gpu_library]
impl<H: Half> HalfOperand<H> for H {
    #[intrinsic(Same)]
    fn operand(self) -> H;
}

#[gpu_library]
impl<H: Half> HalfOperand<H> for &H {
    fn operand(self) -> H {
        *self
    }
}

macro_rules! binary {
    ($($real:ident $twin:ident $method:ident $on_gpu:ident,
        $real_assign:ident $assign_twin:ident $assign:ident $assign_on_gpu:ident:
        |$a:ident, $b:ident| $result:expr;)*) => {$(
        #[gpu_library]
        fn $method<H: Half, L: HalfOperand<H>, R: HalfOperand<H>>(left: L, right: R) -> H {
            let ($a, $b): (H, H) = (left.operand(), right.operand());
            $result
        }

        #[gpu_library]
        fn $assign<H: Half, R: HalfOperand<H>>(left: &mut H, right: R) {
            *left = $method::<H, H, R>(*left, right);
        }

        binary!(@value $real $twin $method $on_gpu: f16 => f16, &f16 => f16, bf16 => bf16, &bf16 => bf16);
        binary!(@assign $real_assign $assign_twin $assign $assign_on_gpu: f16 bf16);
    )*};
    (@value $real:ident $twin:ident $method:ident $on_gpu:ident: $($left:ty => $half:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<R: HalfOperand<$half>> $twin<R> for $left where Self: ops::$real<R, Output = $half> {
            fn $on_gpu(self, right: R) -> Call<Self::Output, impl Describe, Self> {
                $method::on_gpu::<$half, Self, R>(self, right).forwarded()
            }
        }
    )*};
    (@assign $real:ident $twin:ident $method:ident $on_gpu:ident: $($half:ident)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<R: HalfOperand<$half>> $twin<R> for $half where Self: ops::$real<R> {
            fn $on_gpu(&mut self, right: R) -> Call<(), impl Describe, &mut Self> {
                $method::on_gpu(self, right).forwarded()
            }
        }
    )*};
}

// An `f32` has over twice the digits of either, so rounding through it changes no result.
binary! {
    Add AddTwin add add_on_gpu, AddAssign AddAssignTwin add_assign add_assign_on_gpu:
        |a, b| a.added(b);
    Sub SubTwin sub sub_on_gpu, SubAssign SubAssignTwin sub_assign sub_assign_on_gpu:
        |a, b| a.subtracted(b);
    Mul MulTwin mul mul_on_gpu, MulAssign MulAssignTwin mul_assign mul_assign_on_gpu:
        |a, b| a.multiplied(b);
    Div DivTwin div div_on_gpu, DivAssign DivAssignTwin div_assign div_assign_on_gpu:
        |a, b| H::narrowed(a.widened() / b.widened());
    Rem RemTwin rem rem_on_gpu, RemAssign RemAssignTwin rem_assign rem_assign_on_gpu:
        |a, b| H::narrowed(a.widened() % b.widened());
}

#[gpu_library]
fn negated<H: Half, T: HalfOperand<H>>(value: T) -> H {
    H::from_bits(value.operand().to_bits() ^ 0x8000)
}

#[gpu_library]
fn equal<H: Half>(left: &H, right: &H) -> bool {
    left.widened() == right.widened()
}

#[gpu_library]
fn order<H: Half>(left: &H, right: &H) -> Option<Ordering> {
    left.widened().partial_cmp(&right.widened())
}

#[gpu_library]
fn zero<H: Half>() -> H {
    H::from_bits(0)
}

#[gpu_library]
fn widened<H: Half, F: From<f32>>(value: H) -> F {
    F::from(value.widened())
}

#[gpu_library]
fn from_byte<H: Half, B: Into<f32>>(value: B) -> H {
    H::narrowed(value.into())
}

#[gpu_library]
fn sum<H: Half, A: HalfOperand<H>, I: Iterator<Item = A>>(items: I) -> H {
    H::narrowed(items.fold(-0.0, |total: f32, item| total + item.operand().widened()))
}

#[gpu_library]
fn product<H: Half, A: HalfOperand<H>, I: Iterator<Item = A>>(items: I) -> H {
    H::narrowed(items.fold(1.0, |total: f32, item| total * item.operand().widened()))
}

macro_rules! forward {
    ($([$($generics:tt)*] $twin:ty => $type:ty $(where $bound:path)?:
        fn $method:ident $([$($own:tt)*])? ($($parameters:tt)*) -> $result:ty $(, $taken:ty)? { $call:expr })*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> $twin for $type $(where Self: $bound)? {
            fn $method $(<$($own)*>)? ($($parameters)*) -> Call<$result, impl Describe $(, $taken)?> {
                $call.forwarded()
            }
        }
    )*};
}

macro_rules! other_traits {
    ($($half:ident)*) => {$(forward! {
        [] NegTwin => $half: fn neg_on_gpu(self) -> $half, Self { negated::on_gpu(self) }
        [] NegTwin => &$half: fn neg_on_gpu(self) -> $half, Self { negated::on_gpu(self) }
        [] DefaultTwin => $half: fn default_on_gpu() -> Self { zero::on_gpu() }
        [] PartialEqTwin => $half:
            fn eq_on_gpu(&self, other: &Self) -> bool, &Self { equal::on_gpu(self, other) }
        [] PartialOrdTwin => $half:
            fn partial_cmp_on_gpu(&self, other: &Self) -> Option<Ordering>, &Self { order::on_gpu(self, other) }
        [] FromTwin<$half> => f32: fn marked_from_on_gpu(value: $half) -> Self { widened::on_gpu(value) }
        [] FromTwin<$half> => f64: fn marked_from_on_gpu(value: $half) -> Self { widened::on_gpu(value) }
        [] FromTwin<u8> => $half: fn marked_from_on_gpu(value: u8) -> Self { from_byte::on_gpu(value) }
        [] FromTwin<i8> => $half: fn marked_from_on_gpu(value: i8) -> Self { from_byte::on_gpu(value) }
        [A: HalfOperand<$half>] SumTwin<A> => $half where std::iter::Sum<A>:
            fn sum_on_gpu[I: Iterator<Item = A> + IteratorTwin](items: I) -> Self { sum::on_gpu(items) }
        [A: HalfOperand<$half>] ProductTwin<A> => $half where std::iter::Product<A>:
            fn product_on_gpu[I: Iterator<Item = A> + IteratorTwin](items: I) -> Self { product::on_gpu(items) }
    })*};
}
other_traits!(f16 bf16);

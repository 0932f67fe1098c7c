//! An output gives copies of its elements where a slice gives references. What the macros write has
//! rustc confirm that no choice of impl or method depends on that. None of it reaches a GPU.
//!
//! Each `Way` is that of an integer literal. One impl settles it. Between two, it falls back to `i32`,
//! which has no impl.

use crate::Number;
use crate::device_lib::library::Integer;
use std::iter::{Chain, FlatMap, Product, Sum, Zip};
use std::ops::Deref;

/// A value that goes where only its own type could, so that references would not have compiled.
#[diagnostic::on_unimplemented(
    message = "this holds copies of an output's elements, where a slice would give references",
    label = "the code that takes it could tell them apart",
    note = "call `.copied()` on the iterator or `Option` that they come from"
)]
pub trait Expected<As, Way> {
    /// Just `self`.
    fn expected(self) -> As;
}

#[diagnostic::do_not_recommend]
impl<T> Expected<T, u8> for T {
    #[inline(always)]
    fn expected(self) -> T {
        self
    }
}

/// No code expects this.
pub struct Unexpected;

#[diagnostic::do_not_recommend]
impl<T> Expected<Unexpected, i8> for T {
    fn expected(self) -> Unexpected {
        Unexpected
    }
}

/// Copies that go where the macros cannot follow.
#[inline(always)]
pub fn expected<T: Expected<As, Way>, As, Way>(copies: T, _: Way) -> As {
    copies.expected()
}

/// An item of `flatten`. Only an array is known to iterate as a reference to it does.
#[inline(always)]
pub fn flattened<T, const N: usize>(copy: [T; N], _: u8) -> [T; N] {
    copy
}

/// What `core`'s `zip`, `chain` and `flat_map` give.
#[diagnostic::on_unimplemented(
    message = "this is given copies of an output's elements, where a slice would give references",
    label = "not `core`'s function of this name",
    note = "call `.copied()` on the iterator or `Option` that they come from"
)]
pub trait Standard {}

impl<A, B> Standard for Zip<A, B> {}
impl<A, B> Standard for Chain<A, B> {}
impl<I, U: IntoIterator, F> Standard for FlatMap<I, U, F> {}
impl<A, B> Standard for Option<(A, B)> {}

/// The result of a call with one of those names.
#[inline(always)]
pub fn standard<T: Standard>(result: T, _: u8) -> T {
    result
}

macro_rules! totals {
    ($($function:ident $of_copies:ident $trait:ident;)*) => {$(
        /// A total that has no impl for references, or that of numbers, which is the same for both.
        #[diagnostic::on_unimplemented(
            message = "an output gives copies of its elements, and `{Self}` has another impl for references",
            label = "on a slice, this would call that impl",
            note = "call `.copied()` first"
        )]
        pub trait $of_copies<Item, Way> {}

        #[diagnostic::do_not_recommend]
        impl<S, T> $of_copies<T, u8> for S {}
        #[diagnostic::do_not_recommend]
        impl<S: for<'a> $trait<&'a T>, T> $of_copies<T, i8> for S {}
        #[diagnostic::do_not_recommend]
        impl<S: Number> $of_copies<S, i32> for S {}

        /// The method of this name, which `call` calls.
        #[inline(always)]
        pub fn $function<I: Iterator, S: $of_copies<I::Item, Way>, Way>(
            copies: I,
            call: impl FnOnce(I) -> S,
            _: Way,
        ) -> S {
            call(copies)
        }
    )*};
}
totals! {
    sum SumOfCopies Sum;
    product ProductOfCopies Product;
}

/// A reference to an element, before `max`, `min` or `clamp`.
pub struct Compared<'a, R>(AsWritten<'a, R>);

/// Wraps it.
#[inline(always)]
pub fn compared<R>(reference: &R) -> Compared<'_, R> {
    Compared(AsWritten(reference))
}

impl<'a, R: Deref<Target: Integer>> Compared<'a, R> {
    /// The integer. On its reference, `v.max(0)` would find `Ord::max` and not compile.
    #[inline(always)]
    pub fn __receiver(&self) -> &'a R::Target {
        self.0.0
    }
}

/// Serves for any other element.
pub struct AsWritten<'a, R>(&'a R);

impl<'a, R> AsWritten<'a, R> {
    /// The reference.
    #[inline(always)]
    pub fn __receiver(&self) -> &'a R {
        self.0
    }
}

impl<'a, R> Deref for Compared<'a, R> {
    type Target = AsWritten<'a, R>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

//! Slots, and the ways that a probe ties a type to one.
//!
//! These are methods so that, on a slot whose own type is an error, rustc checks nothing more.

use super::probe::{Number, Operation, Rest, SameConstant, SameNumber, TwinOf, any};
use super::{Call, Settled};
use std::marker::PhantomData;

/// A hole's type, which dead code decides and live code reads.
pub struct Slot<T: ?Sized>(PhantomData<T>);

impl<T: ?Sized> Clone for Slot<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Slot<T> {}

impl<T: ?Sized> Slot<T> {
    /// The slot of `T`.
    pub const NEW: Self = Self(PhantomData);

    /// Records the type behind a reference.
    pub fn shared(self, place: &T) -> &T {
        place
    }

    /// Records the type behind a mutable reference.
    pub fn unique(self, place: &mut T) -> &mut T {
        place
    }
}

impl<T> Slot<T> {
    /// A value of the slot's type.
    pub fn get(self) -> T {
        any()
    }

    /// Records a value's type.
    pub fn value(self, value: T) -> T {
        value
    }

    /// Requires that a literal of the real body ends with the slot's type, without steering it.
    pub fn literal<Real: Number<Settled: SameNumber<T>>>(self, value: Real) -> Real {
        value
    }

    /// Records the array that `rest @ ..` has bound.
    pub fn rest(self, _: &impl Rest<Array = T>) {}

    /// Stands for `return`.
    pub fn leave(self, _: T) -> ! {
        any()
    }

    /// Records which function a twin describes, and gives the real function's result.
    ///
    /// The tuple hides the type that is expected of the call. rustc would require it of the twin,
    /// though the result may only coerce to it.
    pub fn call<R, Taken, Real>(self, _: Call<R, T, Taken, Real>) -> (R,) {
        any()
    }
}

impl<A, B> Slot<(A, B)> {
    /// Records a constant's type, and a closure that lends it.
    pub fn constant(self, _: B) -> A
    where
        B: Fn(&mut dyn FnMut(&A)),
    {
        any()
    }

    /// Like [`Slot::literal`], for a `const` block that [`Self::constant`] has recorded.
    pub fn const_block<Late: Settled, Real>(self, _: Late, value: Real) -> Real
    where
        Late::Same<Real>: SameConstant<A>,
    {
        value
    }

    /// Records a message's arguments, and the closure that formats them.
    pub fn message(self, _: A, _: B)
    where
        B: Fn(A) -> String,
    {
    }

    /// Records a twin. Behind `&mut` its generics stay invariant, as for [`Self::tie`].
    pub fn twin(self, twin: &mut A) -> &mut A {
        twin
    }

    /// That twin once more, with the same generics.
    pub fn same_twin<'any>(self) -> &'any mut A {
        any()
    }

    /// Records the function that the twin's path names.
    pub fn real(self, real: &mut B) -> &mut B {
        real
    }

    /// A value of the type that a variant's path belongs to.
    pub fn subject(self) -> A {
        any()
    }

    /// Records a reference to that type, and a closure that says whether a value matches the path.
    pub fn matcher(self, _: &A, _: B)
    where
        B: Fn(&A) -> bool,
    {
    }

    /// Unifies a function's generics with its twin's, and gives the real one back. Behind `&mut`
    /// those generics stay invariant, so closure arguments keep their parameter types.
    pub fn tie<Twin: TwinOf<A, Arguments, B>, Arguments>(self, real: &mut A, _: Twin) -> &mut A {
        real
    }
}

impl<O, L: ?Sized, R: ?Sized> Slot<Operation<O, L, R>> {
    /// Records the left operand of `operator`.
    pub fn left(self, _operator: O, value: L) -> L
    where
        L: Sized,
    {
        value
    }

    /// Records a left operand that `operator` borrows.
    pub fn left_place(self, _operator: O, place: &L) -> &L {
        place
    }

    /// Records the right operand.
    pub fn right(self, value: R) -> R
    where
        R: Sized,
    {
        value
    }

    /// Records a right operand that the operator borrows.
    pub fn right_place(self, place: &R) -> &R {
        place
    }

    /// The slot of another operator on the same operands.
    pub fn same_operands<P>(self, _operator: P) -> Slot<Operation<P, L, R>> {
        Slot::NEW
    }
}

impl<O, T> Slot<Operation<O, T, ()>> {
    /// Records the only operand of `operator`. It returns a tuple for the reason that `call` does.
    pub fn operand(self, _operator: O, value: T) -> (T,) {
        (value,)
    }
}

//! What a twin returns, and how its description is read from that.

use super::{Function, Slot, conjure};
use std::any::TypeId;
use std::marker::PhantomData;

/// A type that stands for one instance of a function.
pub trait Describe {
    /// The function's template and holes.
    fn define() -> Function;
}

/// The description that a twin's closure gives.
pub struct Definition<F>(PhantomData<F>);

impl<F: Fn() -> Function + Copy> Describe for Definition<F> {
    fn define() -> Function {
        conjure::<F>()()
    }
}

/// What a twin returns: its result type, its description and the type of its `self`, if any.
///
/// `Real` is the result of the real body. It differs from `R` only under an `impl Trait`.
pub struct Call<R, D, Taken: ?Sized = (), Real = R>(PhantomData<(R, D, Real, Taken)>);

impl<R, D, Taken, Real> Call<R, D, Taken, Real> {
    pub(crate) const NEW: Self = Self(PhantomData);
}

impl<R, D, Taken> Call<R, D, Taken> {
    /// Ties the real function's result to the twin's, which may settle its generics.
    pub fn returns(self, _: R) {}

    /// The same call, for a method that passes it on.
    pub(crate) fn forwarded<Receiver>(self) -> Call<R, D, Receiver> {
        Call::NEW
    }
}

/// Serves where [`Call::returns`] does not, since no two `impl Trait`s are the same type.
pub trait OpaqueResult: Sized {
    /// Ties nothing.
    fn returns<Real>(self, _: Real) {}
}

impl<R, D, Taken, Real> OpaqueResult for Call<R, D, Taken, Real> {}

/// The body of every twin.
pub fn twin<R, Real, F: Fn() -> Function + Copy, Taken>(
    _: Slot<R>,
    _: Slot<Real>,
    _: F,
) -> Call<R, Definition<F>, Taken, Real> {
    Call::NEW
}

/// The description of the twin that `call` would call.
pub(crate) fn definition_of<R, D: Describe, A>(_call: impl FnOnce() -> Call<R, D, A>) -> Function {
    D::define()
}

/// Holds a bound back until rustc has given literals their default types.
///
/// It is used through an unconstrained integer literal, which becomes `i32` at that moment. Asked
/// any earlier, a bound that only marked impls meet would steer inference away from rustc's choice.
pub trait Settled {
    /// Just `T`.
    type Same<T>;
}

impl Settled for i32 {
    type Same<T> = T;
}

impl Settled for u32 {
    type Same<T> = T;
}

/// What tells a function from all others.
pub fn identity<F>(_: &F) -> TypeId {
    typeid::of::<F>()
}

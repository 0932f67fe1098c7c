//! What `launch!` and `lend!` turn a struct literal into, not knowing whether it holds slices.
//!
//! `Mesh { points: &x, scale: 2.0 }` becomes
//!
//! ```text
//! literal(|(a, (b, ()))| Mesh { points: a, scale: b })
//!     .route().field(Name::<POINTS>, &x).field(Name::<SCALE>, 2.0).finish()
//! ```
//!
//! rustc checks the fields' names in the closure, and finds the struct's type. For a struct of
//! slices, `route` gives a [`Lending`], and the closure is never called. Any other is [`Plain`].

use super::lent::{Lendable, Lent};
use std::marker::PhantomData;
use std::ops::Deref;

/// The hash of a field's name.
pub struct Name<const NAME: u64>;

/// A field whose name has the hash `NAME`, and for which the host gives a `Host`.
///
/// # Safety
/// It sets the field of that name, and no other.
#[diagnostic::on_unimplemented(message = "`{Self}` has no such field to fill")]
pub unsafe trait Field<const NAME: u64, Host>: Lendable {
    /// Fills it.
    fn set(fields: &mut Self::Fields, value: Host);
}

/// A literal that has yet to be routed.
pub struct Literal<S, Rest, Build>(Plain<S, Rest, Build>);

/// Starts a literal of `S`.
#[inline(always)]
pub fn literal<S, Rest, Build: FnOnce(Rest) -> S>(build: Build) -> Literal<S, Rest, Build> {
    Literal(Plain(build, PhantomData))
}

impl<S: Lendable<Fields: Default>, Rest, Build> Literal<S, Rest, Build> {
    /// Where this does not apply, rustc goes on to [`Plain::route`].
    #[inline(always)]
    pub fn route(&self) -> Lending<S> {
        Lending(Default::default())
    }
}

impl<S, Rest, Build> Deref for Literal<S, Rest, Build> {
    type Target = Plain<S, Rest, Build>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// A struct of slices, with some of its fields filled.
pub struct Lending<S: Lendable>(S::Fields);

impl<S: Lendable> Lending<S> {
    /// Fills a field.
    #[inline(always)]
    pub fn field<const NAME: u64, Host>(mut self, _: Name<NAME>, value: Host) -> Self
    where
        S: Field<NAME, Host>,
    {
        S::set(&mut self.0, value);
        self
    }

    /// The argument.
    #[inline(always)]
    pub fn finish(self) -> Lent<S> {
        Lent::new(self.0)
    }
}

/// A value that `Build` makes from the `Rest` of its fields.
pub struct Plain<S, Rest, Build>(Build, PhantomData<fn(Rest) -> S>);

impl<S, Rest, Build: Copy> Plain<S, Rest, Build> {
    /// Leaves the literal as it was written.
    #[inline(always)]
    pub fn route(&self) -> Self {
        Self(self.0, PhantomData)
    }
}

impl<S, Next, Rest, Build: FnOnce((Next, Rest)) -> S> Plain<S, (Next, Rest), Build> {
    /// Fills the next field.
    #[inline(always)]
    pub fn field<const NAME: u64>(
        self,
        _: Name<NAME>,
        value: Next,
    ) -> Plain<S, Rest, impl FnOnce(Rest) -> S> {
        Plain(move |rest| (self.0)((value, rest)), PhantomData)
    }
}

impl<S, Build: FnOnce(()) -> S> Plain<S, (), Build> {
    /// The value.
    #[inline(always)]
    pub fn finish(self) -> S {
        (self.0)(())
    }
}

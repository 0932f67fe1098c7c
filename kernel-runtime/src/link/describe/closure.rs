//! Holes in which rustc says how a closure captures, and how a call takes its callee.
//!
//! The answers hold for the function as it is written: a `T` with no bound is not `Copy`, whatever
//! fills it.

use super::{Hole, Slot, for_tuples};
use std::marker::PhantomData;

/// Has no size, and is `Copy` only if `T` is.
pub struct StandIn<T: ?Sized>(PhantomData<T>);

impl<T: Copy> Clone for StandIn<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Copy> Copy for StandIn<T> {}

impl<T: ?Sized> Slot<T> {
    /// What a closure uses in place of a `T`.
    pub fn stand_in(self) -> StandIn<T> {
        StandIn(PhantomData)
    }
}

impl<T: Copy> Slot<T> {
    /// Hides [`NotCopy::IS_COPY`], for a type that is written out.
    pub const IS_COPY: bool = true;
}

/// Serves where a slot has no `IS_COPY` of its own.
pub trait NotCopy {
    /// It is not.
    const IS_COPY: bool = false;
}

impl<T: ?Sized> NotCopy for Slot<T> {}

impl Hole {
    /// From a closure that returns a [`StandIn`], which it borrows only if that is `Copy`. A bound
    /// could not tell, since the type may not be settled until rustc has seen the whole function.
    pub fn is_copy<F>(_: F) -> Self {
        Self::Choice((size_of::<F>() > 0).into())
    }

    /// From a closure that reads two fields of one variable, which before edition 2021 it borrows whole.
    pub fn captures_places<F>(_: F) -> Self {
        Self::Choice((size_of::<F>() > size_of::<&u8>()).into())
    }

    /// The answer of either.
    pub fn is_true(self) -> bool {
        matches!(self, Self::Choice(1))
    }
}

/// How a call takes its callee.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Calling {
    /// It borrows one that is `FnMut`.
    Borrows,
    /// It copies an `FnOnce` from behind the references that its type is written with.
    CopiesTarget,
    /// It takes an `FnOnce` as it is, even if a reference fills its type.
    Takes,
}

impl Hole {
    pub(crate) fn calling(self) -> Calling {
        let ways = [Calling::Borrows, Calling::CopiesTarget];
        let is_it = |way: &Calling| matches!(self, Self::Choice(index) if index == *way as usize);
        ways.into_iter().find(is_it).unwrap_or(Calling::Takes)
    }
}

/// The most arguments for which [`BorrowedCallee`] has an impl.
pub(crate) const MOST_ARGUMENTS: usize = 12;

/// `(&&&slot).calling()` takes the first of these three traits that the callee's slot has.
pub trait BorrowedCallee<Arguments> {
    /// Its hole.
    fn calling(&self) -> Hole {
        Hole::Choice(Calling::Borrows as usize)
    }
}

macro_rules! borrowed_callee {
    ($($index:tt: $type:ident)*) => {
        impl<Callee: ?Sized + FnMut($($type),*) -> R, R, $($type),*> BorrowedCallee<($($type,)*)>
            for &&Slot<Callee>
        {
        }
    };
}
for_tuples!(borrowed_callee);

/// A reference to an `FnOnce`.
pub trait CopiedCallee {
    /// Its hole.
    fn calling(&self) -> Hole {
        Hole::Choice(Calling::CopiesTarget as usize)
    }
}

impl<Callee: ?Sized> CopiedCallee for &Slot<&Callee> {}

impl<Callee: ?Sized> CopiedCallee for &Slot<&mut Callee> {}

/// Any other callee.
pub trait TakenCallee {
    /// Its hole.
    fn calling(&self) -> Hole {
        Hole::Choice(Calling::Takes as usize)
    }
}

impl<Callee: ?Sized> TakenCallee for Slot<Callee> {}

//! Holes in which rustc says how a closure captures, and how a call takes its callee.
//!
//! The answers hold for the function as it is written: a `T` with no bound is not `Copy`, whatever
//! fills it.

use super::{Calling, Hole, Slot, for_tuples};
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

//! Lets the split copy use a variable that the original may have moved, if its type is `Copy`.
//!
//! The macro cannot tell, so method lookup does. For any other type, the use follows a call that
//! never returns, where rustc checks no moves or borrows, and the copy is never run. The lookup
//! comes at the end of the copy, where inference has settled the type, and sets that call's [`Gate`].

use super::ThreadArray;
use std::convert::Infallible;

/// What [`ThreadArray::go_on`] returns: nothing, or a type that has no values.
pub trait Gate {
    /// A value of it.
    fn pass() -> Self;
}

impl Gate for () {
    #[inline(always)]
    fn pass() {}
}

impl Gate for Infallible {
    fn pass() -> Self {
        unreachable!("a split copy that is unfit never runs")
    }
}

impl<G: Gate> ThreadArray<G> {
    /// Returns only if the gate is open.
    #[inline(always)]
    pub fn go_on(self) -> G {
        G::pass()
    }
}

impl<T: Copy> ThreadArray<T> {
    /// Whether `T` is `Copy`, and so the gate is open.
    #[inline(always)]
    pub fn is_copy(self, _gate: ThreadArray<()>) -> bool {
        true
    }
}

/// Stands in for an array's own method where that does not apply.
pub trait NotCopy: Copy {
    /// See [`ThreadArray::is_copy`].
    fn is_copy(self, _gate: ThreadArray<Infallible>) -> bool {
        false
    }
}

impl<T> NotCopy for ThreadArray<T> {}

//! Reads all the callees of a long function under one [`Settled`](super::Settled) bound.
//!
//! rustc looks at every bound that is held back at each call that it checks. With one for each callee,
//! its time would grow with the square of a function's length.

use super::hole::{described_by, written_as};
use super::{Describe, Hole, Slot};

/// The slots of a callee, or a tree of those.
pub trait Callees {
    /// Adds their holes, in order.
    fn read(holes: &mut Vec<Hole>);
}

impl<D: Describe> Callees for Slot<D> {
    fn read(holes: &mut Vec<Hole>) {
        holes.push(Hole::Callee(described_by::<D>()));
    }
}

impl<D: Describe, Twin, F> Callees for (Slot<D>, Slot<(Twin, F)>) {
    fn read(holes: &mut Vec<Hole>) {
        holes.push(Hole::Callee(written_as::<F, D>()));
    }
}

impl<A: Callees, B: Callees> Callees for (A, (), B) {
    fn read(holes: &mut Vec<Hole>) {
        A::read(holes);
        B::read(holes);
    }
}

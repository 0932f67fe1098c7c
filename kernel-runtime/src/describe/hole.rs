//! Reads each kind of [`Hole`] from its slot.

use super::batch::Callees;
use super::hygiene::LocalNumber;
use super::{
    Callee, Datum, Describe, DeviceType, Fact, Facts, Hole, Settled, Shaped, Slot, conjure, name,
    shape,
};
use std::any::type_name;

/// A type that the function only passes around.
pub fn named<T: ?Sized>(_: Slot<T>) -> Hole {
    Hole::Type(name::<T>)
}

/// A type that the function builds a value of.
pub fn built<T: Shaped>(_: Slot<T>) -> Hole {
    Hole::Type(shape::<T>)
}

/// A type whose values come from outside, so that nothing builds its parts.
pub fn described<T: DeviceType>(_: Slot<T>) -> Hole {
    Hole::Type(T::describe)
}

/// The function that a call resolved to.
pub fn callee<Late: Settled, D>(_: Late, _: Slot<D>) -> Hole
where
    Late::Same<D>: Describe,
{
    Hole::Callee(described_by::<Late::Same<D>>())
}

/// The function that a path resolved to, which the compiler checks against the real `F`.
pub fn named_callee<Late: Settled, D, Twin, F>(_: Late, _: Slot<D>, _: Slot<(Twin, F)>) -> Hole
where
    Late::Same<D>: Describe,
{
    Hole::Callee(written_as::<F, Late::Same<D>>())
}

/// Likewise, for one of `core`'s functions.
pub fn tied<F, D: Describe>(_: Slot<(F, D)>) -> Hole {
    Hole::Callee(written_as::<F, D>())
}

/// The type of a function's path, used as a closure.
pub fn function_item<Late: Settled, F, D>(_: Late, _: Slot<(F, D)>) -> Hole
where
    Late::Same<D>: Describe,
{
    // SAFETY: the compiler refuses a description that is not `F`'s.
    Hole::Type(|it| unsafe {
        it.learn(name::<F>, Fact::Function(written_as::<F, Late::Same<D>>()))
    })
}

/// A panic's or a print's message, of which `text` is the format string.
pub fn message<A: Shaped, F>(_: Slot<(A, F)>, text: &'static str) -> Hole
where
    F: Fn(A) -> String + Copy,
{
    // SAFETY: the macros' closure only formats the value.
    let format = |datum: &Datum, facts: &Facts| unsafe { facts.with_value(datum, conjure::<F>()) };
    Hole::Message(shape::<A>, format, text)
}

/// What [`callee`] or [`named_callee`] gives for each in a tree.
pub fn callees<Late: Settled, Tree>(_: Late, _: Tree) -> Vec<Hole>
where
    Late::Same<Tree>: Callees,
{
    let mut holes = Vec::new();
    <Late::Same<Tree>>::read(&mut holes);
    holes
}

/// From a closure that returns a [`StandIn`](super::StandIn), which it borrows only if that is `Copy`.
/// A bound could not tell, since the type may not be settled until rustc has seen the whole function.
pub fn is_copy<F>(_: F) -> Hole {
    Hole::Choice((size_of::<F>() > 0).into())
}

/// From a closure that reads two fields of one variable, which before edition 2021 it borrows whole.
pub fn captures_places<F>(_: F) -> Hole {
    Hole::Choice((size_of::<F>() > size_of::<&u8>()).into())
}

/// The local that a name means.
pub fn choice(number: impl LocalNumber) -> Hole {
    Hole::Choice(number.get())
}

pub(super) fn described_by<D: Describe>() -> Callee {
    Callee { id: typeid::of::<D>(), define: D::define, written: None }
}

pub(super) fn written_as<F, D: Describe>() -> Callee {
    Callee { written: Some((typeid::of::<F>(), type_name::<F>())), ..described_by::<D>() }
}

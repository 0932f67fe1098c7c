//! Reads the holes that hold a [`Guess`].

use super::hiding::OwnType;
use super::{Call, Datum, Facts, Guess, Hole, Rival, Slot, VariantPath, conjure, name};
use std::any::TypeId;

/// The bounds of one type.
pub struct Bounded {
    /// The calls on which their methods come first.
    pub receivers: Receivers,
    /// Whether all are marked.
    pub are_marked: bool,
    /// Whether it may also have those of another type, as the `T` of `Item = T` does.
    pub may_inherit: bool,
    /// Whether `IntoIterator` is among them.
    pub has_into_iter: bool,
}

/// The types of receiver that stand for a bounded type.
pub enum Receivers {
    /// A parameter, and the references to it.
    Of([TypeId; 3]),
    /// An `impl Trait` has no name to tell it by.
    Any,
    /// It is written as no parameter, like `I::Item`, but may be any of them.
    OfOthers,
}

impl Receivers {
    /// Those for the parameter `T`.
    #[must_use]
    pub fn of<T: ?Sized>() -> Self {
        Self::Of([typeid::of::<T>(), typeid::of::<&T>(), typeid::of::<&mut T>()])
    }

    fn contains(&self, receiver: TypeId) -> bool {
        matches!(self, Self::Any) || matches!(self, Self::Of(all) if all.contains(&receiver))
    }
}

impl Bounded {
    fn guess(all: &[Self], callee: TypeId, receiver: TypeId, place: &'static str) -> Hole {
        let unmarked = || all.iter().filter(|it| !it.are_marked);
        let reaches_all = unmarked().any(|it| matches!(it.receivers, Receivers::OfOthers));
        let hiding = all.iter().filter(|it| {
            let inherits = reaches_all || it.may_inherit && unmarked().next().is_some();
            (!it.are_marked || inherits) && it.receivers.contains(receiver)
        });
        match hiding.map(|it| it.has_into_iter).min() {
            Some(has_into_iter) => {
                Hole::Guess(Guess::Unhidden(callee, Rival::Bound { has_into_iter }, place))
            }
            None => Hole::Absent,
        }
    }
}

impl<T, F: Fn(&T) -> bool + Copy> Slot<(T, F)> {
    /// The guess about a path, given a closure that says whether a value matches it.
    pub fn variant(self, path: &'static VariantPath) -> Hole {
        let matches = |datum: &Datum, facts: &Facts| {
            // SAFETY: the macros' closure only matches the value.
            unsafe { facts.with_value(datum, |value: T| conjure::<F>()(&value)) }
        };
        Hole::Guess(Guess::Variant(path, name::<T>, Some(matches)))
    }
}

impl<T> Slot<T> {
    /// The guess about a path that rustc has confirmed to follow the name of `T`.
    pub fn variant_of_type(self, path: &'static VariantPath) -> Hole {
        Hole::Guess(Guess::Variant(path, name::<T>, None))
    }
}

/// Confirms that a path names a type, since no module has this function. rustc prints its name.
#[allow(non_snake_case)]
pub trait NotAModule {
    /// Ties the type to a value's.
    fn gpu_code_takes_a_capital_for_a_type__rename_the_module(_: &Self) {}
}

impl<T> NotAModule for T {}

/// Gives the guess about a method call on a user's type.
pub trait OnOwnType {
    /// Its hole, given the call's file and line.
    fn unhidden(&self, place: &'static str, bounds: &[Bounded]) -> Hole;
}

impl<R, D, Taken: OwnType, Real> OnOwnType for &Slot<Call<R, D, Taken, Real>> {
    fn unhidden(&self, place: &'static str, _: &[Bounded]) -> Hole {
        let rival = Rival::Inherent(Taken::HOME, Taken::FREE_NAMES);
        Hole::Guess(Guess::Unhidden(typeid::of::<D>(), rival, place))
    }
}

/// Serves where [`OnOwnType`] does not.
pub trait OnOtherType {
    /// Its hole.
    fn unhidden(&self, place: &'static str, bounds: &[Bounded]) -> Hole;
}

impl<R, D, Taken, Real> OnOtherType for Slot<Call<R, D, Taken, Real>> {
    fn unhidden(&self, place: &'static str, bounds: &[Bounded]) -> Hole {
        Bounded::guess(bounds, typeid::of::<D>(), typeid::of::<Taken>(), place)
    }
}

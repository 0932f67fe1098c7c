//! What the macros took from a name, where only values or types' identities can confirm it.

use super::{Datum, Facts, Module, TypeHole};
use std::any::TypeId;

/// A guess for the compiler to confirm.
#[derive(Clone, Copy)]
pub enum Guess {
    /// A path means the variant that its last word names. One that follows a type needs no matcher.
    Variant(&'static VariantPath, TypeHole, Option<Matcher>),
    /// Nothing that the probe cannot see comes before this method at its own step of the lookup.
    Unhidden(TypeId, Rival, &'static str),
}

/// Says whether a value matches a path.
pub(crate) type Matcher = fn(&Datum, &Facts) -> Option<bool>;

/// What could hide a trait's method at one call.
#[derive(Clone, Copy)]
pub enum Rival {
    /// An inherent method of the type from this module, which has no unmarked one of these names.
    Inherent(Module, &'static [&'static str]),
    /// The method of a bound that is not marked.
    Bound {
        /// Whether `IntoIterator` is a bound too, which would make another `into_iter` ambiguous.
        has_into_iter: bool,
    },
}

/// Which types an impl is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Only those that cannot have an unmarked method of the same name.
    Cleared,
    /// One type, which has no such method that this module can see.
    Named(Module),
    /// Whichever derive a standard trait, or leave one of its methods to the library.
    Standard,
    /// The instances of a generic type.
    Generic,
    /// Whichever meet its bounds.
    Blanket,
}

/// A path in a pattern or a constructor, which may as well be a struct's.
pub struct VariantPath {
    /// Its last word.
    pub name: &'static str,
    /// Whether it stands with no brackets after it, as a constant would too.
    pub is_bare: bool,
    /// Its file and line.
    pub place: &'static str,
}

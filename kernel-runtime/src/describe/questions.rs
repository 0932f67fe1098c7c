//! Asks whether a type has an impl. Each call takes the first trait of a pair whose bounds hold.

use super::{DeviceType, Hole, Slot};

/// A type whose written `clone` is `*self`.
pub trait ClonesByCopy {}

/// Asks whether a type is [`ClonesByCopy`].
pub trait KnownClone {
    /// It is.
    fn clones_by_copy(&self) -> bool {
        true
    }
}

impl<T: ClonesByCopy> KnownClone for &Slot<T> {}

/// Serves where [`KnownClone`] does not.
pub trait UnknownClone {
    /// It is not.
    fn clones_by_copy(&self) -> bool {
        false
    }
}

impl<T> UnknownClone for Slot<T> {}

/// Describes a type if it is a [`DeviceType`].
pub trait KnownType {
    /// Its hole.
    fn description(&self) -> Hole;
}

impl<T: DeviceType> KnownType for &Slot<T> {
    fn description(&self) -> Hole {
        Hole::Type(T::describe)
    }
}

/// Serves where [`KnownType`] does not.
pub trait UnknownType {
    /// An empty hole.
    fn description(&self) -> Hole {
        Hole::Absent
    }
}

impl<T> UnknownType for Slot<T> {}

/// Asks whether a type has a `Deref` impl.
pub trait KnownDeref {
    /// It has.
    fn derefs(&self) -> bool {
        true
    }
}

impl<T: std::ops::Deref> KnownDeref for &Slot<T> {}

/// Serves where [`KnownDeref`] does not.
pub trait UnknownDeref {
    /// It has none for all its instances.
    fn derefs(&self) -> bool {
        false
    }
}

impl<T> UnknownDeref for Slot<T> {}

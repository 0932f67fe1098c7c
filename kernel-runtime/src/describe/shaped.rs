//! The types that GPU code can have, and how each tells the compiler what it is made of.

use super::{Datum, Facts, Joiner, Reflection, Shape, TypeHole, name};
use crate::DeviceCell;
use std::alloc::Layout;
use std::any::TypeId;

/// A type that GPU code can build.
///
/// # Safety
/// The offsets are rustc's, and a GPU can hold every value in the parts that the shape names.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be used in GPU code",
    label = "not a device type",
    note = "a struct or enum of your own needs `#[gpu_device]` above its definition",
    note = "a GPU has no heap: in place of `Vec`, `String` or `Box`, use an array or a slice parameter"
)]
pub unsafe trait Shaped: Sized {
    /// Where rustc puts each field, for a tuple or a user's struct.
    const OFFSETS: &'static [usize] = &[];

    /// Whether each field of a user's struct is `Copy`, whatever fills the struct's parameters.
    const COPYABLE: &'static [bool] = &[];

    /// Its parts, one level deep.
    fn shape(facts: &mut Facts) -> Shape;

    /// Takes a constant apart.
    fn split(&self, _: &Facts) -> Option<Datum> {
        None
    }

    /// Rebuilds a value that a panic sent back.
    fn join(_: &Datum, _: &Joiner) -> Option<Self> {
        None
    }
}

/// A type that is made of device types all the way down.
///
/// # Safety
/// It gives the identity of `Self`, and records only what is true.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be used in GPU code",
    label = "not a device type",
    note = "a struct or enum of your own needs `#[gpu_device]` above its definition",
    note = "a GPU has no heap: in place of `Vec`, `String` or `Box`, use an array or a slice parameter"
)]
pub unsafe trait DeviceType {
    /// Records the type and everything in it.
    fn describe(facts: &mut Facts) -> TypeId;
}

/// Records what `T` is made of, one level deep.
pub fn shape<T: Shaped>(facts: &mut Facts) -> TypeId {
    let reflection = Reflection {
        // SAFETY: the caller passes the address of a live `T`.
        split: |value, facts| unsafe { &*value.cast::<T>() }.split(facts),
        join: |datum, joiner, room| {
            // SAFETY: the caller passes room for a `T`.
            T::join(datum, joiner).map(|value| unsafe { room.cast::<T>().write(value) })
        },
        layout: Layout::new::<T>(),
        offsets: T::OFFSETS,
        copyable: T::COPYABLE,
    };
    // The cell of a field or of an array's element is reached with no value being built.
    let cell = typeid::of::<DeviceCell<T>>();
    // SAFETY: all are of `T`, and a cell has the layout of its content.
    unsafe { facts.learn_shape(name::<T>, T::shape, reflection, cell) }
}

/// Records `T` and, by `parts`, everything in it.
pub fn shape_with_parts<T: Shaped>(facts: &mut Facts, parts: &[TypeHole]) -> TypeId {
    let id = shape::<T>(facts);
    facts.learn_parts(id, parts)
}

/// `made_of!([generics] Type: Part, …)` makes a [`Shaped`] type a [`DeviceType`]. The parts must be
/// all the types that it holds and that its shape only names.
macro_rules! made_of {
    ([$($generics:tt)*] $type:ty $(: $($part:ty),*)?) => {
        #[diagnostic::do_not_recommend]
        // SAFETY: it describes each type that it holds.
        unsafe impl<$($generics)*> $crate::describe::DeviceType for $type {
            fn describe(facts: &mut $crate::describe::Facts) -> ::std::any::TypeId {
                let parts: &[$crate::describe::TypeHole] = &[$($(<$part>::describe),*)?];
                $crate::describe::shape_with_parts::<Self>(facts, parts)
            }
        }
    };
}
pub(crate) use made_of;

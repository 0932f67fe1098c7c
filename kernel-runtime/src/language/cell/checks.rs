//! What the macros write so that rustc, which knows the types, explains the misuse of an output.
//! None of it reaches a GPU.

use super::{DeviceCell, Element};
use std::marker::PhantomData;

/// An output fits a parameter of its own type alone.
#[diagnostic::on_unimplemented(
    message = "an output cannot be passed as `{Parameter}`, since other threads share its elements",
    label = "this is a slice of cells",
    note = "give the parameter the type `&[DeviceCell<T>]` to write the output, or `impl ReadSlice<T>` to read either kind of slice",
    note = "or pass a local array, and use `copy_from_slice`"
)]
pub trait Fits<Parameter> {
    /// Just `self`.
    fn fit(self) -> Parameter;
}

#[diagnostic::do_not_recommend]
impl<T> Fits<T> for T {
    #[inline]
    fn fit(self) -> T {
        self
    }
}

/// An output as an argument. The marker takes the parameter's type before the bound is looked at.
#[inline]
pub fn pass<Parameter, Output: Fits<Parameter>>(
    _: PhantomData<Parameter>,
    output: Output,
) -> Parameter {
    output.fit()
}

/// Follows any references to a slice of cells.
#[inline]
pub fn slice<T>(cells: &[DeviceCell<T>]) -> &[DeviceCell<T>] {
    cells
}

/// What the methods of [`NoSuchMethod`] give.
pub struct Absent;

/// The methods that a call finds when the element has none of its own.
#[allow(missing_docs)]
pub trait NoSuchMethod {
    fn get(&mut self) -> Absent {
        Absent
    }

    fn set(&mut self, (): ()) -> Absent {
        Absent
    }

    fn update(&mut self, (): ()) -> Absent {
        Absent
    }
}

impl<T: Element> NoSuchMethod for T {}

/// The result of a method that is not the element's own.
#[diagnostic::on_unimplemented(
    message = "this could mean the element's own method, or that of its `DeviceCell`",
    label = "both have a method of this name",
    note = "for the element's, copy it to a local, call the method on that, and assign it back if it changed",
    note = "for the cell's, write `y[i]` or `y[i] = value`"
)]
pub trait NotOwn {
    /// Just the cell, but with no type after an error.
    type Cell<T>;

    /// Just `cell`.
    fn cell<T>(cell: &DeviceCell<T>) -> &Self::Cell<T>;
}

#[diagnostic::do_not_recommend]
impl NotOwn for Absent {
    type Cell<T> = DeviceCell<T>;

    #[inline]
    fn cell<T>(cell: &DeviceCell<T>) -> &DeviceCell<T> {
        cell
    }
}

/// The cell before `.get()`, `.set(…)` or `.update(…)`. The closure is never called.
#[inline]
pub fn unhidden<T, R: NotOwn>(cell: &DeviceCell<T>, _: impl FnOnce(T) -> R) -> &R::Cell<T> {
    R::cell(cell)
}

/// An argument in that closure.
pub fn any<T>() -> T {
    unreachable!("the closure is never called")
}

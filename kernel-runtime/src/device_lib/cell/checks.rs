//! What the macros write so that rustc, which knows the types, explains the misuse of an output.
//! None of it reaches a GPU.

use super::{DeviceCell, Element};
use std::marker::PhantomData;

/// Stands for an output in [`pass`].
pub struct Output;

/// The type of parameter that takes an output.
#[diagnostic::on_unimplemented(
    message = "an output cannot be passed as `{Parameter}`, since other threads share its elements",
    label = "this is a slice of cells",
    note = "give the parameter the type `&[DeviceCell<T>]` to write the output, or `impl ReadSlice<T>` to read either kind of slice",
    note = "or pass a local array, and use `copy_from_slice`"
)]
pub trait Fits<'a, Parameter> {
    /// What the cells hold.
    type Element;

    /// Just `cells`.
    fn fit(cells: &'a [DeviceCell<Self::Element>]) -> Parameter;
}

#[diagnostic::do_not_recommend]
impl<'a, T> Fits<'a, &'a [DeviceCell<T>]> for Output {
    type Element = T;

    #[inline]
    fn fit(cells: &'a [DeviceCell<T>]) -> &'a [DeviceCell<T>] {
        cells
    }
}

/// An output as an argument. rustc gives the first argument the parameter's type, and can look at
/// the bound only after the second, so that a wrong parameter fails the bound and no more.
#[inline]
pub fn pass<'a, Parameter, O: Fits<'a, Parameter>>(
    _: PhantomData<Parameter>,
    _: O,
    cells: &'a [DeviceCell<O::Element>],
) -> Parameter {
    O::fit(cells)
}

/// Just `cells`, in a call that has the span of [`pass`], so that rustc reports one error for both.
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

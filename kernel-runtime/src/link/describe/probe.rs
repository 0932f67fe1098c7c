//! The functions that probes are written with. They tie types to slots, and are never run.

use super::{Call, Slot};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

/// A value of any type.
pub fn any<T>() -> T {
    unreachable!("probes are dead code")
}

/// A value of the slot's type.
pub fn get<T>(_: Slot<T>) -> T {
    any()
}

/// The slot of a twin's parameter.
pub fn slot_of<T>(_: &T) -> Slot<T> {
    PhantomData
}

/// Records a value's type.
pub fn value<T>(_: Slot<T>, value: T) -> T {
    value
}

/// Records the type behind a reference.
pub fn shared<T: ?Sized>(_: Slot<T>, place: &T) -> &T {
    place
}

/// Records the type behind a mutable reference.
pub fn unique<T: ?Sized>(_: Slot<T>, place: &mut T) -> &mut T {
    place
}

/// Stands for `[value; N]`.
pub fn repeat<T, const N: usize>(_: [(); N], _: T) -> [T; N] {
    any()
}

/// Stands for `return`.
pub fn leave<R>(_: Slot<R>, _: R) -> ! {
    any()
}

/// Records which function a twin describes, and gives the real function's result.
///
/// The tuple hides the type that is expected of the call. rustc would require it of the twin,
/// though the result may only coerce to it.
pub fn call<R, D>(_: Slot<D>, _: Call<R, D>) -> (R,) {
    any()
}

/// Records a closure that yields a constant.
pub fn constant<T, F: Fn() -> T>(_: Slot<(T, F)>, _: F) -> T {
    any()
}

/// Records a panic's arguments, and the closure that formats them.
pub fn message<A, F: Fn(A) -> String>(_: Slot<(A, F)>, _: A, _: F) -> ! {
    any()
}

/// An operator `O` on an `L` and an `R`. It describes the impl that rustc would call.
pub struct Operation<O, L: ?Sized, R: ?Sized>(PhantomData<O>, PhantomData<L>, PhantomData<R>);

/// Records the only operand of `operator`. It returns a tuple for the reason that [`call`] does.
pub fn operand<O, T>(_: Slot<Operation<O, T, ()>>, _operator: O, value: T) -> (T,) {
    (value,)
}

/// Records the left operand of `operator`.
pub fn left<O, L, R>(_: Slot<Operation<O, L, R>>, _operator: O, value: L) -> L {
    value
}

/// Records a left operand that `operator` borrows.
pub fn left_place<O, L: ?Sized, R: ?Sized>(
    _: Slot<Operation<O, L, R>>,
    _operator: O,
    place: &L,
) -> &L {
    place
}

/// Records the right operand.
pub fn right<O, L: ?Sized, R>(_: Slot<Operation<O, L, R>>, value: R) -> R {
    value
}

/// Records a right operand that the operator borrows.
pub fn right_place<O, L: ?Sized, R: ?Sized>(_: Slot<Operation<O, L, R>>, place: &R) -> &R {
    place
}

/// The slot of another operator on the same operands.
pub fn same_operands<O, P, L: ?Sized, R: ?Sized>(
    _: Slot<Operation<O, L, R>>,
    _operator: P,
) -> Slot<Operation<P, L, R>> {
    PhantomData
}

/// Unifies a function's generics with its twin's, and gives the real one back. Behind `&mut` those
/// generics stay invariant, so closure arguments keep their parameter types.
pub fn tie<F, Twin: TwinOf<F, Arguments, D>, Arguments, D>(
    _: Slot<(F, D)>,
    real: &mut F,
    _: Twin,
) -> &mut F {
    real
}

/// A twin with the signature of `F`.
#[diagnostic::on_unimplemented(
    message = "this function cannot be called from GPU code",
    label = "not marked `#[gpu_device]`"
)]
pub trait TwinOf<F, Arguments, D> {}

macro_rules! twins_of_arity {
    () => {
        impl<F: FnOnce() -> R, T: FnOnce() -> Call<R, D>, R, D> TwinOf<F, (), D> for T {}
    };
    ($first:ident $($rest:ident)*) => {
        impl<F, T, R, D, $first, $($rest),*> TwinOf<F, ($first, $($rest,)*), D> for T
        where
            F: FnOnce($first, $($rest),*) -> R,
            T: FnOnce($first, $($rest),*) -> Call<R, D>,
        {
        }
        twins_of_arity!($($rest)*);
    };
}
twins_of_arity!(A1 A2 A3 A4 A5 A6 A7 A8);

/// Comes first in method resolution, so that a number's own `sqrt` beats a trait's, as in Rust.
pub struct Receiver<T: ?Sized>(PhantomData<T>);

/// Wraps the receiver of a method that numbers have.
pub fn receiver<T: ?Sized>(_: &T) -> Receiver<T> {
    Receiver(PhantomData)
}

impl<T: ?Sized> Deref for Receiver<T> {
    type Target = T;

    fn deref(&self) -> &T {
        any()
    }
}

impl<T: ?Sized> DerefMut for Receiver<T> {
    fn deref_mut(&mut self) -> &mut T {
        any()
    }
}

/// Has no impl. A probe offers each method that it calls under this bound, so that a missing twin
/// is reported in these words.
#[diagnostic::on_unimplemented(
    message = "this function of `{Self}` cannot be called from GPU code",
    label = "has no GPU version",
    note = "if it is yours, put `#[gpu_device]` on its `impl` block; docs/library.md lists the standard ones that have",
    note = "a GPU has no heap: in place of `Vec`, `String` or `Box`, use an array or a slice parameter"
)]
pub trait MethodOnGpu {}

/// Stands in for the twin of a function that has none.
pub enum UnmarkedFunction {}

/// Has no impl, and words the error for an [`UnmarkedFunction`].
#[diagnostic::on_unimplemented(
    message = "this function cannot be called from GPU code",
    label = "not marked `#[gpu_device]`",
    note = "put `#[gpu_device]` above its definition"
)]
pub trait FunctionOnGpu {}

/// Offers the `on_gpu` that an [`UnmarkedFunction`] lacks.
pub trait MissingTwin {
    /// Never resolves.
    fn on_gpu() {}
}

impl<T: FunctionOnGpu> MissingTwin for T {}

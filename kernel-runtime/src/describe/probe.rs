//! What probes are written with, besides slots. None of it is ever run.

use super::{Call, Slot};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

/// A value of any type.
pub fn any<T>() -> T {
    unreachable!("probes are dead code")
}

/// A slot whose type is yet to be settled.
pub fn slot<T: ?Sized>() -> Slot<T> {
    Slot::NEW
}

/// The slot of a twin's parameter.
pub fn slot_of<T>(_: &T) -> Slot<T> {
    Slot::NEW
}

/// Stands for `[value; N]`.
pub fn repeat<T, const N: usize>(_: [(); N], _: T) -> [T; N] {
    any()
}

/// What `rest @ ..` can bind.
pub trait Rest {
    /// The array that it is or points to. For a slice, any array of its elements serves.
    type Array;
}

impl<T, const N: usize> Rest for [T; N] {
    type Array = Self;
}

impl<T> Rest for [T] {
    type Array = [T; 0];
}

impl<R: ?Sized + Rest> Rest for &R {
    type Array = R::Array;
}

impl<R: ?Sized + Rest> Rest for &mut R {
    type Array = R::Array;
}

/// An operator `O` on an `L` and an `R`. It describes the impl that rustc would call.
pub struct Operation<O, L: ?Sized, R: ?Sized>(PhantomData<O>, PhantomData<L>, PhantomData<R>);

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
        impl<F, T, R, D, Taken, $first, $($rest),*> TwinOf<F, ($first, $($rest,)*), D> for T
        where
            F: FnOnce($first, $($rest),*) -> R,
            T: FnOnce($first, $($rest),*) -> Call<R, D, Taken>,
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

/// Has no impl, and words the error for a method of a number whose type is yet to be inferred.
#[diagnostic::on_unimplemented(
    message = "GPU code needs this number's type to call the method",
    label = "Rust would pass over the number's own method here",
    note = "write the type, as in `2.0_f32` or `let x: u32`"
)]
pub trait TypeIsKnown {}

/// Gives the function that was written, which must be the number's own.
pub fn of_a_number<'a, F, Own: SameFunction<F>>(written: &'a mut F, _: &mut Own) -> &'a mut F {
    written
}

/// Only the type itself.
#[diagnostic::on_unimplemented(
    message = "GPU code takes this for a function of the number type",
    label = "Rust finds it in a module of the same name",
    note = "rename the module, or write `self::` before it"
)]
pub trait SameFunction<Written> {}

#[diagnostic::do_not_recommend]
impl<F> SameFunction<F> for F {}

/// Has no impl. A probe offers each method that it calls under this bound, so that a missing twin
/// is reported in these words.
#[diagnostic::on_unimplemented(
    message = "this function of `{Self}` cannot be called from GPU code",
    label = "has no GPU version",
    note = "if it is yours, put `#[gpu_device]` on its `impl` block, or above its `#[derive]`; the manual lists the standard ones that have one",
    note = "a name that ends in `_on_gpu` is that version, which the attribute writes",
    note = "a GPU has no heap: in place of `Vec`, `String` or `Box`, use an array or a slice parameter"
)]
pub trait MethodOnGpu {}

/// Stands in for the twin type of a function that has none.
pub enum UnmarkedFunction {}

/// Has no impl, and words the error for an [`UnmarkedFunction`].
#[diagnostic::on_unimplemented(
    message = "this function cannot be called from GPU code",
    label = "not marked `#[gpu_device]`",
    note = "put `#[gpu_device]` above its definition"
)]
pub trait MarkedGpuDevice {}

impl UnmarkedFunction
where
    for<'any> Self: MarkedGpuDevice,
{
    /// Never resolves. Unless it is inline, rustc exports it from a `dylib` without defining it.
    #[inline]
    pub fn on_gpu() {}
}

/// The type of a literal. Nothing that is asked of `Settled` can steer it, since each has an impl.
pub trait Number {
    /// Just `Self`, once rustc knows it.
    type Settled;
}

macro_rules! numbers {
    ($($type:ty)*) => {$(impl Number for $type { type Settled = Self; })*};
}
numbers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64);

/// Only the type itself. `Self` is what rustc gives a literal, and `Probed` what the probe does.
#[diagnostic::on_unimplemented(
    message = "rustc gives this number the type `{Self}`, but only the impls for `{Probed}` are marked",
    label = "this chooses between impls",
    note = "put `#[gpu_device]` above the impl for `{Self}`, or write `{Probed}` after the number"
)]
pub trait SameNumber<Probed> {}

#[diagnostic::do_not_recommend]
impl<T> SameNumber<T> for T {}

/// Likewise for a `const` block.
#[diagnostic::on_unimplemented(
    message = "rustc gives this constant the type `{Self}`, but only the impls for `{Probed}` are marked",
    label = "this chooses between impls",
    note = "put `#[gpu_device]` above the impl for `{Self}`, or give the numbers in it a suffix"
)]
pub trait SameConstant<Probed> {}

#[diagnostic::do_not_recommend]
impl<T> SameConstant<T> for T {}

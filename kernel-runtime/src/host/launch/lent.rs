//! Structs and views as the host holds them, with buffers where a kernel sees slices.

use crate::backend::{Arguments, CpuArguments};
use crate::describe::DeviceType;
use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;

/// The argument for a parameter `S` that holds slices. It borrows a buffer for each of them.
///
/// `launch!` makes one of a struct literal among its arguments, [`lend!`](crate::lend) makes one
/// beforehand, and [`view`](crate::DeviceSlice::view) makes one for a view. It is `Copy` unless
/// it holds an output. Write it as `Lent<Mesh<'a>>`, and leave the second parameter out.
// With its fields as a parameter, and not a projection, its lifetime can shrink.
pub struct Lent<S, Fields = <S as Lendable>::Fields> {
    pub(crate) fields: Fields,
    parameter: PhantomData<fn() -> S>,
}

impl<S, Fields> Lent<S, Fields> {
    #[inline(always)]
    pub(crate) fn new(fields: Fields) -> Self {
        Self { fields, parameter: PhantomData }
    }
}

impl<S, Fields: Copy> Copy for Lent<S, Fields> {}

impl<S, Fields: Copy> Clone for Lent<S, Fields> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S, Fields> fmt::Debug for Lent<S, Fields> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Lent<{}>", type_name::<S>())
    }
}

/// A struct that a launch can fill from buffers. Each method does for all its fields what the
/// method of `KernelParameter` does for one.
///
/// # Safety
/// It sends and skips the pieces of its fields, in order.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be filled from buffers",
    label = "not a struct of slices",
    note = "it needs `#[gpu_device]` and one lifetime, and fields that are values, `&[T]`, \
            `&[DeviceCell<T>]` in place of `&mut [T]`, views, such structs, or `Option`s of these"
)]
#[allow(missing_docs)]
pub unsafe trait Lendable: DeviceType + Sized {
    /// What the host holds for its fields.
    type Fields;
    /// Whether any of them is an output.
    const IS_MUTABLE: bool;

    fn send_fields<'h>(fields: &'h Self::Fields, to: &mut Arguments<'h>);
    fn skip_fields(to: &mut Arguments<'_>);
    fn duplicate_fields(&self) -> Self;
}

/// The part of [`Lendable`] that names the struct's lifetime.
///
/// # Safety
/// It takes the pieces that [`Lendable`] sends.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be filled from buffers",
    label = "not a struct of slices",
    note = "it needs `#[gpu_device]`, and the elements of its slices must be `Element`s"
)]
#[allow(missing_docs)]
pub unsafe trait Receive<'a>: Lendable {
    fn receive_fields(from: &mut CpuArguments<'a>) -> Self;
}

/// Tells whether a parameter is a struct of slices, which an elided lifetime hides from a macro.
pub struct Ask<T>(PhantomData<T>);

impl<T: Lendable> Ask<T> {
    /// Where this does not apply, rustc falls back on [`NotLendable`].
    pub const IS_LENDABLE: bool = true;
}

/// The answer for every other type.
pub trait NotLendable {
    /// No.
    const IS_LENDABLE: bool = false;
}

impl<T> NotLendable for Ask<T> {}

/// What `launch!` passes for a `T`, given [`Ask`]'s answer.
pub type Host<T, const IS_LENDABLE: bool> = <Ask<T> as Answer<IS_LENDABLE>>::Host;

/// Computes [`Host`].
pub trait Answer<const IS_LENDABLE: bool> {
    /// `T` or `Lent<T>`.
    type Host;
}

impl<T> Answer<false> for Ask<T> {
    type Host = T;
}

impl<T: Lendable> Answer<true> for Ask<T> {
    type Host = Lent<T>;
}

/// The `T` of `fn(&'a ()) -> T`, in which any elided lifetime has become `'a`.
pub type Named<F> = <F as Signature>::Output;

/// Computes [`Named`].
pub trait Signature {
    /// The function's result.
    type Output;
}

impl<A, T> Signature for fn(A) -> T {
    type Output = T;
}

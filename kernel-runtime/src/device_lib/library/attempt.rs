//! The `?` operator.

use super::operators::Try;
use crate::describe::Slot;
use crate::describe::probe::{Operation, any};
use kernel_macros::gpu_library;

/// What `?` takes in a function that returns `R`.
#[diagnostic::on_unimplemented(
    message = "`?` cannot be applied to `{Self}` in a function that returns `{R}`"
)]
pub trait Attempt<R> {
    /// What it gives if all is well.
    type Output;
}

impl<T, U> Attempt<Option<U>> for Option<T> {
    type Output = T;
}

impl<T, E, U, F: From<E>> Attempt<Result<U, F>> for Result<T, E> {
    type Output = T;
}

/// Stands for `?` in a probe.
pub fn attempt<T: Attempt<R>, R>(
    _: Slot<Operation<Try, T, R>>,
    _result: Slot<R>,
    _: T,
) -> T::Output {
    any()
}

#[gpu_library]
pub trait AttemptTwin<R>: Attempt<R> + Sized {
    /// The value to go on with, or the one to return.
    fn branch(self) -> Result<Self::Output, R>;
}

#[gpu_library]
impl<T, U> AttemptTwin<Option<U>> for Option<T> {
    fn branch(self) -> Result<T, Option<U>> {
        match self {
            Some(value) => Ok(value),
            None => Err(None),
        }
    }
}

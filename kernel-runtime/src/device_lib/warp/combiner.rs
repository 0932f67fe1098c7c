//! How one thread on the CPU combines values for the others.

use crate::executor::collective::{Published, on_behalf_of};

pub(in crate::device_lib) trait Combiner<T> {
    /// Makes the call that `thread` makes on a GPU.
    fn combine(&self, thread: usize, first: T, second: T) -> T;

    /// Whether it matters that each thread makes its call, where several have the same operands.
    fn is_personal(&self) -> bool;
}

/// One of the library's operations.
pub(in crate::device_lib) struct Builtin<F>(pub F);

impl<T, F: Fn(T, T) -> T> Combiner<T> for Builtin<F> {
    #[inline]
    fn combine(&self, _: usize, first: T, second: T) -> T {
        self.0(first, second)
    }

    #[inline]
    fn is_personal(&self) -> bool {
        false
    }
}

/// A user's closure, which may panic, and may have captured something of its own thread's.
impl<T, F: Fn(T, T) -> T> Combiner<T> for Published<'_, F> {
    #[inline]
    fn combine(&self, thread: usize, first: T, second: T) -> T {
        on_behalf_of(thread, || self.with_that_of(thread, |combine| combine(first, second)))
    }

    #[inline]
    fn is_personal(&self) -> bool {
        self.is_one_of_many()
    }
}

//! Before edition 2021, `array.into_iter()` passes over the array's own method and borrows it.

use super::probe::any;
use std::marker::PhantomData;
use std::ops::Deref;

/// A receiver of type `T`, in an edition where `[].into_iter()` gives an `I`.
pub struct IntoIterReceiver<I, T: ?Sized>(PhantomData<I>, AsWritten<T>);

/// Wraps the receiver of `into_iter`.
pub fn into_iter_receiver<I, T: ?Sized>(_: I, _: &T) -> IntoIterReceiver<I, T> {
    IntoIterReceiver(PhantomData, AsWritten(PhantomData))
}

impl<T, const N: usize> IntoIterReceiver<std::slice::Iter<'_, ()>, [T; N]> {
    /// The place that the method's lookup starts from.
    pub fn place<'a>(&self) -> &'a &'a [T; N] {
        any()
    }
}

/// Any other receiver.
pub struct AsWritten<T: ?Sized>(PhantomData<T>);

impl<T: ?Sized> AsWritten<T> {
    /// The receiver itself.
    pub fn place<'a>(&self) -> &'a T {
        any()
    }
}

impl<I, T: ?Sized> Deref for IntoIterReceiver<I, T> {
    type Target = AsWritten<T>;

    fn deref(&self) -> &AsWritten<T> {
        &self.1
    }
}

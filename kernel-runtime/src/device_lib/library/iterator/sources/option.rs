//! The iterators that hold one value at most.

use super::numbered::{Numbered, cursor, numbered};
use super::slice::references;
use crate::device_lib::library::iterator::SizeHint;
use crate::device_lib::library::iterator::promise::TRUSTED;
use crate::device_lib::library::model::{model, model_mut, models};
use kernel_macros::gpu_library;
use std::iter::{Empty, Once, OnceWith, RepeatN};
use std::{option, result};

numbered! {
    TRUSTED;
    ['a, T] option::Iter<'a, T>: Option<&'a T>, |held, _number| present(held);
    ['a, T] option::IterMut<'a, T>: Option<&'a mut T>, |held, _number| present(held);
    [T] option::IntoIter<T>: Option<T>, |held, _number| present(held);
    ['a, T] result::Iter<'a, T>: Option<&'a T>, |held, _number| present(held);
    ['a, T] result::IterMut<'a, T>: Option<&'a mut T>, |held, _number| present(held);
    [T] result::IntoIter<T>: Option<T>, |held, _number| present(held);
    [T] Empty<T>: Option<T>, |held, _number| present(held);
    [T] Once<T>: T, |value, _number| *value;
    [T: Clone] RepeatN<T>: T, |value, _number| T::clone(value);
}

/// The value of an option whose iterator has an item.
#[gpu_library]
fn present<T>(held: &Option<T>) -> T {
    // SAFETY: the iterator of an empty option has no number to ask for.
    unsafe { (*held).unwrap_unchecked() }
}

/// The iterator over an option's value.
#[gpu_library]
pub fn at_most_one<T, I: Numbered<Source = Option<T>>>(held: Option<T>) -> I {
    let len = matches!(held, Some(_)) as usize;
    cursor(held, len)
}

#[gpu_library(OptionIteratorTwins)]
impl<T> Option<T> {
    fn iter(&self) -> option::Iter<'_, T> {
        at_most_one(self.as_ref())
    }

    fn iter_mut(&mut self) -> option::IterMut<'_, T> {
        at_most_one(self.as_mut())
    }
}

#[gpu_library(ResultIteratorTwins)]
impl<T, E> Result<T, E> {
    fn iter(&self) -> result::Iter<'_, T> {
        at_most_one(self.as_ref().ok())
    }

    fn iter_mut(&mut self) -> result::IterMut<'_, T> {
        at_most_one(self.as_mut().ok())
    }
}

references! {
    ['a, T] &'a Option<T> => iter, (0, Some(1));
    ['a, T] &'a mut Option<T> => iter_mut, (0, Some(1));
    ['a, T, E] &'a Result<T, E> => iter, (0, Some(1));
    ['a, T, E] &'a mut Result<T, E> => iter_mut, (0, Some(1));
}

#[gpu_library]
impl<T> IntoIterator for Option<T> {
    const ON_GPU_SIZE_HINT: SizeHint = (0, Some(1));

    fn into_iter(self) -> option::IntoIter<T> {
        at_most_one(self)
    }
}

#[gpu_library]
impl<T, E> IntoIterator for Result<T, E> {
    const ON_GPU_SIZE_HINT: SizeHint = (0, Some(1));

    fn into_iter(self) -> result::IntoIter<T> {
        at_most_one(self.ok())
    }
}

// Not numbered, since skipping its item must still call the closure.
models! { [F] OnceWith<F> => Option<F>; }

#[gpu_library]
impl<T, F: FnOnce() -> T> Iterator for OnceWith<F> {
    const ON_GPU_PROMISES: u8 = TRUSTED;

    fn next(&mut self) -> Option<T> {
        Some((model_mut(self).take()?)())
    }

    fn size_hint(&self) -> SizeHint {
        let len = model(self).is_some() as usize;
        (len, Some(len))
    }
}

#[gpu_library]
impl<T, F: FnOnce() -> T> DoubleEndedIterator for OnceWith<F> {
    fn next_back(&mut self) -> Option<T> {
        self.next()
    }
}

#[gpu_library]
impl<T, F: FnOnce() -> T> ExactSizeIterator for OnceWith<F> {}

//! `fuse`.

use super::{hint_of, take_or_clear};
use crate::language::library::iterator::SizeHint;
use crate::language::library::iterator::promise::PURE;
use crate::language::library::model::{into_model, model, model_mut, models};
use kernel_macros::gpu_library;
use std::iter::Fuse;

models! { [I] Fuse<I> => Option<I>; }

#[gpu_library]
impl<I: Iterator> Iterator for Fuse<I> {
    const ON_GPU_PROMISES: u8 = I::ON_GPU_PROMISES & !PURE;

    fn next(&mut self) -> Option<I::Item> {
        take_or_clear(model_mut(self), |inner| inner.next())
    }

    fn size_hint(&self) -> SizeHint {
        hint_of(model(self))
    }

    fn nth(&mut self, n: usize) -> Option<I::Item> {
        take_or_clear(model_mut(self), |inner| inner.nth(n))
    }

    fn count(self) -> usize {
        if let Some(inner) = into_model(self) { inner.count() } else { 0 }
    }

    fn last(self) -> Option<I::Item> {
        into_model(self)?.last()
    }

    fn fold<A, G: FnMut(A, I::Item) -> A>(self, total: A, g: G) -> A {
        if let Some(inner) = into_model(self) { inner.fold(total, g) } else { total }
    }
}

#[gpu_library]
impl<I: DoubleEndedIterator> DoubleEndedIterator for Fuse<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        take_or_clear(model_mut(self), |inner| inner.next_back())
    }

    fn nth_back(&mut self, n: usize) -> Option<I::Item> {
        take_or_clear(model_mut(self), |inner| inner.nth_back(n))
    }
}

#[gpu_library]
impl<I: ExactSizeIterator> ExactSizeIterator for Fuse<I> {
    fn len(&self) -> usize {
        if let Some(inner) = model(self) { inner.len() } else { 0 }
    }
}

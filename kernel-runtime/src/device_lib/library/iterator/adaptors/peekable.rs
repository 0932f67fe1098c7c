//! `peekable`.

use super::{With, added};
use crate::device_lib::library::iterator::SizeHint;
use crate::device_lib::library::iterator::promise::TRUSTED;
use crate::device_lib::library::model::{into_model, model, model_mut, models};
use kernel_macros::gpu_library;
use std::iter::Peekable;

// The state is what `next` has already returned, if it has been called ahead.
models! { [I: Iterator] Peekable<I> => With<I, Option<Option<I::Item>>>; }

#[gpu_library]
impl<I: Iterator> Iterator for Peekable<I> {
    const ON_GPU_NTH_0_IS_NEXT: bool = I::ON_GPU_NTH_0_IS_NEXT;
    const ON_GPU_PROMISES: u8 = I::ON_GPU_PROMISES & TRUSTED;

    fn next(&mut self) -> Option<I::Item> {
        let With { inner, state: peeked } = model_mut(self);
        if let Some(item) = peeked.take() { item } else { inner.next() }
    }

    fn size_hint(&self) -> SizeHint {
        let With { inner, state: peeked } = model(self);
        match peeked {
            Some(None) => (0, Some(0)),
            Some(Some(_)) => added((1, Some(1)), inner.size_hint()),
            None => inner.size_hint(),
        }
    }

    fn nth(&mut self, n: usize) -> Option<I::Item> {
        let With { inner, state: peeked } = model_mut(self);
        let skipped = match peeked.take() {
            Some(Some(_)) if n > 0 => n - 1,
            Some(item) => return item,
            None => n,
        };
        inner.nth(skipped)
    }

    fn count(self) -> usize {
        let With { inner, state: peeked } = into_model(self);
        if let Some(None) = peeked { 0 } else { matches!(peeked, Some(_)) as usize + inner.count() }
    }

    fn fold<A, G: FnMut(A, I::Item) -> A>(self, mut total: A, mut g: G) -> A {
        let With { inner, state: peeked } = into_model(self);
        match peeked {
            Some(None) => return total,
            Some(Some(item)) => total = g(total, item),
            None => {}
        }
        inner.fold(total, g)
    }

    fn last(self) -> Option<I::Item> {
        let With { inner, state: peeked } = into_model(self);
        match peeked {
            Some(None) => None,
            Some(item) => inner.last().or(item),
            None => inner.last(),
        }
    }
}

#[gpu_library]
impl<I: DoubleEndedIterator> DoubleEndedIterator for Peekable<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        let With { inner, state: peeked } = model_mut(self);
        if let Some(None) = peeked {
            return None;
        }
        match (inner.next_back(), peeked) {
            (None, Some(first)) => first.take(),
            (item, _) => item,
        }
    }

    fn rfold<A, G: FnMut(A, I::Item) -> A>(self, mut total: A, mut g: G) -> A {
        let With { inner, state: peeked } = into_model(self);
        if let Some(None) = peeked {
            return total;
        }
        total = inner.rfold(total, &mut g);
        if let Some(Some(first)) = peeked { g(total, first) } else { total }
    }
}

#[gpu_library]
impl<I: ExactSizeIterator> ExactSizeIterator for Peekable<I> {}

#[gpu_library(PeekableTwins)]
impl<I: Iterator> Peekable<I> {
    fn peek(&mut self) -> Option<&I::Item> {
        Some(&*self.peek_mut()?)
    }

    fn peek_mut(&mut self) -> Option<&mut I::Item> {
        let With { inner, state: peeked } = model_mut(self);
        peeked.get_or_insert_with(|| inner.next()).as_mut()
    }

    fn next_if(&mut self, accepts: impl FnOnce(&I::Item) -> bool) -> Option<I::Item> {
        if accepts(self.peek()?) { self.next() } else { None }
    }

    fn next_if_eq<T: ?Sized>(&mut self, expected: &T) -> Option<I::Item>
    where
        I::Item: PartialEq<T>,
    {
        if *self.peek()? == *expected { self.next() } else { None }
    }

    fn next_if_map<R>(&mut self, f: impl FnOnce(I::Item) -> Result<R, I::Item>) -> Option<R> {
        self.peek()?;
        match f(self.next()?) {
            Ok(result) => Some(result),
            Err(item) => {
                model_mut(self).state = Some(Some(item));
                None
            }
        }
    }

    fn next_if_map_mut<R>(&mut self, f: impl FnOnce(&mut I::Item) -> Option<R>) -> Option<R> {
        let result = f(self.peek_mut()?)?;
        self.next();
        Some(result)
    }
}

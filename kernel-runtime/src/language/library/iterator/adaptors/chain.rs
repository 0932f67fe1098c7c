//! `chain`.

use super::{added, hint_of, take_or_clear};
use crate::language::library::iterator::SizeHint;
use crate::language::library::iterator::promise::TRUSTED;
use crate::language::library::model::{into_model, model, model_mut, models};
use kernel_macros::gpu_library;
use std::iter::Chain;

/// The model of `Chain`.
#[gpu_library]
pub struct Chained<A, B> {
    pub first: Option<A>,
    pub second: Option<B>,
}

models! { [A, B] Chain<A, B> => Chained<A, B>; }

#[gpu_library]
impl<A: Iterator, B: Iterator<Item = A::Item>> Iterator for Chain<A, B> {
    const ON_GPU_PROMISES: u8 = A::ON_GPU_PROMISES & B::ON_GPU_PROMISES & TRUSTED;

    fn next(&mut self) -> Option<A::Item> {
        let Chained { first, second } = model_mut(self);
        match (take_or_clear(first, |first| first.next()), second) {
            (None, Some(second)) => second.next(),
            (item, _) => item,
        }
    }

    fn size_hint(&self) -> SizeHint {
        let Chained { first, second } = model(self);
        added(hint_of(first), hint_of(second))
    }

    fn nth(&mut self, mut n: usize) -> Option<A::Item> {
        let Chained { first, second } = model_mut(self);
        if let Some(first) = first {
            if A::ON_GPU_IS_PURE {
                let len = first.size_hint().0;
                if n < len {
                    return first.nth(n);
                }
                n -= len;
            } else {
                for item in first {
                    if n == 0 {
                        return Some(item);
                    }
                    n -= 1;
                }
            }
        }
        *first = None;
        if let Some(second) = second { second.nth(n) } else { None }
    }

    fn count(self) -> usize {
        let Chained { first, second } = into_model(self);
        let first = if let Some(first) = first { first.count() } else { 0 };
        first + if let Some(second) = second { second.count() } else { 0 }
    }

    fn last(self) -> Option<A::Item> {
        let Chained { first, second } = into_model(self);
        let earlier = if let Some(first) = first { first.last() } else { None };
        let later = if let Some(second) = second { second.last() } else { None };
        if let Some(_) = later { later } else { earlier }
    }

    fn fold<T, G: FnMut(T, A::Item) -> T>(self, mut total: T, mut g: G) -> T {
        let Chained { first, second } = into_model(self);
        if let Some(first) = first {
            total = first.fold(total, &mut g);
        }
        if let Some(second) = second { second.fold(total, g) } else { total }
    }
}

#[gpu_library]
impl<A: DoubleEndedIterator, B: DoubleEndedIterator<Item = A::Item>> DoubleEndedIterator
    for Chain<A, B>
{
    fn next_back(&mut self) -> Option<A::Item> {
        let Chained { first, second } = model_mut(self);
        match (take_or_clear(second, |second| second.next_back()), first) {
            (None, Some(first)) => first.next_back(),
            (item, _) => item,
        }
    }
}

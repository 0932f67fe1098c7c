//! `chain`.

use super::{Fused, added};
use crate::device_lib::library::iterator::SizeHint;
use crate::device_lib::library::iterator::promise::TRUSTED;
use crate::device_lib::library::model::{into_model, model, model_mut, models};
use kernel_macros::gpu_library;
use std::iter::{Chain, Fuse};

/// The model of `Chain`. Each side ends for good only when it is the first to be asked.
#[gpu_library]
pub struct Chained<A, B> {
    pub first: Fuse<A>,
    pub second: Fuse<B>,
}

models! { [A, B] Chain<A, B> => Chained<A, B>; }

#[gpu_library]
impl<A: Iterator, B: Iterator<Item = A::Item>> Iterator for Chain<A, B> {
    const ON_GPU_NTH_0_IS_NEXT: bool = false;
    const ON_GPU_PROMISES: u8 = A::ON_GPU_PROMISES & B::ON_GPU_PROMISES & TRUSTED;

    fn next(&mut self) -> Option<A::Item> {
        let Chained { first, second } = model_mut(self);
        match (first.next(), model_mut(second)) {
            (None, Fused { inner, is_over: false }) => inner.next(),
            (item, _) => item,
        }
    }

    fn size_hint(&self) -> SizeHint {
        let Chained { first, second } = model(self);
        added(first.size_hint(), second.size_hint())
    }

    fn nth(&mut self, mut n: usize) -> Option<A::Item> {
        let Chained { first, second } = model_mut(self);
        if let Fused { inner: first, is_over: false } = model_mut(first) {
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
        model_mut(first).is_over = true;
        if model(second).is_over { None } else { model_mut(second).inner.nth(n) }
    }

    fn count(self) -> usize {
        let Chained { first, second } = into_model(self);
        first.count() + second.count()
    }

    fn last(self) -> Option<A::Item> {
        let Chained { first, second } = into_model(self);
        let (earlier, later) = (first.last(), second.last());
        if let Some(_) = later { later } else { earlier }
    }

    fn fold<T, G: FnMut(T, A::Item) -> T>(self, mut total: T, mut g: G) -> T {
        let Chained { first, second } = into_model(self);
        total = first.fold(total, &mut g);
        second.fold(total, g)
    }

    fn find<P: FnMut(&A::Item) -> bool>(&mut self, mut predicate: P) -> Option<A::Item> {
        let Chained { first, second } = model_mut(self);
        match (first.find(&mut predicate), model_mut(second)) {
            (None, Fused { inner, is_over: false }) => inner.find(predicate),
            (item, _) => item,
        }
    }
}

#[gpu_library]
impl<A: DoubleEndedIterator, B: DoubleEndedIterator<Item = A::Item>> DoubleEndedIterator
    for Chain<A, B>
{
    fn next_back(&mut self) -> Option<A::Item> {
        let Chained { first, second } = model_mut(self);
        match (second.next_back(), model_mut(first)) {
            (None, Fused { inner, is_over: false }) => inner.next_back(),
            (item, _) => item,
        }
    }

    fn nth_back(&mut self, mut n: usize) -> Option<A::Item> {
        let Chained { first, second } = model_mut(self);
        for item in second.rev() {
            if n == 0 {
                return Some(item);
            }
            n -= 1;
        }
        if model(first).is_over { None } else { model_mut(first).inner.nth_back(n) }
    }

    fn rfind<P: FnMut(&A::Item) -> bool>(&mut self, mut predicate: P) -> Option<A::Item> {
        let Chained { first, second } = model_mut(self);
        match (second.rfind(&mut predicate), model_mut(first)) {
            (None, Fused { inner, is_over: false }) => inner.rfind(predicate),
            (item, _) => item,
        }
    }

    fn rfold<T, G: FnMut(T, A::Item) -> T>(self, mut total: T, mut g: G) -> T {
        let Chained { first, second } = into_model(self);
        total = second.rfold(total, &mut g);
        first.rfold(total, g)
    }
}

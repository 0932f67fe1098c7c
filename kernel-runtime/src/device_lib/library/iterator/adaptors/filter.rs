//! `filter` and `filter_map`.

use super::With;
use crate::device_lib::library::iterator::SizeHint;
use crate::device_lib::library::model::{into_model, model, model_mut, models};
use kernel_macros::gpu_library;
use std::iter::{Filter, FilterMap};

models! {
    [I, P] Filter<I, P> => With<I, P>;
    [I, F] FilterMap<I, F> => With<I, F>;
}

#[gpu_library]
impl<I: Iterator, P: FnMut(&I::Item) -> bool> Iterator for Filter<I, P> {
    const ON_GPU_NTH_0_IS_NEXT: bool = true;

    fn next(&mut self) -> Option<I::Item> {
        let With { inner, state: predicate } = model_mut(self);
        inner.find(predicate)
    }

    fn size_hint(&self) -> SizeHint {
        (0, model(self).inner.size_hint().1)
    }

    fn fold<A, G: FnMut(A, I::Item) -> A>(self, total: A, mut g: G) -> A {
        let With { inner, state: mut predicate } = into_model(self);
        inner.fold(total, move |total, item| if predicate(&item) { g(total, item) } else { total })
    }
}

#[gpu_library]
impl<I: DoubleEndedIterator, P: FnMut(&I::Item) -> bool> DoubleEndedIterator for Filter<I, P> {
    fn next_back(&mut self) -> Option<I::Item> {
        let With { inner, state: predicate } = model_mut(self);
        inner.rfind(predicate)
    }

    fn rfold<A, G: FnMut(A, I::Item) -> A>(self, total: A, g: G) -> A {
        let With { inner, state: predicate } = into_model(self);
        inner.rev().filter(predicate).fold(total, g)
    }
}

#[gpu_library]
impl<B, I: Iterator, F: FnMut(I::Item) -> Option<B>> Iterator for FilterMap<I, F> {
    const ON_GPU_NTH_0_IS_NEXT: bool = true;

    fn next(&mut self) -> Option<B> {
        let With { inner, state: f } = model_mut(self);
        inner.find_map(f)
    }

    fn size_hint(&self) -> SizeHint {
        (0, model(self).inner.size_hint().1)
    }

    fn fold<A, G: FnMut(A, B) -> A>(self, total: A, mut g: G) -> A {
        let With { inner, state: mut f } = into_model(self);
        inner.fold(total, move |total, item| match f(item) {
            Some(item) => g(total, item),
            None => total,
        })
    }
}

#[gpu_library]
impl<B, I: DoubleEndedIterator, F: FnMut(I::Item) -> Option<B>> DoubleEndedIterator
    for FilterMap<I, F>
{
    fn next_back(&mut self) -> Option<B> {
        let With { inner, state: f } = model_mut(self);
        inner.rev().find_map(f)
    }

    fn rfold<A, G: FnMut(A, B) -> A>(self, total: A, g: G) -> A {
        let With { inner, state: f } = into_model(self);
        inner.rev().filter_map(f).fold(total, g)
    }
}

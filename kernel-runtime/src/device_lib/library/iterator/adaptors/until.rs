//! `take_while`, `skip_while`, `map_while` and `scan`, in which a closure marks the turning point.

use super::With;
use crate::device_lib::library::iterator::SizeHint;
use crate::device_lib::library::model::{into_model, model, model_mut, models};
use kernel_macros::gpu_library;
use std::iter::{MapWhile, Scan, SkipWhile, TakeWhile};

/// The model of `TakeWhile` and `SkipWhile`.
#[gpu_library]
pub struct While<I, P> {
    pub inner: I,
    pub predicate: P,
    pub has_failed: bool,
}

models! {
    [I, P] TakeWhile<I, P> => While<I, P>;
    [I, P] SkipWhile<I, P> => While<I, P>;
    [I, P] MapWhile<I, P> => With<I, P>;
    [I, S, F] Scan<I, S, F> => With<I, (S, F)>;
}

#[gpu_library]
impl<I: Iterator, P: FnMut(&I::Item) -> bool> Iterator for TakeWhile<I, P> {
    const ON_GPU_NTH_0_IS_NEXT: bool = true;

    fn next(&mut self) -> Option<I::Item> {
        let While { inner, predicate, has_failed } = model_mut(self);
        if *has_failed {
            return None;
        }
        let item = inner.next()?;
        *has_failed = !predicate(&item);
        if *has_failed { None } else { Some(item) }
    }

    fn size_hint(&self) -> SizeHint {
        let this = model(self);
        (0, if this.has_failed { Some(0) } else { this.inner.size_hint().1 })
    }
}

#[gpu_library]
impl<I: Iterator, P: FnMut(&I::Item) -> bool> Iterator for SkipWhile<I, P> {
    const ON_GPU_NTH_0_IS_NEXT: bool = true;

    fn next(&mut self) -> Option<I::Item> {
        let While { inner, predicate, has_failed } = model_mut(self);
        inner.find(move |item| {
            *has_failed = *has_failed || !predicate(item);
            *has_failed
        })
    }

    fn size_hint(&self) -> SizeHint {
        (0, model(self).inner.size_hint().1)
    }

    fn fold<A, G: FnMut(A, I::Item) -> A>(mut self, mut total: A, mut g: G) -> A {
        if !model(&self).has_failed {
            let Some(first) = self.next() else { return total };
            total = g(total, first);
        }
        into_model(self).inner.fold(total, g)
    }
}

#[gpu_library]
impl<B, I: Iterator, P: FnMut(I::Item) -> Option<B>> Iterator for MapWhile<I, P> {
    const ON_GPU_NTH_0_IS_NEXT: bool = true;

    fn next(&mut self) -> Option<B> {
        let With { inner, state: predicate } = model_mut(self);
        predicate(inner.next()?)
    }

    fn size_hint(&self) -> SizeHint {
        (0, model(self).inner.size_hint().1)
    }
}

#[gpu_library]
impl<B, I: Iterator, S, F: FnMut(&mut S, I::Item) -> Option<B>> Iterator for Scan<I, S, F> {
    const ON_GPU_NTH_0_IS_NEXT: bool = true;

    fn next(&mut self) -> Option<B> {
        let With { inner, state: (state, f) } = model_mut(self);
        f(state, inner.next()?)
    }

    fn size_hint(&self) -> SizeHint {
        (0, model(self).inner.size_hint().1)
    }
}

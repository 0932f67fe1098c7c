//! `fuse`.

use crate::device_lib::library::iterator::SizeHint;
use crate::device_lib::library::iterator::promise::PURE;
use crate::device_lib::library::model::{into_model, model, model_mut, models};
use kernel_macros::gpu_library;
use std::iter::Fuse;

/// The model of `Fuse`. To clear an `Option` would write each field of each adaptor inside it.
#[gpu_library]
pub struct Fused<I> {
    pub inner: I,
    pub is_over: bool,
}

models! { [I] Fuse<I> => Fused<I>; }

/// Takes an item, unless an earlier step has found none.
#[gpu_library]
fn take_or_end<I, T>(fused: &mut Fused<I>, step: impl FnOnce(&mut I) -> Option<T>) -> Option<T> {
    if fused.is_over {
        return None;
    }
    let item = step(&mut fused.inner);
    fused.is_over = matches!(item, None);
    item
}

#[gpu_library]
impl<I: Iterator> Iterator for Fuse<I> {
    const ON_GPU_NTH_0_IS_NEXT: bool = I::ON_GPU_NTH_0_IS_NEXT;
    const ON_GPU_PROMISES: u8 = I::ON_GPU_PROMISES & !PURE;

    fn next_unless_spent(&mut self) -> Option<I::Item> {
        take_or_end(model_mut(self), |inner| inner.next())
    }

    fn size_hint(&self) -> SizeHint {
        if model(self).is_over { (0, Some(0)) } else { model(self).inner.size_hint() }
    }

    fn nth(&mut self, n: usize) -> Option<I::Item> {
        take_or_end(model_mut(self), |inner| inner.nth(n))
    }

    fn count(self) -> usize {
        if model(&self).is_over { 0 } else { into_model(self).inner.count() }
    }

    fn last(self) -> Option<I::Item> {
        if model(&self).is_over { None } else { into_model(self).inner.last() }
    }

    fn fold<A, G: FnMut(A, I::Item) -> A>(self, total: A, g: G) -> A {
        if model(&self).is_over { total } else { into_model(self).inner.fold(total, g) }
    }

    fn find<P: FnMut(&I::Item) -> bool>(&mut self, predicate: P) -> Option<I::Item> {
        take_or_end(model_mut(self), |inner| inner.find(predicate))
    }
}

#[gpu_library]
impl<I: DoubleEndedIterator> DoubleEndedIterator for Fuse<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        take_or_end(model_mut(self), |inner| inner.next_back())
    }

    fn nth_back(&mut self, n: usize) -> Option<I::Item> {
        take_or_end(model_mut(self), |inner| inner.nth_back(n))
    }

    fn rfind<P: FnMut(&I::Item) -> bool>(&mut self, predicate: P) -> Option<I::Item> {
        take_or_end(model_mut(self), |inner| inner.rfind(predicate))
    }

    fn rfold<A, G: FnMut(A, I::Item) -> A>(self, total: A, g: G) -> A {
        if model(&self).is_over { total } else { into_model(self).inner.rfold(total, g) }
    }
}

#[gpu_library]
impl<I: ExactSizeIterator> ExactSizeIterator for Fuse<I> {
    fn len(&self) -> usize {
        if model(self).is_over { 0 } else { model(self).inner.len() }
    }
}

//! `rev`.

use super::{With, same_length};
use crate::device_lib::library::iterator::SizeHint;
use crate::device_lib::library::iterator::promise::COUNTED;
use crate::device_lib::library::model::{into_model, model, model_mut, models};
use kernel_macros::gpu_library;
use std::iter::Rev;

models! { [I] Rev<I> => With<I, ()>; }

#[gpu_library]
impl<I: DoubleEndedIterator> Iterator for Rev<I> {
    const ON_GPU_NTH_0_IS_NEXT: bool = I::ON_GPU_IS_PURE;
    const ON_GPU_PROMISES: u8 = I::ON_GPU_PROMISES & !COUNTED;

    fn is_spent(&self) -> bool {
        model(self).inner.is_spent_at_back()
    }

    fn next_unless_spent(&mut self) -> Option<I::Item> {
        model_mut(self).inner.next_back_unless_spent()
    }

    fn size_hint(&self) -> SizeHint {
        model(self).inner.size_hint()
    }

    fn nth(&mut self, n: usize) -> Option<I::Item> {
        model_mut(self).inner.nth_back(n)
    }

    fn fold<A, G: FnMut(A, I::Item) -> A>(self, total: A, g: G) -> A {
        into_model(self).inner.rfold(total, g)
    }

    fn find<P: FnMut(&I::Item) -> bool>(&mut self, predicate: P) -> Option<I::Item> {
        model_mut(self).inner.rfind(predicate)
    }
}

#[gpu_library]
impl<I: DoubleEndedIterator> DoubleEndedIterator for Rev<I> {
    fn is_spent_at_back(&self) -> bool {
        model(self).inner.is_spent()
    }

    fn next_back_unless_spent(&mut self) -> Option<I::Item> {
        model_mut(self).inner.next_unless_spent()
    }

    fn nth_back(&mut self, n: usize) -> Option<I::Item> {
        model_mut(self).inner.nth(n)
    }

    fn rfold<A, G: FnMut(A, I::Item) -> A>(self, total: A, g: G) -> A {
        into_model(self).inner.fold(total, g)
    }

    fn rfind<P: FnMut(&I::Item) -> bool>(&mut self, predicate: P) -> Option<I::Item> {
        model_mut(self).inner.find(predicate)
    }
}

same_length!([I: DoubleEndedIterator] Rev<I>);

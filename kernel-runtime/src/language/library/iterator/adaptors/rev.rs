//! `rev`.

use super::{With, same_length};
use crate::language::library::iterator::SizeHint;
use crate::language::library::iterator::promise::COUNTED;
use crate::language::library::model::{into_model, model, model_mut, models};
use kernel_macros::gpu_library;
use std::iter::Rev;

models! { [I] Rev<I> => With<I, ()>; }

#[gpu_library]
impl<I: DoubleEndedIterator> Iterator for Rev<I> {
    const ON_GPU_PROMISES: u8 = I::ON_GPU_PROMISES & !COUNTED;

    fn next(&mut self) -> Option<I::Item> {
        model_mut(self).inner.next_back()
    }

    fn item_at_offset(&mut self, offset: usize) -> I::Item {
        let inner = &mut model_mut(self).inner;
        let len = inner.size_hint().0;
        inner.item_at_offset(len - 1 - offset)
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
}

#[gpu_library]
impl<I: DoubleEndedIterator> DoubleEndedIterator for Rev<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        model_mut(self).inner.next()
    }

    fn nth_back(&mut self, n: usize) -> Option<I::Item> {
        model_mut(self).inner.nth(n)
    }

    fn rfold<A, G: FnMut(A, I::Item) -> A>(self, total: A, g: G) -> A {
        into_model(self).inner.fold(total, g)
    }
}

same_length!([I: DoubleEndedIterator] Rev<I>);

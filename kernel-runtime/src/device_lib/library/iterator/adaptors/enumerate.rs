//! `enumerate`.

use super::{With, same_length};
use crate::device_lib::library::iterator::SizeHint;
use crate::device_lib::library::model::{into_model, model, model_mut, models};
use kernel_macros::gpu_library;
use std::iter::Enumerate;

models! { [I] Enumerate<I> => With<I, usize>; }

#[gpu_library]
impl<I: Iterator> Iterator for Enumerate<I> {
    const ON_GPU_NTH_0_IS_NEXT: bool = I::ON_GPU_NTH_0_IS_NEXT;
    const ON_GPU_PROMISES: u8 = I::ON_GPU_PROMISES;

    fn is_spent(&self) -> bool {
        model(self).inner.is_spent()
    }

    fn next_unless_spent(&mut self) -> Option<(usize, I::Item)> {
        let With { inner, state: count } = model_mut(self);
        let Some(item) = inner.next_unless_spent() else { return None };
        let index = *count;
        *count += 1;
        Some((index, item))
    }

    fn size_hint(&self) -> SizeHint {
        model(self).inner.size_hint()
    }

    fn nth(&mut self, n: usize) -> Option<(usize, I::Item)> {
        let With { inner, state: count } = model_mut(self);
        let item = inner.nth(n)?;
        let index = *count + n;
        *count = index + 1;
        Some((index, item))
    }

    fn count(self) -> usize {
        into_model(self).inner.count()
    }

    fn fold<A, G: FnMut(A, Self::Item) -> A>(self, total: A, mut g: G) -> A {
        let With { inner, state: mut count } = into_model(self);
        inner.fold(total, move |total, item| {
            let total = g(total, (count, item));
            count += 1;
            total
        })
    }
}

#[gpu_library]
impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for Enumerate<I> {
    fn is_spent_at_back(&self) -> bool {
        model(self).inner.is_spent_at_back()
    }

    fn next_back_unless_spent(&mut self) -> Option<(usize, I::Item)> {
        let With { inner, state: count } = model_mut(self);
        let Some(item) = inner.next_back_unless_spent() else { return None };
        Some((*count + inner.len(), item))
    }

    fn nth_back(&mut self, n: usize) -> Option<(usize, I::Item)> {
        let With { inner, state: count } = model_mut(self);
        let item = inner.nth_back(n)?;
        Some((*count + inner.len(), item))
    }

    fn rfold<A, G: FnMut(A, Self::Item) -> A>(self, total: A, mut g: G) -> A {
        let With { inner, state: mut count } = into_model(self);
        count += inner.len();
        inner.rfold(total, move |total, item| {
            count -= 1;
            g(total, (count, item))
        })
    }
}

same_length!([I] Enumerate<I>);

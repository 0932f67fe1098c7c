//! `take`.

use super::With;
use crate::device_lib::library::iterator::SizeHint;
use crate::device_lib::library::iterator::promise::{COUNTED, promised_item};
use crate::device_lib::library::model::{into_model, model, model_mut, models};
use kernel_macros::gpu_library;
use std::iter::{Repeat, RepeatWith, Take};

models! { [I] Take<I> => With<I, usize>; }

#[gpu_library]
impl<I: Iterator> Iterator for Take<I> {
    const ON_GPU_NTH_0_IS_NEXT: bool = I::ON_GPU_NTH_0_IS_NEXT;
    const ON_GPU_PROMISES: u8 = I::ON_GPU_PROMISES & !COUNTED;

    fn is_spent(&self) -> bool {
        model(self).state == 0 || model(self).inner.is_spent()
    }

    fn next_unless_spent(&mut self) -> Option<I::Item> {
        let With { inner, state: count } = model_mut(self);
        *count -= 1;
        inner.next_unless_spent()
    }

    fn size_hint(&self) -> SizeHint {
        let With { inner, state: count } = model(self);
        let (lower, upper) = inner.size_hint();
        (lower.min(*count), Some(if let Some(upper) = upper { upper.min(*count) } else { *count }))
    }

    fn nth(&mut self, n: usize) -> Option<I::Item> {
        let With { inner, state: count } = model_mut(self);
        if *count == 0 {
            return None;
        }
        let skipped = n.min(*count - 1);
        *count -= skipped + 1;
        let item = inner.nth(skipped);
        if skipped == n { item } else { None }
    }

    fn fold<A, G: FnMut(A, I::Item) -> A>(self, mut total: A, mut g: G) -> A {
        let With { mut inner, state: count } = into_model(self);
        if I::ON_GPU_IS_COUNTED {
            for _ in 0..count.min(inner.size_hint().0) {
                total = g(total, promised_item(&mut inner));
            }
            return total;
        }
        for _ in 0..count {
            let Some(item) = inner.next() else { break };
            total = g(total, item);
        }
        total
    }
}

#[gpu_library]
impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for Take<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        if model(self).state == 0 { None } else { self.nth_back(0) }
    }

    fn nth_back(&mut self, n: usize) -> Option<I::Item> {
        let With { inner, state: count } = model_mut(self);
        let len = inner.len();
        if n < *count {
            let surplus = len.saturating_sub(*count);
            *count -= n + 1;
            return inner.nth_back(surplus + n);
        }
        if len > 0 {
            inner.nth_back(len - 1);
        }
        None
    }

    fn rfold<A, G: FnMut(A, I::Item) -> A>(self, total: A, g: G) -> A {
        let With { mut inner, state: count } = into_model(self);
        if count == 0 {
            return total;
        }
        let len = inner.len();
        if len > count && inner.nth_back(len - count - 1).is_none() {
            return total;
        }
        inner.rfold(total, g)
    }
}

#[gpu_library]
impl<I: ExactSizeIterator> ExactSizeIterator for Take<I> {}

#[gpu_library]
impl<T: Clone> DoubleEndedIterator for Take<Repeat<T>> {
    fn next_back(&mut self) -> Option<T> {
        self.next()
    }

    fn nth_back(&mut self, n: usize) -> Option<T> {
        self.nth(n)
    }
}

#[gpu_library]
impl<T: Clone> ExactSizeIterator for Take<Repeat<T>> {}

#[gpu_library]
impl<T, F: FnMut() -> T> ExactSizeIterator for Take<RepeatWith<F>> {}

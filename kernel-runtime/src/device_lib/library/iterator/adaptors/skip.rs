//! `skip`.

use super::With;
use crate::device_lib::library::iterator::SizeHint;
use crate::device_lib::library::model::{from_model, into_model, model, model_mut, models};
use kernel_macros::gpu_library;
use std::iter::Skip;

models! { [I] Skip<I> => With<I, usize>; }

/// Does the skipping, and tells whether there were enough items for it.
#[gpu_library]
fn catch_up<I: Iterator>(skip: &mut With<I, usize>) -> bool {
    let count = skip.state;
    skip.state = 0;
    count == 0 || matches!(skip.inner.nth(count - 1), Some(_))
}

#[gpu_library]
impl<I: Iterator> Iterator for Skip<I> {
    const ON_GPU_NTH_0_IS_NEXT: bool = I::ON_GPU_NTH_0_IS_NEXT;
    const ON_GPU_PROMISES: u8 = if I::ON_GPU_IS_COUNTED { I::ON_GPU_PROMISES } else { 0 };

    fn is_spent(&self) -> bool {
        I::ON_GPU_IS_PURE && model(self).inner.is_spent()
    }

    fn next_unless_spent(&mut self) -> Option<I::Item> {
        let With { inner, state: count } = model_mut(self);
        if I::ON_GPU_IS_PURE {
            return inner.next_unless_spent();
        }
        if !I::ON_GPU_NTH_0_IS_NEXT && *count == 0 {
            return inner.next();
        }
        let skipped = *count;
        *count = 0;
        inner.nth(skipped)
    }

    fn can_leap(&self, count: usize) -> bool {
        model(self).inner.can_leap(count)
    }

    fn leap(&mut self, count: usize) {
        model_mut(self).inner.leap(count)
    }

    fn size_hint(&self) -> SizeHint {
        let With { inner, state: count } = model(self);
        match inner.size_hint() {
            (lower, Some(upper)) => {
                (lower.saturating_sub(*count), Some(upper.saturating_sub(*count)))
            }
            (lower, None) => (lower.saturating_sub(*count), None),
        }
    }

    fn nth(&mut self, n: usize) -> Option<I::Item> {
        let this = model_mut(self);
        if I::ON_GPU_IS_PURE {
            return this.inner.nth(n);
        }
        // It takes two jumps only if one would be longer than a `usize` can say.
        loop {
            let is_last = this.state <= !n;
            let skipped =
                if is_last { this.state.wrapping_add(n) } else { this.state.wrapping_sub(1) };
            this.state = 0;
            let item = this.inner.nth(skipped);
            if is_last || matches!(item, None) {
                return item;
            }
        }
    }

    fn count(self) -> usize {
        let mut this = into_model(self);
        if catch_up(&mut this) { this.inner.count() } else { 0 }
    }

    fn last(self) -> Option<I::Item> {
        let mut this = into_model(self);
        if catch_up(&mut this) { this.inner.last() } else { None }
    }

    fn fold<A, G: FnMut(A, I::Item) -> A>(self, total: A, g: G) -> A {
        let mut this = into_model(self);
        if catch_up(&mut this) { this.inner.fold(total, g) } else { total }
    }
}

/// `inner.skip(count)`. Nothing can tell when a pure iterator skips, so it does before any loop.
#[gpu_library]
pub fn skipping<I: Iterator>(inner: I, count: usize) -> Skip<I> {
    let mut skip = With { inner, state: count };
    if I::ON_GPU_IS_PURE {
        if skip.inner.can_leap(count) {
            skip.inner.leap(count);
            skip.state = 0;
        }
        catch_up(&mut skip);
    }
    from_model(skip)
}

#[gpu_library]
impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for Skip<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        if ExactSizeIterator::len(&*self) > 0 { model_mut(self).inner.next_back() } else { None }
    }

    fn nth_back(&mut self, n: usize) -> Option<I::Item> {
        let len = ExactSizeIterator::len(&*self);
        if len == 0 {
            return None;
        }
        let item = model_mut(self).inner.nth_back(n.min(len - 1));
        if n < len { item } else { None }
    }
}

#[gpu_library]
impl<I: ExactSizeIterator> ExactSizeIterator for Skip<I> {}

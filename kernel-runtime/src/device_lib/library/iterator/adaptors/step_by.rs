//! `step_by`.

use crate::device_lib::library::iterator::SizeHint;
use crate::device_lib::library::iterator::promise::{TRUSTED, promised_item};
use crate::device_lib::library::model::{from_model, model, model_mut, models};
use kernel_macros::gpu_library;
use std::iter::StepBy;

/// The model of `StepBy`. A pure iterator skips after an item instead of before the next, so that it
/// is always as if at its first. Its own test then ends a loop, and proves the indices in bounds.
#[gpu_library]
pub struct Stepping<I> {
    inner: I,
    step: usize,
    is_first: bool,
    has_overshot: bool,
}

models! { [I] StepBy<I> => Stepping<I>; }

/// `inner.step_by(step)`
#[gpu_library]
pub fn stepping<I: Iterator>(inner: I, step: usize) -> StepBy<I> {
    // Built before the check, so that the result is one value whether or not that panics.
    let stepping = from_model(Stepping { inner, step, is_first: true, has_overshot: false });
    check_step(step);
    stepping
}

#[gpu_library]
fn check_step(step: usize) {
    assert!(step != 0);
}

/// How many of the inner iterator's `len` items are yielded.
#[gpu_library]
fn yielded<I>(stepping: &Stepping<I>, len: usize) -> usize {
    match stepping {
        Stepping { has_overshot: true, .. } => 0,
        Stepping { is_first: true, step, .. } => len.div_ceil(*step),
        Stepping { step, .. } => len / *step,
    }
}

#[gpu_library]
impl<I: Iterator> Iterator for StepBy<I> {
    const ON_GPU_NTH_0_IS_NEXT: bool = I::ON_GPU_NTH_0_IS_NEXT;
    const ON_GPU_PROMISES: u8 = if I::ON_GPU_IS_COUNTED { TRUSTED } else { 0 };

    fn is_spent(&self) -> bool {
        I::ON_GPU_IS_PURE && (model(self).has_overshot || model(self).inner.is_spent())
    }

    fn next_unless_spent(&mut self) -> Option<I::Item> {
        let this = model_mut(self);
        if I::ON_GPU_IS_PURE {
            this.has_overshot = !this.inner.can_leap(this.step);
            let item = promised_item(&mut this.inner);
            this.inner.leap(this.step - 1);
            return Some(item);
        }
        let skipped = if this.is_first { 0 } else { this.step - 1 };
        this.is_first = false;
        this.inner.nth(skipped)
    }

    fn size_hint(&self) -> SizeHint {
        let this = model(self);
        match this.inner.size_hint() {
            (lower, Some(upper)) => (yielded(this, lower), Some(yielded(this, upper))),
            (lower, None) => (yielded(this, lower), None),
        }
    }

    fn nth(&mut self, mut n: usize) -> Option<I::Item> {
        let this = model_mut(self);
        if I::ON_GPU_IS_PURE {
            if n > 0 {
                let skipped = n.saturating_mul(this.step);
                this.has_overshot |= !this.inner.can_leap(skipped);
                this.inner.leap(skipped);
            }
            return self.next();
        }
        // The first item takes a jump of its own. The rest take several only if one would be
        // longer than a `usize` can say.
        loop {
            let is_first = this.is_first;
            this.is_first = false;
            let passed = if is_first || n == 0 { 0 } else { n.min(usize::MAX / this.step - 1) };
            let item = if !I::ON_GPU_NTH_0_IS_NEXT && is_first {
                this.inner.next()
            } else {
                this.inner.nth(if is_first { 0 } else { (passed + 1) * this.step - 1 })
            };
            if passed == n || !is_first && matches!(item, None) {
                return item;
            }
            n -= passed + 1;
        }
    }

    fn fold<A, G: FnMut(A, I::Item) -> A>(mut self, mut total: A, mut g: G) -> A {
        if !I::ON_GPU_IS_PURE {
            let Some(first) = self.nth(0) else { return total };
            total = g(total, first);
        }
        for item in self {
            total = g(total, item);
        }
        total
    }
}

#[gpu_library]
impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for StepBy<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        self.nth_back(0)
    }

    fn nth_back(&mut self, n: usize) -> Option<I::Item> {
        let this = model_mut(self);
        if this.has_overshot {
            return None;
        }
        let rest = this.inner.len() % this.step;
        let surplus = match (this.is_first, rest) {
            (true, 0) => this.step - 1,
            (true, _) => rest - 1,
            (false, _) => rest,
        };
        this.inner.nth_back(n.saturating_mul(this.step).saturating_add(surplus))
    }
}

#[gpu_library]
impl<I: ExactSizeIterator> ExactSizeIterator for StepBy<I> {}

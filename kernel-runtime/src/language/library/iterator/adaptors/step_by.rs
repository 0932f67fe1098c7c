//! `step_by`.

use crate::language::library::iterator::SizeHint;
use crate::language::library::iterator::promise::TRUSTED;
use crate::language::library::model::{from_model, model, model_mut, models};
use kernel_macros::gpu_library;
use std::iter::StepBy;

/// The model of `StepBy`. A pure iterator is never advanced: its items are read by offset, and a
/// loop over them needs no division.
#[gpu_library]
pub struct Stepping<I> {
    inner: I,
    step: usize,
    is_first: bool,
    /// For a pure iterator: the next item's offset, and the offset from which one is the last.
    offset: usize,
    last_from: usize,
    has_more: bool,
}

models! { [I] StepBy<I> => Stepping<I>; }

/// `inner.step_by(step)`
#[gpu_library]
pub fn stepping<I: Iterator>(inner: I, step: usize) -> StepBy<I> {
    assert!(step != 0);
    let len = if I::ON_GPU_IS_PURE { inner.size_hint().0 } else { 0 };
    let last_from = len.saturating_sub(step);
    from_model(Stepping { inner, step, is_first: true, offset: 0, last_from, has_more: len > 0 })
}

/// How many of the inner iterator's `len` items are yielded.
#[gpu_library]
fn yielded<I>(stepping: &Stepping<I>, len: usize) -> usize {
    if stepping.is_first { len.div_ceil(stepping.step) } else { len / stepping.step }
}

#[gpu_library]
impl<I: Iterator> Iterator for StepBy<I> {
    const ON_GPU_PROMISES: u8 = if I::ON_GPU_IS_COUNTED { TRUSTED } else { 0 };

    fn next(&mut self) -> Option<I::Item> {
        let this = model_mut(self);
        if I::ON_GPU_IS_PURE {
            if !this.has_more {
                return None;
            }
            let offset = this.offset;
            this.has_more = offset < this.last_from;
            this.offset = offset.wrapping_add(this.step);
            return Some(this.inner.item_at_offset(offset));
        }
        let skipped = if this.is_first { 0 } else { this.step - 1 };
        this.is_first = false;
        this.inner.nth(skipped)
    }

    fn size_hint(&self) -> SizeHint {
        let this = model(self);
        if I::ON_GPU_IS_PURE {
            let later = this.last_from.saturating_sub(this.offset).div_ceil(this.step);
            let len = if this.has_more { later + 1 } else { 0 };
            return (len, Some(len));
        }
        match this.inner.size_hint() {
            (lower, Some(upper)) => (yielded(this, lower), Some(yielded(this, upper))),
            (lower, None) => (yielded(this, lower), None),
        }
    }

    fn nth(&mut self, mut n: usize) -> Option<I::Item> {
        let len = if I::ON_GPU_IS_PURE { self.size_hint().0 } else { 0 };
        let this = model_mut(self);
        if I::ON_GPU_IS_PURE {
            this.has_more = n < len;
            this.offset = this.offset.wrapping_add(n.wrapping_mul(this.step));
            return self.next();
        }
        if this.is_first {
            this.is_first = false;
            let first = this.inner.next();
            if n == 0 {
                return first;
            }
            n -= 1;
        }
        // It takes several jumps only if one would be longer than a `usize` can say.
        let most_steps = usize::MAX / this.step;
        while n >= most_steps {
            this.inner.nth(most_steps * this.step - 1)?;
            n -= most_steps;
        }
        this.inner.nth((n + 1) * this.step - 1)
    }
}

#[gpu_library]
impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for StepBy<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        self.nth_back(0)
    }

    fn nth_back(&mut self, n: usize) -> Option<I::Item> {
        if I::ON_GPU_IS_PURE {
            let len = self.size_hint().0;
            let this = model_mut(self);
            if n >= len {
                this.has_more = false;
                return None;
            }
            let offset = this.offset + (len - 1 - n) * this.step;
            this.has_more = offset > this.offset;
            this.last_from = offset.saturating_sub(this.step);
            return Some(this.inner.item_at_offset(offset));
        }
        let this = model_mut(self);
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

//! `a..=b` as an iterator.

use super::step::{Step, after, before, has_room, steps};
use crate::device_lib::library::iterator::SizeHint;
use crate::device_lib::library::iterator::promise::{PURE, TRUSTED};
use crate::device_lib::library::model::{into_model, model, model_mut};
use kernel_macros::gpu_library;
use std::iter::{
    DoubleEndedIterator as RealDoubleEnded, ExactSizeIterator as RealExactSize,
    Iterator as RealIterator,
};
use std::ops::{Range, RangeInclusive};
// Under other names, so that these bounds gain no twins.

#[gpu_library]
impl<T: Step> Iterator for RangeInclusive<T>
where
    Self: RealIterator<Item = T>,
    Range<T>: RealIterator<Item = T>,
{
    // Some have one item more than a `usize` can count.
    const ON_GPU_PROMISES: u8 =
        if size_of::<T>() < size_of::<usize>() { TRUSTED | PURE } else { TRUSTED };

    fn is_spent(&self) -> bool {
        self.is_empty()
    }

    fn next_unless_spent(&mut self) -> Option<T> {
        let this = model_mut(self);
        let value = this.counter;
        (this.exhausted, this.is_ordered) = (value == this.end, true);
        this.counter = after(value, 1);
        this.start = if this.exhausted { value } else { this.counter };
        Some(value)
    }

    fn size_hint(&self) -> SizeHint {
        if self.is_empty() {
            return (0, Some(0));
        }
        match steps(model(self).start, model(self).end).0 {
            usize::MAX => (usize::MAX, None),
            steps => (steps + 1, Some(steps + 1)),
        }
    }

    fn nth(&mut self, n: usize) -> Option<T> {
        if self.is_empty() {
            return None;
        }
        let this = model_mut(self);
        this.exhausted = !has_room(this.start, this.end, n);
        this.start = if this.exhausted { this.end } else { after(this.start, n) };
        this.counter = this.start;
        self.next()
    }

    fn count(self) -> usize {
        let (_, Some(count)) = self.size_hint() else { panic!("count overflowed usize") };
        count
    }

    fn last(self) -> Option<T> {
        if self.is_empty() { None } else { Some(model(&self).end) }
    }

    fn min(mut self) -> Option<T> {
        self.next()
    }

    fn max(self) -> Option<T> {
        self.last()
    }

    fn is_sorted(self) -> bool {
        true
    }

    fn fold<A, G: FnMut(A, T) -> A>(self, mut total: A, mut g: G) -> A {
        if self.is_empty() {
            return total;
        }
        let this = into_model(self);
        for value in this.start..this.end {
            total = g(total, value);
        }
        g(total, this.end)
    }
}

#[gpu_library]
impl<T: Step> DoubleEndedIterator for RangeInclusive<T>
where
    Self: RealDoubleEnded<Item = T>,
    Range<T>: RealIterator<Item = T>,
{
    fn is_spent_at_back(&self) -> bool {
        self.is_empty()
    }

    fn next_back_unless_spent(&mut self) -> Option<T> {
        let this = model_mut(self);
        let value = this.end;
        (this.exhausted, this.is_ordered) = (value == this.start, true);
        if !this.exhausted {
            this.end = before(value, 1);
        }
        Some(value)
    }

    fn nth_back(&mut self, n: usize) -> Option<T> {
        if self.is_empty() {
            return None;
        }
        let this = model_mut(self);
        this.exhausted = !has_room(this.start, this.end, n);
        this.end = if this.exhausted { this.start } else { before(this.end, n) };
        self.next_back()
    }
}

#[gpu_library]
impl<T: Step> ExactSizeIterator for RangeInclusive<T>
where
    Self: RealExactSize<Item = T>,
    Range<T>: RealIterator<Item = T>,
{
}

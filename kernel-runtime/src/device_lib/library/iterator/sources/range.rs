//! `a..b` and `a..` as iterators. The compiler itself counts through `for i in a..b`.

use super::step::{Step, after, before, has_room, steps};
use crate::device_lib::library::iterator::SizeHint;
use crate::device_lib::library::iterator::promise::{ALL, PURE, TRUSTED};
use kernel_macros::gpu_library;
use std::iter::{
    DoubleEndedIterator as RealDoubleEnded, ExactSizeIterator as RealExactSize,
    Iterator as RealIterator,
};
use std::ops::{Range, RangeFrom};
// Under other names, so that these bounds gain no twins.

#[gpu_library]
impl<T: Step> Iterator for Range<T>
where
    Self: RealIterator<Item = T>,
{
    const ON_GPU_PROMISES: u8 = match (T::IS_WIDE, T::IS_CHAR) {
        (true, _) => TRUSTED,
        (_, true) => TRUSTED | PURE,
        _ => ALL,
    };

    fn is_spent(&self) -> bool {
        self.start >= self.end
    }

    fn next_unless_spent(&mut self) -> Option<T> {
        let value = self.start;
        self.start = after(value, 1);
        Some(value)
    }

    fn can_leap(&self, count: usize) -> bool {
        has_room(self.start, T::LAST, count)
    }

    fn leap(&mut self, count: usize) {
        self.start = after(self.start, count);
    }

    fn size_hint(&self) -> SizeHint {
        if self.start < self.end { steps(self.start, self.end) } else { (0, Some(0)) }
    }

    fn nth(&mut self, n: usize) -> Option<T> {
        let is_inside = self.start < self.end && has_room(self.start, self.end, n);
        self.start = if is_inside { after(self.start, n) } else { self.end };
        self.next()
    }

    fn count(self) -> usize {
        let (_, Some(count)) = self.size_hint() else { panic!("count overflowed usize") };
        count
    }

    fn last(self) -> Option<T> {
        if self.start < self.end { Some(before(self.end, 1)) } else { None }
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
}

#[gpu_library]
impl<T: Step> DoubleEndedIterator for Range<T>
where
    Self: RealDoubleEnded<Item = T>,
{
    fn is_spent_at_back(&self) -> bool {
        self.start >= self.end
    }

    fn next_back_unless_spent(&mut self) -> Option<T> {
        self.end = before(self.end, 1);
        Some(self.end)
    }

    fn nth_back(&mut self, n: usize) -> Option<T> {
        let is_inside = self.start < self.end && has_room(self.start, self.end, n);
        self.end = if is_inside { before(self.end, n) } else { self.start };
        self.next_back()
    }
}

#[gpu_library]
impl<T: Step> ExactSizeIterator for Range<T> where Self: RealExactSize<Item = T> {}

/// A step that may go past the type's last value, which overflows as `+` does.
#[gpu_library]
fn onwards<T: Step>(value: T, count: usize) -> T {
    if T::IS_CHAR {
        assert!(has_room(value, T::LAST, count), "overflow in `Step::forward`");
    } else if intrinsic!(overflow_checks) {
        assert!(has_room(value, T::LAST, count), "attempt to add with overflow");
    }
    after(value, count)
}

#[gpu_library]
impl<T: Step> Iterator for RangeFrom<T>
where
    Self: RealIterator<Item = T>,
{
    const ON_GPU_PROMISES: u8 = TRUSTED;

    fn next(&mut self) -> Option<T> {
        let value = self.start;
        self.start = onwards(value, 1);
        Some(value)
    }

    fn size_hint(&self) -> SizeHint {
        (usize::MAX, None)
    }

    fn nth(&mut self, n: usize) -> Option<T> {
        self.start = onwards(self.start, n);
        self.next()
    }
}

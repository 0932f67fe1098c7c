//! What a slice can be indexed by.

use super::bounds::{fail, resolve};
use super::unchecked::{element, mutable, part};
use crate::device_lib::library::model::model;
use kernel_macros::gpu_library;
use std::ops::{Bound, Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};
use std::slice::SliceIndex;

#[gpu_library]
#[diagnostic::on_unimplemented(message = "`{S}` cannot be indexed by `{Self}` in GPU code")]
pub trait SliceIndexTwin<S: ?Sized>: SliceIndex<S> {
    /// Whether it is in bounds.
    fn lies_in(&self, slice: &S) -> bool;

    /// What it selects, unchecked.
    fn part_of<'a>(&self, slice: &'a S) -> &'a Self::Output;

    /// Panics as Rust does if it is out of bounds.
    fn check_against(&self, slice: &S);
}

#[gpu_library]
impl<T, I: SliceIndex<[T]>> Index<I> for [T] {
    fn index(&self, index: I) -> &I::Output {
        index.check_against(self);
        index.part_of(self)
    }
}

#[gpu_library]
impl<T, I: SliceIndex<[T]>> IndexMut<I> for [T] {
    fn index_mut(&mut self, index: I) -> &mut I::Output {
        mutable(&self[index])
    }
}

#[gpu_library]
impl<T> SliceIndex<[T]> for usize {
    fn lies_in(&self, slice: &[T]) -> bool {
        *self < slice.len()
    }

    fn part_of<'a>(&self, slice: &'a [T]) -> &'a T {
        element(slice, *self)
    }

    fn check_against(&self, slice: &[T]) {
        let _element = &slice[*self];
    }
}

/// The ranges that exclude their end, given the two ends and the test that they are in bounds.
macro_rules! half_open {
    ($($type:ty: |$range:ident, $len:ident| $start:expr, $end:expr, $test:expr;)*) => {$(
        #[gpu_library]
        impl<T> SliceIndex<[T]> for $type {
            fn lies_in(&self, slice: &[T]) -> bool {
                let $range = self;
                let $len = slice.len();
                $test
            }

            fn part_of<'a>(&self, slice: &'a [T]) -> &'a [T] {
                let $range = self;
                let $len = slice.len();
                part(slice, $start, $end - $start)
            }

            fn check_against(&self, slice: &[T]) {
                let $range = self;
                let $len = slice.len();
                if !$test {
                    fail($start, $end, $len);
                }
            }
        }
    )*};
}

half_open! {
    Range<usize>: |range, len| range.start, range.end, range.start <= range.end && range.end <= len;
    RangeFrom<usize>: |range, len| range.start, len, range.start <= len;
    RangeTo<usize>: |range, len| 0, range.end, range.end <= len;
    RangeFull: |range, len| 0, len, true;
}

#[gpu_library]
impl<T> SliceIndex<[T]> for RangeToInclusive<usize> {
    fn lies_in(&self, slice: &[T]) -> bool {
        self.end < slice.len()
    }

    fn part_of<'a>(&self, slice: &'a [T]) -> &'a [T] {
        part(slice, 0, self.end + 1)
    }

    fn check_against(&self, slice: &[T]) {
        if self.end >= slice.len() {
            fail(0, self.end, slice.len());
        }
    }
}

/// The same elements. A range that has been iterated to its end selects none.
#[gpu_library]
fn half_open(range: &RangeInclusive<usize>) -> Range<usize> {
    let range = model(range);
    let end = range.end + 1;
    (if range.exhausted { end } else { range.start })..end
}

#[gpu_library]
impl<T> SliceIndex<[T]> for RangeInclusive<usize> {
    fn lies_in(&self, slice: &[T]) -> bool {
        model(self).end < slice.len() && half_open(self).lies_in(slice)
    }

    fn part_of<'a>(&self, slice: &'a [T]) -> &'a [T] {
        half_open(self).part_of(slice)
    }

    fn check_against(&self, slice: &[T]) {
        if model(self).end >= slice.len() {
            fail(model(self).start, model(self).end, slice.len());
        }
        half_open(self).check_against(slice);
    }
}

#[gpu_library]
impl<T> SliceIndex<[T]> for (Bound<usize>, Bound<usize>) {
    fn lies_in(&self, slice: &[T]) -> bool {
        resolve(self, slice.len()).is_ok()
    }

    fn part_of<'a>(&self, slice: &'a [T]) -> &'a [T] {
        let (Ok(range) | Err(range)) = resolve(self, slice.len());
        range.part_of(slice)
    }

    fn check_against(&self, slice: &[T]) {
        if let Err(range) = resolve(self, slice.len()) {
            fail(range.start, range.end, slice.len());
        }
    }
}

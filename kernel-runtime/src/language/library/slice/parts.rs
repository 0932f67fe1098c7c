//! A slice's length, elements and sub-slices.

use super::unchecked::{both_mutable, halves, mutable};
use kernel_macros::gpu_library;
use std::ops::Range;
use std::slice::SliceIndex;

#[gpu_library(SliceTwins)]
impl<T> [T] {
    #[cpp("$1.len")]
    fn len(&self) -> usize;

    #[cpp("($1.len == 0)")]
    fn is_empty(&self) -> bool;

    #[cpp("$1.ptr")]
    fn as_ptr(&self) -> *const T;

    #[cpp("$1.ptr")]
    fn as_mut_ptr(&mut self) -> *mut T;

    fn as_ptr_range(&self) -> Range<*const T> {
        self.as_ptr()..halves(self, self.len()).1.as_ptr()
    }

    fn as_mut_ptr_range(&mut self) -> Range<*mut T> {
        self.as_mut_ptr()..self.as_ptr_range().end.cast_mut()
    }

    fn get<I: SliceIndex<Self>>(&self, index: I) -> Option<&I::Output> {
        if index.lies_in(self) { Some(index.part_of(self)) } else { None }
    }

    fn get_mut<I: SliceIndex<Self>>(&mut self, index: I) -> Option<&mut I::Output> {
        if index.lies_in(self) { Some(mutable(index.part_of(self))) } else { None }
    }

    unsafe fn get_unchecked<I: SliceIndex<Self>>(&self, index: I) -> &I::Output {
        index.part_of(self)
    }

    unsafe fn get_unchecked_mut<I: SliceIndex<Self>>(&mut self, index: I) -> &mut I::Output {
        mutable(index.part_of(self))
    }

    fn first(&self) -> Option<&T> {
        if let [first, ..] = self { Some(first) } else { None }
    }

    fn first_mut(&mut self) -> Option<&mut T> {
        if let [first, ..] = self { Some(first) } else { None }
    }

    fn last(&self) -> Option<&T> {
        if let [.., last] = self { Some(last) } else { None }
    }

    fn last_mut(&mut self) -> Option<&mut T> {
        if let [.., last] = self { Some(last) } else { None }
    }

    fn split_first(&self) -> Option<(&T, &[T])> {
        if let [first, rest @ ..] = self { Some((first, rest)) } else { None }
    }

    fn split_first_mut(&mut self) -> Option<(&mut T, &mut [T])> {
        if let [first, rest @ ..] = self { Some((first, rest)) } else { None }
    }

    fn split_last(&self) -> Option<(&T, &[T])> {
        if let [rest @ .., last] = self { Some((last, rest)) } else { None }
    }

    fn split_last_mut(&mut self) -> Option<(&mut T, &mut [T])> {
        if let [rest @ .., last] = self { Some((last, rest)) } else { None }
    }

    unsafe fn split_at_unchecked(&self, mid: usize) -> (&[T], &[T]) {
        halves(self, mid)
    }

    unsafe fn split_at_mut_unchecked(&mut self, mid: usize) -> (&mut [T], &mut [T]) {
        both_mutable(halves(self, mid))
    }

    fn split_at_checked(&self, mid: usize) -> Option<(&[T], &[T])> {
        if mid <= self.len() { Some(halves(self, mid)) } else { None }
    }

    fn split_at_mut_checked(&mut self, mid: usize) -> Option<(&mut [T], &mut [T])> {
        if mid <= self.len() { Some(both_mutable(halves(self, mid))) } else { None }
    }

    fn split_at(&self, mid: usize) -> (&[T], &[T]) {
        assert!(mid <= self.len(), "mid > len");
        halves(self, mid)
    }

    fn split_at_mut(&mut self, mid: usize) -> (&mut [T], &mut [T]) {
        both_mutable(self.split_at(mid))
    }
}

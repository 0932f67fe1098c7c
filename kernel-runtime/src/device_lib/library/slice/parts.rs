//! A slice's length, elements and sub-slices.

use super::unchecked::{both_mutable, halves, mutable};
use kernel_macros::gpu_library;
use std::ops::Range;
use std::slice::SliceIndex;

// Where a whole `Some(reference)` meets a zeroed `None`, NVRTC forgets which memory it points into
// and how long it is. These two build the `Option` so that it does not.
#[gpu_library]
#[intrinsic(NoReference)]
#[builds(Option<Reference>)]
fn none<Reference>() -> Option<Reference>;

#[gpu_library]
#[intrinsic(SetReference)]
fn set_some<Reference>(option: &mut Option<Reference>, reference: Reference);

#[gpu_library(SliceTwins)]
impl<T> [T] {
    #[intrinsic(SliceLen)]
    fn len(&self) -> usize;

    #[intrinsic(SliceIsEmpty)]
    fn is_empty(&self) -> bool;

    #[intrinsic(SlicePointer)]
    fn as_ptr(&self) -> *const T;

    #[intrinsic(SlicePointer)]
    fn as_mut_ptr(&mut self) -> *mut T;

    fn as_ptr_range(&self) -> Range<*const T> {
        self.as_ptr()..halves(self, self.len()).1.as_ptr()
    }

    fn as_mut_ptr_range(&mut self) -> Range<*mut T> {
        self.as_mut_ptr()..self.as_ptr_range().end.cast_mut()
    }

    fn get<I: SliceIndex<Self>>(&self, index: I) -> Option<&I::Output> {
        let mut found = none();
        if index.lies_in(self) {
            set_some(&mut found, index.part_of(self));
        }
        found
    }

    fn get_mut<I: SliceIndex<Self>>(&mut self, index: I) -> Option<&mut I::Output> {
        let mut found = none();
        if index.lies_in(self) {
            set_some(&mut found, mutable(index.part_of(self)));
        }
        found
    }

    unsafe fn get_unchecked<I: SliceIndex<Self>>(&self, index: I) -> &I::Output {
        index.part_of(self)
    }

    unsafe fn get_unchecked_mut<I: SliceIndex<Self>>(&mut self, index: I) -> &mut I::Output {
        mutable(index.part_of(self))
    }

    fn first(&self) -> Option<&T> {
        self.get(0)
    }

    fn first_mut(&mut self) -> Option<&mut T> {
        self.get_mut(0)
    }

    fn last(&self) -> Option<&T> {
        self.get(self.len().wrapping_sub(1))
    }

    fn last_mut(&mut self) -> Option<&mut T> {
        self.get_mut(self.len().wrapping_sub(1))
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

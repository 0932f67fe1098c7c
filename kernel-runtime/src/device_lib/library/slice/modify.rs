//! Moving, filling and copying the elements of a slice.

use super::bounds::{fail, resolve};
use super::unchecked::{element, exchange, mutable, part, read};
use crate::device_lib::cell::access::check_lengths;
use kernel_macros::gpu_library;
use std::ops::RangeBounds;

/// Moves the first `mid` elements to the end, with no storage beyond one element.
#[gpu_library]
pub fn rotate<T>(slice: &mut [T], mid: usize) {
    mutable(part(slice, 0, mid)).reverse();
    mutable(part(slice, mid, slice.len() - mid)).reverse();
    slice.reverse();
}

#[gpu_library(SliceModifyTwins)]
impl<T> [T] {
    fn swap(&mut self, a: usize, b: usize) {
        std::mem::swap(&mut self[a], &mut self[b]);
    }

    fn reverse(&mut self) {
        for index in 0..self.len() / 2 {
            exchange(self, index, self.len() - 1 - index);
        }
    }

    fn rotate_left(&mut self, mid: usize) {
        assert!(mid <= self.len(), "assertion failed: mid <= self.len()");
        rotate(self, mid);
    }

    fn rotate_right(&mut self, count: usize) {
        assert!(count <= self.len(), "assertion failed: k <= self.len()");
        rotate(self, self.len() - count);
    }

    fn fill(&mut self, value: T)
    where
        T: Clone,
    {
        self.fill_with(|| value.clone());
    }

    fn fill_with<F: FnMut() -> T>(&mut self, mut make: F) {
        for index in 0..self.len() {
            *mutable(element(self, index)) = make();
        }
    }

    fn copy_from_slice(&mut self, source: &[T])
    where
        T: Copy,
    {
        check_lengths(source.len(), self.len());
        for index in 0..self.len() {
            *mutable(element(self, index)) = read(source, index);
        }
    }

    fn clone_from_slice(&mut self, source: &[T])
    where
        T: Clone,
    {
        check_lengths(source.len(), self.len());
        for index in 0..self.len() {
            *mutable(element(self, index)) = element(source, index).clone();
        }
    }

    fn copy_within<R: RangeBounds<usize>>(&mut self, source: R, target: usize)
    where
        T: Copy,
    {
        let source = match resolve(&source, self.len()) {
            Ok(range) => range,
            Err(range) => fail(range.start, range.end, self.len()),
        };
        let count = source.end - source.start;
        assert!(target <= self.len() - count, "dest is out of bounds");
        let base = self.as_mut_ptr();
        // SAFETY: both ranges have just been checked.
        unsafe { std::ptr::copy(base.add(source.start), base.add(target), count) };
    }

    fn swap_with_slice(&mut self, other: &mut [T]) {
        assert!(self.len() == other.len(), "destination and source slices have different lengths");
        for index in 0..self.len() {
            std::mem::swap(mutable(element(self, index)), mutable(element(other, index)));
        }
    }
}

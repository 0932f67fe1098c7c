//! Taking the front or the back off a reference to a slice.

use super::unchecked::{mutable, part};
use kernel_macros::gpu_library;
use std::ops::{RangeFrom, RangeTo, RangeToInclusive};
use std::slice::SliceIndex;

/// A range that is open at one end. It stands in for a trait of `core` that cannot be named.
pub trait OneSided {
    /// Whether it selects the front of a slice.
    const FRONT: bool;
}

impl OneSided for RangeFrom<usize> {
    const FRONT: bool = false;
}

impl OneSided for RangeTo<usize> {
    const FRONT: bool = true;
}

impl OneSided for RangeToInclusive<usize> {
    const FRONT: bool = true;
}

#[gpu_library(SplitOffTwins)]
impl<'a, T: 'a> &'a [T] {
    fn split_off<R>(&mut self, range: R) -> Option<&'a [T]>
    where
        R: OneSided + SliceIndex<[T], Output = [T]>,
    {
        let taken = self.get(range)?;
        *self = part(self, if R::FRONT { taken.len() } else { 0 }, self.len() - taken.len());
        Some(taken)
    }

    fn split_off_first(&mut self) -> Option<&'a T> {
        let first;
        (first, *self) = self.split_first()?;
        Some(first)
    }

    fn split_off_last(&mut self) -> Option<&'a T> {
        let last;
        (last, *self) = self.split_last()?;
        Some(last)
    }
}

#[gpu_library(SplitOffMutTwins)]
impl<'a, T: 'a> &'a mut [T] {
    fn split_off_mut<R>(&mut self, range: R) -> Option<&'a mut [T]>
    where
        R: OneSided + SliceIndex<[T], Output = [T]>,
    {
        let mut rest: &[T] = self;
        let taken = rest.split_off(range)?;
        *self = mutable(rest);
        Some(mutable(taken))
    }

    fn split_off_first_mut(&mut self) -> Option<&'a mut T> {
        let first;
        (first, *self) = self.split_first_mut()?;
        Some(first)
    }

    fn split_off_last_mut(&mut self) -> Option<&'a mut T> {
        let last;
        (last, *self) = self.split_last_mut()?;
        Some(last)
    }
}

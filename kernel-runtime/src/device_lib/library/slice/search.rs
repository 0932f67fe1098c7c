//! Looking for things in a slice.

use super::unchecked::{element, halves, part};
use kernel_macros::gpu_library;
use std::cmp::Ordering;

/// A slice or an array. It stands in for a trait of `core` that cannot be named.
pub trait Affix<T> {}

impl<T> Affix<T> for [T] {}
impl<T, const N: usize> Affix<T> for [T; N] {}

/// The compiler coerces a result to its function's type, and so an array to a slice.
#[gpu_library]
fn elements<T, P: Affix<T> + ?Sized>(affix: &P) -> &[T] {
    intrinsic!(cell, affix)
}

#[gpu_library(SliceSearchTwins)]
impl<T> [T] {
    fn contains(&self, wanted: &T) -> bool
    where
        T: PartialEq,
    {
        for index in 0..self.len() {
            if *element(self, index) == *wanted {
                return true;
            }
        }
        false
    }

    fn starts_with(&self, prefix: &[T]) -> bool
    where
        T: PartialEq,
    {
        prefix.len() <= self.len() && *prefix == *part(self, 0, prefix.len())
    }

    fn ends_with(&self, suffix: &[T]) -> bool
    where
        T: PartialEq,
    {
        let len = suffix.len();
        len <= self.len() && *suffix == *part(self, self.len() - len, len)
    }

    fn strip_prefix<P: Affix<T> + ?Sized>(&self, prefix: &P) -> Option<&[T]>
    where
        T: PartialEq,
    {
        let prefix = elements::<T, P>(prefix);
        let (front, rest) = self.split_at_checked(prefix.len())?;
        if *front == *prefix { Some(rest) } else { None }
    }

    fn strip_suffix<P: Affix<T> + ?Sized>(&self, suffix: &P) -> Option<&[T]>
    where
        T: PartialEq,
    {
        let suffix = elements::<T, P>(suffix);
        let (rest, back) = halves(self, self.len().checked_sub(suffix.len())?);
        if *back == *suffix { Some(rest) } else { None }
    }

    fn binary_search(&self, wanted: &T) -> Result<usize, usize>
    where
        T: Ord,
    {
        self.binary_search_by(|item| Ord::cmp(item, wanted))
    }

    // The number of steps depends on the length alone, so a warp stays together.
    fn binary_search_by<'a, F>(&'a self, mut compare: F) -> Result<usize, usize>
    where
        F: FnMut(&'a T) -> Ordering,
        T: 'a,
    {
        let (mut start, mut len) = (0, self.len());
        if len == 0 {
            return Err(0);
        }
        while len > 1 {
            let step = len / 2;
            if compare(element(self, start + step)).is_le() {
                start += step;
            }
            len -= step;
        }
        match compare(element(self, start)) {
            Ordering::Less => Err(start + 1),
            Ordering::Equal => Ok(start),
            Ordering::Greater => Err(start),
        }
    }

    fn binary_search_by_key<'a, B, F>(&'a self, wanted: &B, mut key: F) -> Result<usize, usize>
    where
        F: FnMut(&'a T) -> B,
        B: Ord,
        T: 'a,
    {
        self.binary_search_by(|item| Ord::cmp(&key(item), wanted))
    }

    fn partition_point<P: FnMut(&T) -> bool>(&self, mut is_before: P) -> usize {
        let (Ok(index) | Err(index)) =
            self.binary_search_by(
                |item| if is_before(item) { Ordering::Less } else { Ordering::Greater },
            );
        index
    }

    fn is_sorted(&self) -> bool
    where
        T: PartialOrd,
    {
        self.is_sorted_by(|a, b| *a <= *b)
    }

    fn is_sorted_by<'a, F>(&'a self, mut in_order: F) -> bool
    where
        F: FnMut(&'a T, &'a T) -> bool,
        T: 'a,
    {
        for index in 1..self.len() {
            if !in_order(element(self, index - 1), element(self, index)) {
                return false;
            }
        }
        true
    }

    fn is_sorted_by_key<'a, F, K>(&'a self, mut key: F) -> bool
    where
        F: FnMut(&'a T) -> K,
        K: PartialOrd,
        T: 'a,
    {
        let Some(first) = self.first() else { return true };
        let mut previous = key(first);
        for index in 1..self.len() {
            let next = key(element(self, index));
            if !(previous <= next) {
                return false;
            }
            previous = next;
        }
        true
    }
}

//! Several mutable borrows of one slice.

use super::bounds::resolve;
use super::unchecked::{element, mutable};
use kernel_macros::gpu_library;
use std::ops::{Range, RangeInclusive};
use std::slice::{GetDisjointMutError, SliceIndex};

#[gpu_library(foreign)]
#[derive(PartialEq)]
enum GetDisjointMutError {
    IndexOutOfBounds,
    OverlappingIndices,
}

/// An index or a bounded range. It stands in for a trait of `core` that cannot be named.
#[gpu_library]
pub trait Extent {
    /// The indices that it covers, or `None` if it is out of bounds.
    fn within(&self, len: usize) -> Option<Range<usize>>;
}

#[gpu_library]
impl Extent for usize {
    fn within(&self, len: usize) -> Option<Range<usize>> {
        if *self < len { Some(*self..*self + 1) } else { None }
    }
}

#[gpu_library]
impl Extent for Range<usize> {
    fn within(&self, len: usize) -> Option<Range<usize>> {
        resolve(self, len).ok()
    }
}

#[gpu_library]
impl Extent for RangeInclusive<usize> {
    fn within(&self, len: usize) -> Option<Range<usize>> {
        resolve(self, len).ok().filter(|range| range.start < range.end)
    }
}

#[gpu_library(DisjointTwins)]
impl<T> [T] {
    unsafe fn get_disjoint_unchecked_mut<I: Extent + SliceIndex<Self>, const N: usize>(
        &mut self,
        indices: [I; N],
    ) -> [&mut I::Output; N] {
        indices.map(|index| mutable(index.part_of(self)))
    }

    fn get_disjoint_mut<I: Extent + SliceIndex<Self>, const N: usize>(
        &mut self,
        indices: [I; N],
    ) -> Result<[&mut I::Output; N], GetDisjointMutError> {
        for next in 0..N {
            let Some(new) = element(&indices, next).within(self.len()) else {
                return Err(GetDisjointMutError::IndexOutOfBounds);
            };
            for earlier in 0..next {
                let old = element(&indices, earlier).within(self.len());
                if old.is_some_and(|old| old.start < new.end && new.start < old.end) {
                    return Err(GetDisjointMutError::OverlappingIndices);
                }
            }
        }
        // SAFETY: the indices have just been checked.
        Ok(unsafe { self.get_disjoint_unchecked_mut(indices) })
    }
}

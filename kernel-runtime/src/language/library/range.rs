//! Ranges.

use super::model::{from_model, models};
use super::number::Integer;
use kernel_macros::gpu_library;
use std::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

#[gpu_library(foreign)]
struct Range<T> {
    start: T,
    end: T,
}

#[gpu_library(foreign, endless)]
struct RangeFrom<T> {
    start: T,
}

#[gpu_library(foreign)]
struct RangeTo<T> {
    end: T,
}

#[gpu_library(foreign)]
struct RangeToInclusive<T> {
    end: T,
}

#[gpu_library(foreign)]
struct RangeFull;

/// The model of `RangeInclusive`.
#[gpu_library]
pub struct Inclusive<T> {
    pub(super) start: T,
    pub(super) end: T,
    pub(super) exhausted: bool,
}

models! { [T] RangeInclusive<T> => Inclusive<T>; }

#[gpu_library(RangeInclusiveTwins)]
impl<T> RangeInclusive<T> {
    fn new(start: T, end: T) -> Self {
        from_model(Inclusive { start, end, exhausted: false })
    }
}

#[gpu_library]
impl<T: Integer> Iterator for Range<T>
where
    Self: std::iter::FusedIterator<Item = T>,
{
    fn next(&mut self) -> Option<T> {
        let index = self.start;
        if index >= self.end {
            return None;
        }
        self.start = index.wrapping_add(T::ONE);
        Some(index)
    }
}

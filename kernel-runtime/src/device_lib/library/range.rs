//! The range types and their own methods. `iterator` has what makes them iterators.

use super::model::{from_model, into_model, model, models};
use crate::describe::{Datum, DeviceType, Facts, Part, made_of};
use kernel_macros::gpu_library;
use std::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

#[gpu_library(foreign)]
#[derive(PartialEq, Default)]
struct Range<T> {
    start: T,
    end: T,
}

#[gpu_library(foreign, endless)]
#[derive(PartialEq)]
struct RangeFrom<T> {
    start: T,
}

#[gpu_library(foreign)]
#[derive(PartialEq)]
struct RangeTo<T> {
    end: T,
}

#[gpu_library(foreign)]
#[derive(PartialEq)]
struct RangeToInclusive<T> {
    end: T,
}

#[gpu_library(foreign)]
#[derive(PartialEq)]
struct RangeFull;

/// The model of `RangeInclusive`.
#[gpu_library]
pub struct Inclusive<T> {
    pub(super) start: T,
    pub(super) end: T,
    pub(super) exhausted: bool,
    /// `start`, but going one past `end`, and whether it is known that `start <= end`. With these a
    /// loop has one counter and one test, which the vendors' compilers need in order to unroll it.
    pub(super) counter: T,
    pub(super) is_ordered: bool,
}

models! {
    [T] RangeInclusive<T> => Inclusive<T> {
        // No constant has been iterated over, so none is exhausted.
        fn split(&self, facts: &Facts) -> Option<Datum> {
            let (start, end) = (Part::of(self.start()), Part::of(self.end()));
            facts.read_parts(0, &[start, end, Part::of(&false), start, Part::of(&false)])
        }

        // Only iterating makes one that is exhausted.
        fn join(datum: &Datum, joiner: &crate::describe::Joiner) -> Option<Self> {
            let Datum::Parts(_, parts) = datum else { return None };
            let [start, end, Datum::Bits(0), ..] = &parts[..] else { return None };
            Some(joiner.build(start)?..=joiner.build(end)?)
        }
    };
}

made_of!([T: DeviceType] RangeInclusive<T>: T);

#[gpu_library(RangeTwins)]
impl<T> Range<T> {
    fn contains<U: ?Sized + PartialOrd<T>>(&self, item: &U) -> bool
    where
        T: PartialOrd<U>,
    {
        self.start <= *item && *item < self.end
    }

    fn is_empty(&self) -> bool
    where
        T: PartialOrd,
    {
        !(self.start < self.end)
    }
}

#[gpu_library(RangeFromTwins)]
impl<T> RangeFrom<T> {
    fn contains<U: ?Sized + PartialOrd<T>>(&self, item: &U) -> bool
    where
        T: PartialOrd<U>,
    {
        self.start <= *item
    }
}

#[gpu_library(RangeToTwins)]
impl<T> RangeTo<T> {
    fn contains<U: ?Sized + PartialOrd<T>>(&self, item: &U) -> bool
    where
        T: PartialOrd<U>,
    {
        *item < self.end
    }
}

#[gpu_library(RangeToInclusiveTwins)]
impl<T> RangeToInclusive<T> {
    fn contains<U: ?Sized + PartialOrd<T>>(&self, item: &U) -> bool
    where
        T: PartialOrd<U>,
    {
        *item <= self.end
    }
}

#[gpu_library(RangeInclusiveTwins)]
impl<T> RangeInclusive<T> {
    fn new(start: T, end: T) -> Self {
        from_model(Inclusive { counter: start, start, end, exhausted: false, is_ordered: false })
    }

    fn start(&self) -> &T {
        &model(self).start
    }

    fn end(&self) -> &T {
        &model(self).end
    }

    fn into_inner(self) -> (T, T) {
        let Inclusive { start, end, .. } = into_model(self);
        (start, end)
    }

    fn contains<U: ?Sized + PartialOrd<T>>(&self, item: &U) -> bool
    where
        T: PartialOrd<U>,
    {
        let this = model(self);
        this.start <= *item && if this.exhausted { *item < this.end } else { *item <= this.end }
    }

    fn is_empty(&self) -> bool
    where
        T: PartialOrd,
    {
        let this = model(self);
        this.exhausted || !(this.is_ordered || this.start <= this.end)
    }
}

#[gpu_library]
impl<T: PartialEq> PartialEq for RangeInclusive<T> {
    fn eq(&self, other: &Self) -> bool {
        let (this, other) = (model(self), model(other));
        this.exhausted == other.exhausted && this.start == other.start && this.end == other.end
    }
}

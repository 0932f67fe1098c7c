//! The operations of a group of lanes on the CPU, where each is a single collective.

use super::combiner::{Builtin, Combiner};
use super::order::{self, below, last};
use super::{MAX_SIZE, Part};
use crate::executor::collective::{Group, Published, Scope, collective, second_argument};
use crate::executor::mask::{first_lanes, lanes};
use crate::executor::{self, checked};
use crate::{DeviceValue, Number};
use std::panic::Location;

impl<T: Copy> Group<'_, T> {
    #[inline]
    pub(in crate::device_lib) fn lanes(&self) -> u64 {
        self.present.group(self.first, self.values.len())
    }

    #[inline]
    pub(in crate::device_lib) fn total(&mut self, combine: &impl Combiner<T>) -> T {
        let (first, lanes) = (self.first, self.lanes());
        order::total(self.values, lanes, first, combine)
    }

    /// Gives the lanes that are present, of the `width` that there could be.
    #[inline]
    pub(in crate::device_lib) fn scan(&mut self, width: usize, combine: &impl Combiner<T>) -> u64 {
        let (first, lanes) = (self.first, self.lanes());
        order::scan(self.values, lanes, lanes == first_lanes(width), first, combine);
        lanes
    }
}

impl Part {
    /// As [`sync`](super::sync).
    #[inline(always)]
    #[track_caller]
    pub fn sync(self) {
        executor::meet(self.size(), 0);
    }

    /// As [`ballot`](super::ballot). Bit 0 is the first lane of the part.
    #[track_caller]
    pub fn ballot(self, vote: bool) -> u64 {
        self.voting(vote, |ayes, _| ayes)
    }

    /// As [`any`](super::any).
    #[track_caller]
    pub fn any(self, vote: bool) -> bool {
        self.voting(vote, |ayes, _| ayes != 0)
    }

    /// As [`all`](super::all).
    #[track_caller]
    pub fn all(self, vote: bool) -> bool {
        self.voting(vote, |ayes, present| ayes == present)
    }

    /// As [`shuffle`](super::shuffle).
    #[track_caller]
    pub fn shuffle<T: DeviceValue>(self, value: T, lane: usize) -> T {
        self.fetching(value, lane, |_, lane| lane)
    }

    /// As [`shuffle_up`](super::shuffle_up).
    #[track_caller]
    pub fn shuffle_up<T: DeviceValue>(self, value: T, by: usize) -> T {
        self.fetching(value, by, |own, by| own.wrapping_sub(by.min(MAX_SIZE)))
    }

    /// As [`shuffle_down`](super::shuffle_down).
    #[track_caller]
    pub fn shuffle_down<T: DeviceValue>(self, value: T, by: usize) -> T {
        self.fetching(value, by, |own, by| own + by.min(MAX_SIZE))
    }

    /// As [`shuffle_xor`](super::shuffle_xor).
    #[track_caller]
    pub fn shuffle_xor<T: DeviceValue>(self, value: T, mask: usize) -> T {
        self.fetching(value, mask, |own, mask| own ^ mask)
    }

    /// As [`broadcast`](super::broadcast).
    #[track_caller]
    pub fn broadcast<T: DeviceValue>(self, value: T) -> T {
        let of_first = |group: Group<'_, T>| group.values[group.lanes().trailing_zeros() as usize];
        collective(self.scope(), value, of_first, |_, value, _| *value)
    }

    /// As [`reduce`](super::reduce).
    #[track_caller]
    pub fn reduce<T: DeviceValue>(self, value: T, combine: impl Fn(T, T) -> T) -> T {
        self.reducing(value, Published::new(&combine))
    }

    /// As [`sum`](super::sum).
    #[track_caller]
    pub fn sum<T: Number>(self, value: T) -> T {
        self.reducing(value, Builtin(T::plus))
    }

    /// As [`min`](super::min).
    #[track_caller]
    pub fn min<T: Number>(self, value: T) -> T {
        self.reducing(value, Builtin(T::lesser))
    }

    /// As [`max`](super::max).
    #[track_caller]
    pub fn max<T: Number>(self, value: T) -> T {
        self.reducing(value, Builtin(T::greater))
    }

    /// As [`inclusive_scan`](super::inclusive_scan).
    #[track_caller]
    pub fn inclusive_scan<T: DeviceValue>(self, value: T, combine: impl Fn(T, T) -> T) -> T {
        self.scanning(value, &Published::new(&combine), |own, _, _| own)
    }

    /// As [`exclusive_scan`](super::exclusive_scan).
    #[track_caller]
    pub fn exclusive_scan<T: DeviceValue>(
        self,
        value: T,
        initial: T,
        combine: impl Fn(T, T) -> T,
    ) -> T {
        let (initial, combine) = (second_argument(initial), Published::new(&combine));
        self.scanning(value, &combine, |_, earlier, thread| {
            earlier.map_or(initial(thread), |earlier| {
                combine.combine(thread, initial(thread), earlier)
            })
        })
    }

    /// As [`inclusive_sum`](super::inclusive_sum).
    #[track_caller]
    pub fn inclusive_sum<T: Number>(self, value: T) -> T {
        self.scanning(value, &Builtin(T::plus), |own, _, _| own)
    }

    /// As [`exclusive_sum`](super::exclusive_sum).
    #[track_caller]
    pub fn exclusive_sum<T: Number>(self, value: T) -> T {
        self.scanning(value, &Builtin(T::plus), |_, earlier, _| earlier.unwrap_or(T::zero()))
    }

    #[inline]
    fn scope(self) -> Scope {
        Scope::Lanes(self.size())
    }

    /// `outcome` takes the lanes that voted `true`, and those that are present.
    #[inline(always)]
    #[track_caller]
    fn voting<R: Copy + 'static>(self, vote: bool, outcome: impl Fn(u64, u64) -> R) -> R {
        let count = |group: Group<'_, bool>| {
            let bit = |lane| u64::from(group.values[lane]) << lane;
            outcome(lanes(group.lanes()).map(bit).sum(), group.lanes())
        };
        collective(self.scope(), vote, count, |_, outcome, _| *outcome)
    }

    /// `source` takes the caller's lane and its `argument`.
    #[inline(always)]
    #[track_caller]
    fn fetching<T: DeviceValue>(
        self,
        value: T,
        argument: usize,
        source: impl Fn(usize, usize) -> usize,
    ) -> T {
        let (argument, size, site) = (second_argument(argument), self.size(), Location::caller());
        collective(
            self.scope(),
            value,
            |group| group.lanes(),
            |values, present, thread| {
                let own = thread & (size - 1);
                let source = source(own, argument(thread));
                if source >= size {
                    values[own]
                } else if present >> source & 1 == 1 {
                    values[source]
                } else {
                    checked::read_absent_lane(
                        (thread - own + source) % executor::warp_size(),
                        site,
                    );
                    values[own]
                }
            },
        )
    }

    #[inline(always)]
    #[track_caller]
    fn reducing<T: DeviceValue>(self, value: T, combine: impl Combiner<T>) -> T {
        collective(self.scope(), value, |mut group| group.total(&combine), |_, total, _| *total)
    }

    /// `result` takes the inclusive scan at the caller and at the lane before, and the caller.
    #[inline(always)]
    #[track_caller]
    fn scanning<T: DeviceValue>(
        self,
        value: T,
        combine: &impl Combiner<T>,
        result: impl Fn(T, Option<T>, usize) -> T,
    ) -> T {
        let size = self.size();
        collective(
            self.scope(),
            value,
            |mut group| group.scan(size, combine),
            |values, present, thread| {
                let own = thread & (size - 1);
                result(values[own], last(below(*present, own)).map(|lane| values[lane]), thread)
            },
        )
    }
}

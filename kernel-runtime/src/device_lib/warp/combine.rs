//! Reductions and scans on a GPU. A complete part takes the short way, and the others step round the gaps.

use super::Part;
use super::intrinsics::{self, BY_XOR, FROM_BELOW, MAX, MIN, SUM};
use super::intrinsics::{
    has_hardware_reduction, is_whole, lanes_around, own_lane, reduce_in_hardware, warp_size,
};
use crate::{DeviceValue, Number};
use kernel_macros::gpu_library;

#[gpu_library]
impl Part {
    pub fn reduce<T: DeviceValue>(self, value: T, combine: impl Fn(T, T) -> T) -> T {
        self.butterfly(value, |own, other, own_is_first| {
            let (first, second) = if own_is_first { (own, other) } else { (other, own) };
            combine(first, second)
        })
    }

    pub fn sum<T: Number>(self, value: T) -> T {
        self.reduce_numbers(value, SUM, |own: T, other, _| own.plus(other))
    }

    pub fn min<T: Number>(self, value: T) -> T {
        self.reduce_numbers(value, MIN, |own: T, other, _| own.lesser(other))
    }

    pub fn max<T: Number>(self, value: T) -> T {
        self.reduce_numbers(value, MAX, |own: T, other, _| own.greater(other))
    }

    pub fn inclusive_scan<T: DeviceValue>(self, value: T, combine: impl Fn(T, T) -> T) -> T {
        self.scan(self.present(), value, combine)
    }

    pub fn exclusive_scan<T: DeviceValue>(
        self,
        value: T,
        initial: T,
        combine: impl Fn(T, T) -> T,
    ) -> T {
        match self.scan_of_earlier(value, &combine) {
            Some(earlier) => combine(initial, earlier),
            None => initial,
        }
    }

    pub fn inclusive_sum<T: Number>(self, value: T) -> T {
        self.inclusive_scan(value, T::plus)
    }

    pub fn exclusive_sum<T: Number>(self, value: T) -> T {
        self.scan_of_earlier(value, T::plus).unwrap_or(T::zero())
    }

    fn reduce_numbers<T: Number>(
        self,
        value: T,
        operation: u32,
        combine: impl Fn(T, T, bool) -> T,
    ) -> T {
        // The instruction takes the parts of a warp one after another, which is no gain.
        if has_hardware_reduction(value) & (self.width() == warp_size()) {
            return reduce_in_hardware(value, operation);
        }
        self.butterfly(value, combine)
    }

    /// After each step, every lane holds the result of its group of twice that many lanes.
    fn butterfly<T: DeviceValue>(self, mut value: T, combine: impl Fn(T, T, bool) -> T) -> T {
        if is_whole() {
            return self.butterfly_of_all(value, &combine);
        }
        let (present, lane) = (self.present(), own_lane());
        if present == self.lanes() {
            return self.butterfly_of_all(value, &combine);
        }
        for level in 0..self.levels {
            let step = 1_u32.wrapping_shl(level);
            let siblings = present & lanes_around(lane ^ step, step);
            let other = self.read(value, last(siblings), siblings != 0);
            if siblings != 0 {
                value = combine(value, other, lane & step == 0);
            }
        }
        value
    }

    fn butterfly_of_all<T: DeviceValue>(
        self,
        mut value: T,
        combine: &impl Fn(T, T, bool) -> T,
    ) -> T {
        let lane = own_lane();
        for level in 0..self.levels {
            let step = 1_u32.wrapping_shl(level);
            let other = intrinsics::fetch(self.awaited(), value, BY_XOR, step, lane ^ step, true);
            value = combine(value, other, lane & step == 0);
        }
        value
    }

    fn scan<T: DeviceValue>(self, present: u64, mut value: T, combine: impl Fn(T, T) -> T) -> T {
        if is_whole() {
            return self.scan_of_all((self.rank(), self.width()), value, &combine);
        }
        if present == self.lanes() {
            return self.scan_of_all((self.rank(), self.width()), value, &combine);
        }
        // The last lane of each group holds its total, which the next group takes up.
        let lane = own_lane();
        for level in 0..self.levels {
            let step = 1_u32.wrapping_shl(level);
            let before = present & lanes_around(lane & !step, step);
            let exists = (lane & step != 0) & (before != 0);
            let earlier = self.read(value, last(before), exists);
            if exists {
                value = combine(earlier, value);
            }
        }
        value
    }

    /// Scans each run of `count` lanes of a complete part, given the caller's `rank` in its run.
    pub(in crate::device_lib) fn scan_of_all<T: DeviceValue>(
        self,
        (rank, count): (u32, u32),
        mut value: T,
        combine: &impl Fn(T, T) -> T,
    ) -> T {
        let lane = own_lane();
        for level in 0..self.levels {
            let step = 1_u32.wrapping_shl(level);
            if step < count {
                let (source, exists) = (lane.wrapping_sub(step), rank >= step);
                let earlier =
                    intrinsics::fetch(self.awaited(), value, FROM_BELOW, step, source, exists);
                if exists {
                    value = combine(earlier, value);
                }
            }
        }
        value
    }

    fn scan_of_earlier<T: DeviceValue>(self, value: T, combine: impl Fn(T, T) -> T) -> Option<T> {
        let present = self.present();
        let before = present & !u64::MAX.wrapping_shl(own_lane());
        let earlier = self.read(self.scan(present, value, combine), last(before), before != 0);
        if before != 0 { Some(earlier) } else { None }
    }
}

/// The highest lane in a mask, or any number if it is empty.
#[gpu_library]
#[intrinsic(LastLane)]
fn last(lanes: u64) -> u32;

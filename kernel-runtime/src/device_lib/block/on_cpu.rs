//! Reductions and scans on the CPU: one barrier each, with values combined in a GPU's order.

use super::slots::MAX_WARPS;
use crate::device_lib::warp::combiner::{Builtin, Combiner};
use crate::device_lib::warp::order::{self, below, last};
use crate::executor::collective::{Group, Published, Scope, collective, second_argument};
use crate::executor::mask::{first_lanes, lanes};
use crate::{DeviceValue, Number, executor};

/// Combines the values of all threads in their order, and gives each thread the result.
///
/// `combine` must be associative and do the same in every thread. It need not be commutative, and
/// may not wait for other threads.
#[track_caller]
pub fn reduce<T: DeviceValue>(value: T, combine: impl Fn(T, T) -> T) -> T {
    reducing(value, Published::new(&combine))
}

/// The sum over all threads. Integers wrap.
#[track_caller]
pub fn sum<T: Number>(value: T) -> T {
    reducing(value, Builtin(T::plus))
}

/// The least value of any thread. A NaN counts only if there is nothing else.
#[track_caller]
pub fn min<T: Number>(value: T) -> T {
    reducing(value, Builtin(T::lesser))
}

/// The greatest value of any thread. A NaN counts only if there is nothing else.
#[track_caller]
pub fn max<T: Number>(value: T) -> T {
    reducing(value, Builtin(T::greater))
}

/// As [`reduce`], over the threads up to and including the caller.
#[track_caller]
pub fn inclusive_scan<T: DeviceValue>(value: T, combine: impl Fn(T, T) -> T) -> T {
    inclusive(value, Published::new(&combine))
}

/// As [`reduce`], over `initial` and then the threads before the caller.
#[track_caller]
pub fn exclusive_scan<T: DeviceValue>(value: T, initial: T, combine: impl Fn(T, T) -> T) -> T {
    exclusive(value, second_argument(initial), Published::new(&combine))
}

/// The sum over the threads up to and including the caller.
#[track_caller]
pub fn inclusive_sum<T: Number>(value: T) -> T {
    inclusive(value, Builtin(T::plus))
}

/// The sum over the threads before the caller.
#[track_caller]
pub fn exclusive_sum<T: Number>(value: T) -> T {
    exclusive(value, |_| T::zero(), Builtin(T::plus))
}

/// The inclusive scan of the warps' totals.
struct Totals<T> {
    values: [T; MAX_WARPS],
    /// The warps that are present, and the lanes of each.
    warps: u64,
    lanes: [u64; MAX_WARPS],
    width_log2: u32,
}

impl<T: Copy> Totals<T> {
    #[inline]
    fn of(
        Group { values, present, .. }: Group<'_, T>,
        combine: &impl Combiner<T>,
        total: impl Fn(&mut Group<'_, T>, usize) -> T,
    ) -> Self {
        let (width, mut all) = (executor::warp_size(), 0);
        let (mut totals, mut warps, mut of_warps) = ([values[0]; MAX_WARPS], 0_u64, [0; MAX_WARPS]);
        for (warp, values) in values.chunks_mut(width).enumerate() {
            let mut group = Group { values, present, first: warp * width };
            (of_warps[warp], all) = (group.lanes(), all << 1 | 1);
            if of_warps[warp] != 0 {
                (totals[warp], warps) = (total(&mut group, width), warps | 1 << warp);
            }
        }
        // The first warp does it with a lane for each, if it can, and otherwise its last lane alone.
        if warps == all && of_warps[0] & all == all {
            let totals = &mut totals[..all.count_ones() as usize];
            order::scan(totals, all, of_warps[0] == first_lanes(width), 0, combine);
        } else {
            let first = warps.trailing_zeros() as usize;
            let thread = first * width + last(of_warps[first]).unwrap_or(0);
            for (before, warp) in lanes(warps).zip(lanes(warps).skip(1)) {
                totals[warp] = combine.combine(thread, totals[before], totals[warp]);
            }
        }
        Self { values: totals, warps, lanes: of_warps, width_log2: width.ilog2() }
    }

    /// Leaves each warp's own scan in its threads' values.
    #[inline]
    fn of_scans(group: Group<'_, T>, combine: &impl Combiner<T>) -> Self {
        Self::of(group, combine, |warp, width| {
            let lanes = warp.scan(width, combine);
            warp.values[last(lanes).unwrap_or(0)]
        })
    }

    /// The result over the warps before a thread's own.
    #[inline]
    fn before(&self, thread: usize) -> Option<T> {
        last(below(self.warps, thread >> self.width_log2)).map(|warp| self.values[warp])
    }

    /// The nearest thread before this one in its warp.
    #[inline]
    fn neighbour(&self, thread: usize) -> Option<usize> {
        let warp = thread >> self.width_log2;
        let first = warp << self.width_log2;
        last(below(self.lanes[warp], thread - first)).map(|lane| first + lane)
    }
}

#[inline(always)]
#[track_caller]
fn reducing<T: DeviceValue>(value: T, combine: impl Combiner<T>) -> T {
    let total = |group: Group<'_, T>| {
        let totals = Totals::of(group, &combine, |warp, _| warp.total(&combine));
        totals.values[last(totals.warps).unwrap_or(0)]
    };
    collective(Scope::Block, value, total, |_, total, _| *total)
}

#[inline(always)]
#[track_caller]
fn inclusive<T: DeviceValue>(value: T, combine: impl Combiner<T>) -> T {
    let prepare = |group: Group<'_, T>| Totals::of_scans(group, &combine);
    collective(Scope::Block, value, prepare, |in_warp, totals, thread| {
        let own = in_warp[thread];
        totals.before(thread).map_or(own, |earlier| combine.combine(thread, earlier, own))
    })
}

#[inline(always)]
#[track_caller]
fn exclusive<T: DeviceValue>(
    value: T,
    initial: impl Fn(usize) -> T,
    combine: impl Combiner<T>,
) -> T {
    let prepare = |group: Group<'_, T>| Totals::of_scans(group, &combine);
    collective(Scope::Block, value, prepare, |in_warp, totals, thread| {
        let earlier = [totals.before(thread), totals.neighbour(thread).map(|at| in_warp[at])];
        earlier
            .into_iter()
            .flatten()
            .fold(initial(thread), |so_far, next| combine.combine(thread, so_far, next))
    })
}

/// `outcome` takes how many threads voted `true`, and how many came.
#[inline(always)]
#[track_caller]
pub(super) fn voting<R: Copy + 'static>(vote: bool, outcome: impl Fn(usize, usize) -> R) -> R {
    let count = |Group { values, present, .. }: Group<'_, bool>| {
        let (mut ayes, mut came) = (0, 0);
        for (word, votes) in values.chunks(64).enumerate() {
            let present = present.group(64 * word, votes.len());
            ayes += lanes(present).filter(|&lane| votes[lane]).count();
            came += present.count_ones() as usize;
        }
        outcome(ayes, came)
    };
    collective(Scope::Block, vote, count, |_, outcome, _| *outcome)
}

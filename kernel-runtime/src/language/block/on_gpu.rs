//! Reductions and scans on a GPU: within each warp, and then over the warps' totals.

use super::slots::{MAX_WARPS, read_slot, sync_warps, write_slot};
use crate::{DeviceValue, Number, block_dim, sync_threads, thread_idx, warp};
use kernel_macros::gpu_library;

#[gpu_library]
#[inline(always)]
#[track_caller]
pub fn reduce<T: DeviceValue>(value: T, combine: impl Fn(T, T) -> T) -> T {
    let of_warp = warp::reduce(value, &combine);
    total(of_warp, combine)
}

#[gpu_library]
#[inline(always)]
#[track_caller]
pub fn sum<T: Number>(value: T) -> T {
    total(warp::sum(value), T::plus)
}

#[gpu_library]
#[inline(always)]
#[track_caller]
pub fn min<T: Number>(value: T) -> T {
    total(warp::min(value), T::lesser)
}

#[gpu_library]
#[inline(always)]
#[track_caller]
pub fn max<T: Number>(value: T) -> T {
    total(warp::max(value), T::greater)
}

#[gpu_library]
#[inline(always)]
#[track_caller]
pub fn inclusive_scan<T: DeviceValue>(value: T, combine: impl Fn(T, T) -> T) -> T {
    let in_warp = warp::inclusive_scan(value, &combine);
    match of_earlier_warps(in_warp, &combine) {
        Some(earlier) => combine(earlier, in_warp),
        None => in_warp,
    }
}

#[gpu_library]
#[inline(always)]
#[track_caller]
pub fn exclusive_scan<T: DeviceValue>(value: T, initial: T, combine: impl Fn(T, T) -> T) -> T {
    let in_warp = warp::inclusive_scan(value, &combine);
    let earlier_lanes = below(warp::ballot(true), warp::lane());
    let of_earlier_lanes = warp::shuffle(in_warp, highest(earlier_lanes));
    let start = match of_earlier_warps(in_warp, &combine) {
        Some(earlier) => combine(initial, earlier),
        None => initial,
    };
    if earlier_lanes == 0 { start } else { combine(start, of_earlier_lanes) }
}

#[gpu_library]
#[inline(always)]
#[track_caller]
pub fn inclusive_sum<T: Number>(value: T) -> T {
    inclusive_scan(value, T::plus)
}

#[gpu_library]
#[inline(always)]
#[track_caller]
pub fn exclusive_sum<T: Number>(value: T) -> T {
    exclusive_scan(value, T::zero(), T::plus)
}

#[gpu_library]
#[inline(always)]
#[track_caller]
fn total<T: DeviceValue>(of_warp: T, combine: impl Fn(T, T) -> T) -> T {
    let warps = scan_warps(of_warp, &combine);
    read_slot(MAX_WARPS | highest(warps), of_warp)
}

#[gpu_library]
#[inline(always)]
#[track_caller]
fn of_earlier_warps<T: DeviceValue>(in_warp: T, combine: &impl Fn(T, T) -> T) -> Option<T> {
    let earlier = below(scan_warps(in_warp, combine), own_warp());
    if earlier == 0 { None } else { Some(read_slot(MAX_WARPS | highest(earlier), in_warp)) }
}

/// Takes each warp's total from its last lane, leaves their inclusive scan in the upper slots, and
/// gives the mask of the warps that are present.
///
/// Each half of the slots is written on the other side of a barrier from where it is read, so one
/// call can follow another with no barrier between.
#[gpu_library]
#[inline(always)]
#[track_caller]
fn scan_warps<T: DeviceValue>(value: T, combine: &impl Fn(T, T) -> T) -> u64 {
    let (lanes, lane, me) = (warp::ballot(true), warp::lane(), own_warp());
    let is_last = lane == highest(lanes);
    if is_last {
        write_slot(me, value);
    }
    let size = block_dim();
    let threads = (size.x as u32).wrapping_mul(size.y as u32).wrapping_mul(size.z as u32);
    let all = below(u64::MAX, warp_of(threads.wrapping_sub(1)).wrapping_add(1));
    let bit = u32::from(is_last).wrapping_shl(me as u32);
    let warps = u64::from(sync_warps(bit, all as u32, threads));

    if below(warps, me) == 0 {
        if warps == all && lanes & all == all {
            // A lane for each warp. The spare lanes must not make up pairs for `combine`.
            let has_warp = lane <= highest(all);
            let own = if has_warp { read_slot(lane, value) } else { value };
            let scanned =
                warp::inclusive_scan(
                    own,
                    |first, own| if has_warp { combine(first, own) } else { own },
                );
            if has_warp {
                write_slot(MAX_WARPS | lane, scanned);
            }
        } else if is_last {
            scan_alone(warps, value, combine);
        }
    }
    sync_threads();
    warps
}

/// The same scan by one thread, whose warp is the first of `warps` and has the total `sum`.
#[gpu_library]
#[track_caller]
fn scan_alone<T: DeviceValue>(mut warps: u64, mut sum: T, combine: &impl Fn(T, T) -> T) {
    loop {
        write_slot(MAX_WARPS | warps.trailing_zeros() as usize, sum);
        warps &= warps.wrapping_sub(1);
        if warps == 0 {
            return;
        }
        sum = combine(sum, read_slot(warps.trailing_zeros() as usize, sum));
    }
}

#[gpu_library]
#[inline]
#[track_caller]
fn own_warp() -> usize {
    let (at, size) = (thread_idx(), block_dim());
    let row = at.z.wrapping_mul(size.y).wrapping_add(at.y);
    warp_of(row.wrapping_mul(size.x).wrapping_add(at.x) as u32)
}

#[gpu_library]
#[inline]
#[track_caller]
fn warp_of(thread: u32) -> usize {
    thread.wrapping_shr(warp::size().trailing_zeros()) as usize
}

/// The bits of `mask` under the bit `end`, which is less than 64.
#[gpu_library]
#[inline]
fn below(mask: u64, end: usize) -> u64 {
    mask & !u64::MAX.wrapping_shl(end as u32)
}

/// The highest bit of a mask, or more than 63 if it has none.
#[gpu_library]
#[inline]
fn highest(mask: u64) -> usize {
    (mask.leading_zeros() ^ 63) as usize
}

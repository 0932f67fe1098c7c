//! Reductions and scans on a GPU: within each warp, and then over the warps' totals.

use super::slots::{MAX_WARPS, is_whole, read_slot, sync_warps, write_slot};
use crate::{DeviceValue, Number, block_dim, sync_threads, thread_idx, warp};
use kernel_macros::gpu_library;

#[gpu_library]
#[stands_for(super::reduce::<T>)]
pub fn reduce<T: DeviceValue>(value: T, combine: impl Fn(T, T) -> T) -> T {
    let of_warp = warp::reduce(value, &combine);
    total(of_warp, combine)
}

#[gpu_library]
#[stands_for(super::sum::<T>)]
pub fn sum<T: Number>(value: T) -> T {
    total(warp::sum(value), T::plus)
}

#[gpu_library]
#[stands_for(super::min::<T>)]
pub fn min<T: Number>(value: T) -> T {
    total(warp::min(value), T::lesser)
}

#[gpu_library]
#[stands_for(super::max::<T>)]
pub fn max<T: Number>(value: T) -> T {
    total(warp::max(value), T::greater)
}

#[gpu_library]
#[stands_for(super::inclusive_scan::<T>)]
pub fn inclusive_scan<T: DeviceValue>(value: T, combine: impl Fn(T, T) -> T) -> T {
    let in_warp = warp::inclusive_scan(value, &combine);
    match of_earlier_warps(in_warp, &combine) {
        Some(earlier) => combine(earlier, in_warp),
        None => in_warp,
    }
}

#[gpu_library]
#[stands_for(super::exclusive_scan::<T>)]
pub fn exclusive_scan<T: DeviceValue>(value: T, initial: T, combine: impl Fn(T, T) -> T) -> T {
    let in_warp = warp::inclusive_scan(value, &combine);
    let (is_first, previous) = if is_whole() {
        (warp::lane() == 0, warp::lane().wrapping_sub(1))
    } else {
        let earlier_lanes = below(warp::ballot(true), warp::lane());
        (earlier_lanes == 0, highest(earlier_lanes))
    };
    let of_earlier_lanes = warp::shuffle(in_warp, previous);
    let start = match of_earlier_warps(in_warp, &combine) {
        Some(earlier) => combine(initial, earlier),
        None => initial,
    };
    if is_first { start } else { combine(start, of_earlier_lanes) }
}

#[gpu_library]
#[stands_for(super::inclusive_sum::<T>)]
pub fn inclusive_sum<T: Number>(value: T) -> T {
    inclusive_scan(value, T::plus)
}

#[gpu_library]
#[stands_for(super::exclusive_sum::<T>)]
pub fn exclusive_sum<T: Number>(value: T) -> T {
    exclusive_scan(value, T::zero(), T::plus)
}

#[gpu_library]
fn total<T: DeviceValue>(of_warp: T, combine: impl Fn(T, T) -> T) -> T {
    if is_whole() {
        scan_all_warps(of_warp, &combine);
        return read_slot(MAX_WARPS + warp_count() - 1, of_warp);
    }
    let warps = scan_warps(of_warp, &combine);
    read_slot(MAX_WARPS | highest(warps), of_warp)
}

#[gpu_library]
fn of_earlier_warps<T: DeviceValue>(in_warp: T, combine: &impl Fn(T, T) -> T) -> Option<T> {
    if is_whole() {
        scan_all_warps(in_warp, combine);
        let me = own_warp();
        return if me == 0 { None } else { Some(read_slot(MAX_WARPS + me - 1, in_warp)) };
    }
    let earlier = below(scan_warps(in_warp, combine), own_warp());
    if earlier == 0 { None } else { Some(read_slot(MAX_WARPS | highest(earlier), in_warp)) }
}

/// Takes each warp's total from its last lane, and leaves their inclusive scan in the upper slots.
///
/// Each half of the slots is written on the other side of a barrier from where it is read, so one
/// call can follow another with no barrier between.
#[gpu_library]
fn scan_all_warps<T: DeviceValue>(value: T, combine: &impl Fn(T, T) -> T) {
    if warp::lane() == warp::size() - 1 {
        write_slot(own_warp(), value);
    }
    sync_threads();
    if own_warp() == 0 {
        // The spare lanes repeat the others' work, so that they make up no pairs for `combine`.
        let (rank, count) = (warp::lane() % warp_count(), warp_count());
        let own = read_slot(rank, value);
        let scanned = warp::whole().scan_of_all((rank as u32, count as u32), own, combine);
        write_slot(MAX_WARPS + rank, scanned);
    }
    sync_threads();
}

/// The same where threads may be absent. Gives the mask of the warps that are present.
#[gpu_library]
fn scan_warps<T: DeviceValue>(value: T, combine: &impl Fn(T, T) -> T) -> u64 {
    let (lanes, lane, me) = (warp::ballot(true), warp::lane(), own_warp());
    let is_last = lane == highest(lanes);
    if is_last {
        write_slot(me, value);
    }
    let (threads, all) = (thread_count() as u32, below(u64::MAX, warp_count()));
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
fn own_warp() -> usize {
    let (at, size) = (thread_idx(), block_dim());
    let row = at.z.wrapping_mul(size.y).wrapping_add(at.y);
    row.wrapping_mul(size.x).wrapping_add(at.x) / warp::size()
}

#[gpu_library]
fn thread_count() -> usize {
    let size = block_dim();
    size.x.wrapping_mul(size.y).wrapping_mul(size.z)
}

#[gpu_library]
fn warp_count() -> usize {
    (thread_count().wrapping_sub(1) / warp::size()).wrapping_add(1)
}

/// The bits of `mask` under the bit `end`, which is less than 64.
#[gpu_library]
fn below(mask: u64, end: usize) -> u64 {
    mask & !u64::MAX.wrapping_shl(end as u32)
}

/// The highest bit of a mask, or more than 63 if it has none.
#[gpu_library]
fn highest(mask: u64) -> usize {
    (mask.leading_zeros() ^ 63) as usize
}

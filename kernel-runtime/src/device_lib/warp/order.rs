//! On the CPU, combines a warp's values in the very pairs that `combine` makes on a GPU.
//!
//! Lane 0 is the thread with the number `base`.

use super::combiner::Combiner;
use crate::executor::mask::{first_lanes, lanes};
use std::array::from_fn;

/// The lanes of `present` in the aligned group of `step` that starts at `first`.
#[inline]
fn within(present: u64, first: usize, step: usize) -> u64 {
    present & first_lanes(step) << first
}

/// The highest lane in a mask.
#[inline]
pub(in crate::device_lib) fn last(lanes: u64) -> Option<usize> {
    lanes.checked_ilog2().map(|lane| lane as usize)
}

/// The lanes of `present` under `lane`.
#[inline]
pub(in crate::device_lib) fn below(present: u64, lane: usize) -> u64 {
    present & !(u64::MAX << lane)
}

/// Combines neighbours, then neighbouring pairs, and so on. At least one lane is present.
#[inline]
pub(in crate::device_lib) fn total<T: Copy>(
    values: &mut [T],
    present: u64,
    base: usize,
    combiner: &impl Combiner<T>,
) -> T {
    let combine = |lane, first, second| combiner.combine(base + lane, first, second);
    if present == first_lanes(32)
        && !combiner.is_personal()
        && let Some(values) = values.first_chunk::<32>()
    {
        // With its sizes fixed, this is vectorised.
        let twos: [T; 16] = from_fn(|at| combine(2 * at, values[2 * at], values[2 * at + 1]));
        let fours: [T; 8] = from_fn(|at| combine(4 * at, twos[2 * at], twos[2 * at + 1]));
        let eights: [T; 4] = from_fn(|at| combine(8 * at, fours[2 * at], fours[2 * at + 1]));
        return combine(0, combine(0, eights[0], eights[1]), combine(16, eights[2], eights[3]));
    }
    // A group's result is kept by its lowest lane.
    let mut step = 1;
    while step < values.len() {
        for first in (0..values.len()).step_by(2 * step) {
            let [low, high] =
                [first, first + step].map(|at| lanes(within(present, at, step)).next());
            if let (Some(low), Some(high)) = (low, high) {
                let (group, operands) =
                    (within(present, first, 2 * step), [values[low], values[high]]);
                for lane in lanes(group).take(if combiner.is_personal() { 2 * step } else { 1 }) {
                    values[lane] = combine(lane, operands[0], operands[1]);
                }
            }
        }
        step *= 2;
    }
    values[present.trailing_zeros() as usize]
}

/// Leaves the inclusive scan in the lanes that are present. A group with no gap takes another way.
#[inline]
pub(in crate::device_lib) fn scan<T: Copy>(
    values: &mut [T],
    present: u64,
    is_complete: bool,
    base: usize,
    combiner: &impl Combiner<T>,
) {
    let combine = |lane, first, second| combiner.combine(base + lane, first, second);
    let mut step = 1;
    while step < values.len() {
        if is_complete {
            for lane in (step..values.len()).rev() {
                values[lane] = combine(lane, values[lane - step], values[lane]);
            }
        } else {
            for lane in lanes(present).filter(|lane| lane & step != 0) {
                if let Some(before) = last(within(present, lane & !(2 * step - 1), step)) {
                    values[lane] = combine(lane, values[before], values[lane]);
                }
            }
        }
        step *= 2;
    }
}

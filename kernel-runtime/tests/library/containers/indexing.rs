//! Every kind of index, in bounds and out.

use crate::digest::{Log, numbers};
use kernel_runtime::gpu_device;
use std::ops::{Bound, RangeBounds};

/// An array, and two indices that may lie beyond it.
#[gpu_device]
fn sample(x: u64) -> ([u32; 5], usize, usize) {
    let [start, end] =
        numbers(x, 9).map(|index| if index == 8 { usize::MAX } else { index as usize });
    (numbers(x, 100), start, end)
}

#[gpu_device]
fn bounds(x: u64) -> (Bound<usize>, Bound<usize>) {
    let (_, start, end) = sample(x);
    let bound = |kind, at| match kind % 3 {
        0 => Bound::Included(at),
        1 => Bound::Excluded(at),
        _ => Bound::Unbounded,
    };
    (bound(x, start), bound(x / 3, end))
}

#[gpu_device]
fn pick<I: std::slice::SliceIndex<[u32]> + Clone>(slice: &[u32], index: I) -> &I::Output {
    slice.get(index.clone()).unwrap_or_else(|| &slice[index])
}

#[gpu_device]
fn covers(range: impl RangeBounds<usize>) -> bool {
    range.contains(&3)
}

#[gpu_device]
fn checked(x: u64) -> u64 {
    let mut log = Log(0);
    let (mut array, start, end) = sample(x);
    let slice = &mut array[..];
    log.add(slice.get(start));
    log.add([slice.get(start..end), slice.get(start..), slice.get(..end), slice.get(..)]);
    log.add([slice.get(start..=end), slice.get(..=end), slice.get(bounds(x))]);
    log.add(slice.get_mut(end));
    log.add(slice.get_mut(start..end));
    if start < end && end < slice.len() {
        // SAFETY: these have just been checked.
        unsafe {
            *slice.get_unchecked_mut(start) += 1;
            slice.get_unchecked_mut(start..=end)[1] += 2;
            log.add((slice.get_unchecked(end), slice.get_unchecked(start..)));
        }
    }
    log.0
}

#[gpu_device]
fn half_open(x: u64) -> u64 {
    let mut log = Log(0);
    let (mut array, start, end) = sample(x);
    let slice = &mut array[..];
    slice[start..end].fill(7);
    log.add(array);
    log.0
}

#[gpu_device]
fn open_ended(x: u64) -> u64 {
    let mut log = Log(0);
    let (mut array, start, end) = sample(x);
    let slice = &mut array[..];
    log.add(if x % 2 == 0 { &slice[start..] } else { &array[..end] });
    log.0
}

#[gpu_device]
fn inclusive(x: u64) -> u64 {
    let mut log = Log(0);
    let (mut array, start, end) = sample(x);
    let slice = &mut array[..];
    log.add(if x % 4 == 0 { &slice[..=end] } else { &slice[start..=end] });
    log.0
}

#[gpu_device]
fn bounded(x: u64) -> u64 {
    let mut log = Log(0);
    log.add(&sample(x).0[bounds(x)]);
    log.0
}

#[gpu_device]
fn generic(x: u64) -> u64 {
    let mut log = Log(0);
    let (array, start, _) = sample(x);
    log.add(pick(&array, start));
    log.add(pick(&array, ..start));
    log.0
}

#[gpu_device]
fn range_bounds(x: u64) -> u64 {
    let mut log = Log(0);
    let (_, start, end) = sample(x);
    log.add([covers(start..end), covers(start..), covers(..end), covers(..)]);
    log.add([covers(start..=end), covers(..=end), covers(bounds(x))]);
    log.add(bounds(x).0 == bounds(x).1);
    log.0
}

#[gpu_device]
fn exhausted(x: u64) -> u64 {
    let mut log = Log(0);
    let (array, start, _) = sample(x);
    let mut range = start..=start;
    range.next();
    log.add((covers(range.clone()), array.get(range.clone())));
    log.add(&array[range]);
    log.0
}

agrees_with_rustc!(agree_with_rustc: exhausted, checked, half_open, open_ended, inclusive, bounded, generic, range_bounds);

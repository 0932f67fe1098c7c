//! Sorts, at lengths on each side of every change of method.

use crate::digest::{Log, numbers};
use kernel_runtime::gpu_device;
use std::cmp::Reverse;

/// Keys with their first positions, which show where equal ones go, and how many to sort.
#[gpu_device]
fn tagged(x: u64) -> ([(u32, u8); 170], usize) {
    let keys: [u32; 170] = numbers(x, 2 + x % 50);
    (std::array::from_fn(|index| (keys[index], index as u8)), (x % 171) as usize)
}

#[gpu_device]
fn stable(x: u64) -> u64 {
    let mut log = Log(0);
    let (mut array, len) = tagged(x);
    let slice = &mut array[..len];
    match x % 3 {
        0 => slice.sort(),
        1 => slice.sort_by(|a, b| a.0.cmp(&b.0)),
        _ => slice.sort_by_key(|pair| Reverse(pair.0)),
    }
    log.add(array);
    log.0
}

#[gpu_device]
fn unstable(x: u64) -> u64 {
    let mut log = Log(0);
    let (mut array, len) = tagged(x);
    let slice = &mut array[..len];
    match x % 3 {
        0 => slice.sort_unstable(),
        1 => slice.sort_unstable_by(|a, b| b.cmp(a)),
        _ => slice.sort_unstable_by_key(|pair| (Reverse(pair.0), pair.1)),
    }
    log.add(array);
    log.0
}

#[gpu_device]
fn selecting(x: u64) -> u64 {
    let mut log = Log(0);
    let (mut array, len) = tagged(x);
    let (slice, index) = (&mut array[..len], (x % 11) as usize);
    let (before, nth, after) = match x % 3 {
        0 => slice.select_nth_unstable(index),
        1 => slice.select_nth_unstable_by(index, |a, b| b.cmp(a)),
        _ => slice.select_nth_unstable_by_key(index, |pair| pair.1),
    };
    // The order on each side is unspecified.
    before.sort_unstable();
    after.sort_unstable();
    log.add((before, (nth, after)));
    log.0
}

agrees_with_rustc!(agree_with_rustc: stable, unstable, selecting);

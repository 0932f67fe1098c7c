//! Reductions and scans, against a plain fold over the lanes that stayed.

use super::{BLOCKS, devices, group_of, rank, stayers};
use crate::common;
use kernel_runtime::prelude::*;

/// The map `x * factor + offset`. Composing these is associative and not commutative.
#[gpu_device]
#[derive(Clone, Copy)]
struct Affine {
    factor: u32,
    offset: u64,
}

#[gpu_device]
impl Affine {
    fn of(i: usize) -> Self {
        Self { factor: 2 * i as u32 + 3, offset: (i as u64).wrapping_mul(0x1234_5678_9ABC) }
    }

    fn then(self, next: Self) -> Self {
        let offset = self.offset.wrapping_mul(next.factor as u64).wrapping_add(next.offset);
        Self { factor: self.factor.wrapping_mul(next.factor), offset: offset & 0xFFFF_FFFF }
    }

    fn digest(self) -> u64 {
        (self.factor as u64) << 32 | self.offset & 0xFFFF_FFFF
    }
}

#[gpu_device]
fn number(i: usize) -> i32 {
    (i * 37 % 101) as i32 - 50
}

/// Every third is a NaN.
#[gpu_device]
fn float(i: usize) -> f64 {
    if i.is_multiple_of(3) { f64::NAN } else { number(i) as f64 }
}

#[gpu_kernel]
fn combine(width: usize, stays: &[u8], out: &mut [[u64; 12]]) {
    let i = rank();
    if stays[i] == 0 {
        return;
    }
    let part = warp::part(width);
    let best = part.reduce((number(i), i), |a, b| if b.0 > a.0 { b } else { a });
    out[i] = [
        part.reduce(Affine::of(i), Affine::then).digest(),
        part.inclusive_scan(Affine::of(i), Affine::then).digest(),
        part.exclusive_scan(Affine::of(i), Affine::of(9999), Affine::then).digest(),
        best.1 as u64,
        part.sum(number(i)) as u64,
        part.min(number(i)) as u64,
        part.max(number(i) as u32) as u64,
        part.sum(number(i) as f32) as i64 as u64,
        part.min(float(i)) as i64 as u64,
        part.sum(i as u8) as u64,
        part.inclusive_sum(i as u64),
        part.exclusive_sum(number(i)) as u64,
    ];
}

fn expected(i: usize, group: &[usize]) -> [u64; 12] {
    let (all, before) = (|| group.iter().copied(), || group.iter().copied().filter(|&j| j < i));
    let compose = |lanes: Vec<usize>| lanes.into_iter().map(Affine::of).reduce(Affine::then);
    let sum = all().map(number).sum::<i32>() as u64;
    [
        compose(all().collect()).unwrap().digest(),
        compose(before().chain([i]).collect()).unwrap().digest(),
        compose([9999].into_iter().chain(before()).collect()).unwrap().digest(),
        all().rev().max_by_key(|&j| number(j)).unwrap() as u64,
        sum,
        all().map(number).min().unwrap() as u64,
        all().map(|j| number(j) as u32).max().unwrap().into(),
        sum,
        all().map(float).fold(f64::NAN, f64::min) as i64 as u64,
        all().sum::<usize>() as u64 % 256,
        (before().sum::<usize>() + i) as u64,
        before().map(number).sum::<i32>() as u64,
    ]
}

#[test]
fn any_set_of_lanes_combines_in_order() {
    for device in devices() {
        let widths = [device.warp_size(), 1, 8];
        for (block, width) in BLOCKS.into_iter().flat_map(|block| widths.map(|w| (block, w))) {
            let threads = block.0 * block.1 * block.2;
            let stays = stayers(threads);
            let (sent, mut out) =
                (device.upload(&stays).unwrap(), device.zeros(stays.len()).unwrap());
            launch!(combine, stays.len() / threads, block, (width, &sent, &mut out)).unwrap();
            for (i, got) in
                out.to_vec().unwrap().into_iter().enumerate().filter(|(i, _)| stays[*i] == 1)
            {
                let group = group_of(i, width, threads, &stays);
                assert_eq!(got, expected(i, &group), "thread {i} of {block:?}, among {group:?}");
            }
        }
    }
}

#[gpu_kernel]
fn whole_warp(out: &mut [[u32; 10]]) {
    let lane = warp::lane() as u32;
    out[thread_idx().x] = [
        warp::size() as u32,
        warp::sum(1),
        warp::ballot(true).count_ones(),
        warp::min(lane + 5),
        warp::max(lane as f32) as u32,
        warp::reduce(lane, |_, last| last),
        warp::inclusive_sum(1),
        warp::exclusive_sum(2),
        warp::inclusive_scan(lane + 7, |first, _| first),
        warp::exclusive_scan(1, 100, |a, b| a + b),
    ];
}

/// This also shows up code that takes a warp to have 32 lanes.
#[test]
fn a_partial_warp_counts_only_its_own_lanes() {
    for device in devices() {
        let width = device.warp_size() as u32;
        let mut out = device.zeros(width as usize + 13).unwrap();
        launch!(whole_warp, 1, out.len(), (&mut out,)).unwrap();
        for (i, got) in (0..).zip(out.to_vec().unwrap()) {
            let (n, lane) = (if i < width { width } else { 13 }, i % width);
            assert_eq!(got, [width, n, n, 5, n - 1, n - 1, lane + 1, 2 * lane, 7, 100 + lane]);
        }
    }
}

#[gpu_kernel]
fn parts_apart(out: &mut [u32]) {
    let (i, mut value) = (thread_idx().x, 1);
    for _ in 0..i / 4 % 3 {
        value = warp::part(4).sum(value);
    }
    out[i] = value;
}

#[test]
fn the_parts_of_a_warp_may_take_different_ways() {
    for device in devices() {
        let mut out = device.zeros(64).unwrap();
        launch!(parts_apart, 1, 64, (&mut out,)).unwrap();
        assert_eq!(out.to_vec().unwrap(), Vec::from_iter((0..64).map(|i| 4_u32.pow(i / 4 % 3))));
    }
}

#[test]
fn a_part_of_a_bad_size_panics() {
    let device = common::device();
    let (stays, mut out) = (device.upload(&[1]).unwrap(), device.zeros(1).unwrap());
    for width in [0, 3, 128] {
        let error = common::failure(launch!(combine, 1, 1, (width, &stays, &mut out)));
        common::assert_mentions(&error, &[&format!("parts of {width} lanes"), "combining.rs"]);
    }
}

#[gpu_kernel]
fn unlucky(out: &mut [u64]) {
    let i = thread_idx().x;
    let total = warp::reduce(Affine::of(i), |a, b| {
        assert!(i != 13, "lane {} gives up", i);
        a.then(b)
    });
    out[i] = warp::sum(total.digest());
}

#[test]
fn a_panic_in_the_closure_does_not_hold_up_the_other_lanes() {
    let mut out = common::device().zeros(64).unwrap();
    let error = common::failure(launch!(unlucky, 1, 64, (&mut out,)));
    common::assert_mentions(&error, &["lane 13 gives up"]);
}

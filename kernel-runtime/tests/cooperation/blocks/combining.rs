//! Reductions and scans, against a loop on the host.

use crate::common::{assert_mentions, device, failure};
use kernel_runtime::prelude::*;

#[gpu_device]
fn rank() -> usize {
    thread_idx().x + block_dim().x * (thread_idx().y + block_dim().y * thread_idx().z)
}

/// `x ↦ scale × x + shift`. Composing them is associative, and not commutative.
#[gpu_device]
#[derive(Clone, Copy)]
struct Affine {
    scale: u64,
    shift: Option<u16>,
}

#[gpu_device]
impl Affine {
    fn of(thread: usize) -> Self {
        Self { scale: 2 * thread as u64 + 3, shift: Some(thread as u16) }
    }

    fn then(self, next: Self) -> Self {
        let shift = self.shift.unwrap_or(0).wrapping_mul(next.scale as u16);
        Self {
            scale: self.scale.wrapping_mul(next.scale),
            shift: Some(shift.wrapping_add(next.shift.unwrap_or(0))),
        }
    }

    fn digest(self) -> u64 {
        self.scale << 16 | self.shift.unwrap_or(0) as u64
    }
}

#[gpu_kernel]
fn combine_all(stays: &[u8], out: &mut [[u64; 8]]) {
    let me = rank();
    if stays[me] == 0 {
        return;
    }
    let (map, number) = (Affine::of(me), (me as u32 * 37 + 11) % 101);
    out[block_idx().x * stays.len() + me] = [
        block::reduce(map, Affine::then).digest(),
        block::inclusive_scan(map, |first, next| first.then(next)).digest(),
        block::exclusive_scan(map, Affine::of(7777), Affine::then).digest(),
        block::sum(number) as u64,
        block::min(number as f32) as u64,
        block::max(number as i64) as u64,
        block::inclusive_sum(number) as u64,
        block::exclusive_sum(number as f64) as u64,
    ];
}

fn expected(stays: &[u8]) -> Vec<[u64; 8]> {
    let present = Vec::from_iter((0..stays.len()).filter(|&thread| stays[thread] != 0));
    let maps = Vec::from_iter(present.iter().map(|&thread| Affine::of(thread)));
    let numbers = Vec::from_iter(present.iter().map(|&thread| (thread as u64 * 37 + 11) % 101));
    let fold = |first: Affine, rest: &[Affine]| rest.iter().fold(first, |a, &b| a.then(b)).digest();
    let mut rows = vec![[0; 8]; stays.len()];
    let whole = fold(maps[0], &maps[1..]);
    let (least, most) = (*numbers.iter().min().unwrap(), *numbers.iter().max().unwrap());
    for (place, &thread) in present.iter().enumerate() {
        rows[thread] = [
            whole,
            fold(maps[0], &maps[1..=place]),
            fold(Affine::of(7777), &maps[..place]),
            numbers.iter().sum(),
            least,
            most,
            numbers[..=place].iter().sum(),
            numbers[..place].iter().sum(),
        ];
    }
    rows.repeat(2)
}

fn check(block: (usize, usize, usize), stay: impl Fn(usize) -> bool) {
    let stays = Vec::from_iter((0..block.0 * block.1 * block.2).map(|me| u8::from(stay(me))));
    for device in [32, 64].into_iter().filter_map(|width| device().with_warp_size(width).ok()) {
        let mut out = device.zeros::<[u64; 8]>(2 * stays.len()).unwrap();
        launch!(combine_all, 2, block, (&device.upload(&stays).unwrap(), &mut out)).unwrap();
        assert_eq!(out.to_vec().unwrap(), expected(&stays), "a block of {block:?} on {device}");
    }
}

#[test]
fn blocks_of_any_shape() {
    for block in [(1, 1, 1), (13, 1, 1), (64, 1, 1), (7, 5, 3), (129, 1, 1)] {
        check(block, |_| true);
    }
}

#[test]
fn threads_that_returned_are_left_out() {
    let block = (200, 1, 1);
    check(block, |me| me < 77);
    check(block, |me| me % 3 == 1);
    check(block, |me| me > 69 && !(128..192).contains(&me));
    check(block, |me| me == 199);
}

#[gpu_kernel]
fn checked_total(value: u16, out: &mut [u16]) {
    let total = block::reduce(value, |a, b| a.checked_add(b).expect("too much"));
    block::reduce((), |(), ()| ());
    out[thread_idx().x] = total;
}

#[test]
fn the_closure_sees_only_true_pairs_and_may_panic() {
    let mut out = device().zeros::<u16>(1024).unwrap();
    for (threads, value) in [(1024, 63), (96, 682)] {
        launch!(checked_total, 1, threads, (value, &mut out)).unwrap();
        assert_eq!(out.to_vec().unwrap()[..threads], vec![value * threads as u16; threads]);
    }
    assert_mentions(&failure(launch!(checked_total, 1, 1024, (64, &mut out))), &["too much"]);
}

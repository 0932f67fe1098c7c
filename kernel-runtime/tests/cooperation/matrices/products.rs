//! Products, against plain loops.

use super::stage;
use crate::common::devices;
use kernel_runtime::matrix::{Accumulator, FragmentA, FragmentB, LANES, MatrixElement};
use kernel_runtime::prelude::*;

/// Whole numbers from -8 to 8, in no pattern.
fn numbers(len: usize, seed: u64) -> Vec<f32> {
    let hash = |i: usize| (i as u64 + seed).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(23);
    (0..len).map(|i| (hash(i).wrapping_mul(hash(i)) % 17) as f32 - 8.0).collect()
}

const STRIDE: usize = 56;
const LEN: usize = 64 * STRIDE;

/// Each 32 threads add (32 × 32) × (32 × 48), from a corner of their own. Bit 0 of `ways` transposes
/// `a`, bit 1 transposes `b`, and bit 2 reads them from shared memory.
#[gpu_kernel]
pub fn product<T: MatrixElement>(ways: u32, a: &[T], b: &[T], c: &mut [f32]) {
    let (near_a, near_b) = (shared!([T; LEN]), shared!([T; LEN]));
    stage(a, near_a);
    stage(b, near_b);
    let team = (thread_idx().y * block_dim().x + thread_idx().x) / LANES;
    let start = team * (3 * STRIDE + 8);
    let a: FragmentA<T, 2, 2> = match ways & 5 {
        0 => FragmentA::load(a, start, STRIDE),
        1 => FragmentA::load_transposed(a, start, STRIDE),
        4 => FragmentA::load(near_a, start, STRIDE),
        _ => FragmentA::load_transposed(near_a, start, STRIDE),
    };
    let b: FragmentB<T, 2, 3> = match ways & 6 {
        0 => FragmentB::load(b, start, STRIDE),
        2 => FragmentB::load_transposed(b, start, STRIDE),
        4 => FragmentB::load(near_b, start, STRIDE),
        _ => FragmentB::load_transposed(near_b, start, STRIDE),
    };
    let mut sums = Accumulator::load_sums(c, team * 32 * 52 + 4, 52);
    sums.add_product(&a, &b);
    sums.store(c, team * 32 * 52 + 4, 52);
}

fn check_products<T: MatrixElement>(narrow: fn(f32) -> T) {
    let (a, b, c) = (numbers(LEN, 1), numbers(LEN, 9000), numbers(64 * 52, 20_000));
    for (device, ways) in devices().iter().flat_map(|device| (0..8).map(move |w| (device, w))) {
        let mut expected = c.clone();
        for (team, row, column) in (0..2 * 32 * 48).map(|i| (i / 48 / 32, i / 48 % 32, i % 48)) {
            let at = |bit: u32, row: usize, column: usize| {
                let (row, column) = if ways & bit == 0 { (row, column) } else { (column, row) };
                team * (3 * STRIDE + 8) + row * STRIDE + column
            };
            let sum: f32 = (0..32).map(|k| a[at(1, row, k)] * b[at(2, k, column)]).sum();
            expected[(team * 32 + row) * 52 + 4 + column] += sum;
        }
        let halves = |values: &[f32]| values.iter().copied().map(narrow).collect::<Vec<_>>();
        let (a, b) = (device.upload(&halves(&a)).unwrap(), device.upload(&halves(&b)).unwrap());
        let mut c = device.upload(&c).unwrap();
        launch!(product, 1, (16, 4), (ways, &a, &b, &mut c)).unwrap();
        assert!(c.to_vec().unwrap() == expected, "ways {ways}, {} lanes", device.warp_size());
    }
}

#[test]
fn f16_from_any_memory_either_way_round() {
    check_products(f16::from_f32);
}

#[test]
fn bf16_from_any_memory_either_way_round() {
    check_products(bf16::from_f32);
}

#[gpu_device]
fn left(row: usize, column: usize) -> f32 {
    ((3 * row + column * column) % 7) as f32 - 3.0
}

#[gpu_device]
fn right(row: usize, column: usize) -> f32 {
    ((row * row * row + 2 * column + row * column) % 5) as f32 - 2.0
}

#[gpu_kernel]
fn chain(out: ViewMut2<f32>) {
    // The second half of a wide warp may leave.
    if thread_idx().x >= LANES {
        return;
    }
    let a = FragmentA::<f16>::from_fn(|row, column| f16::from_f32(left(row, column)));
    let b = FragmentB::<f16>::from_fn(|row, column| f16::from_f32(right(row, column)));
    let (mut first, mut second) = (Accumulator::fill(1.0), Accumulator::fill(0.5));
    first.add_product(&a, &b);
    let scaled = first.map(|row, _, sum| sum + row as f32);
    second.add_product(&scaled.to_factor(f16::from_f32), &b);
    second.for_each(|row, column, sum| out[(row, column)] += sum);
}

#[test]
fn a_product_can_be_the_factor_of_another() {
    let first = |row, column| (0..16).map(|k| left(row, k) * right(k, column)).sum::<f32>();
    let term = |row, k, column| (1.0 + first(row, k) + row as f32) * right(k, column);
    let second = |i: usize| 0.5 + (0..16).map(|k| term(i / 16, k, i % 16)).sum::<f32>();
    for device in devices() {
        let mut out = device.zeros(256).unwrap();
        launch!(chain, 1, 40, (out.view_mut((16, 16)).unwrap(),)).unwrap();
        assert_eq!(out.to_vec().unwrap(), (0..256).map(second).collect::<Vec<_>>());
    }
}

#[gpu_kernel]
fn past_the_range_of_f16(out: &mut [f32]) {
    let (mut sums, large) = (Accumulator::<1, 1>::fill(0.0), f16::from_f32(1024.0));
    sums.add_product(&FragmentA::<f16>::fill(large), &FragmentB::fill(large));
    sums.store(out, 0, 16);
}

#[test]
fn sums_are_kept_in_f32() {
    let mut out = crate::common::device().zeros(256).unwrap();
    launch!(past_the_range_of_f16, 1, 32, (&mut out,)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [16.0 * 1024.0 * 1024.0; 256]);
}

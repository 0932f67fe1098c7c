//! Reductions, scans, votes and shuffles, with and without gaps among the threads.

use super::harness::{SHAPES, kernels, number, place};
use kernel_runtime::CpuPath;
use kernel_runtime::prelude::*;

kernels! {
    CpuPath::Split, &SHAPES;

    fn inside_expressions(x: &[u32], out: &mut [u32]) {
        let value = x[number()] as f32 / 7.0;
        let mean = block::sum(value) / (block_dim().x * block_dim().y) as f32;
        let spread = (block::sum((value - mean) * (value - mean)) + 0.5).sqrt();
        out[number()] = 1;
        out[number()] += (value.max(warp::min(value) + warp::sum(spread)) / spread).to_bits() / 2;
    }

    fn scans_with_gaps(x: &[u32], out: &mut [u32]) {
        let (value, factor) = (x[number()], block_idx().x as u32 + 2);
        if block_idx().x > 0 && value % 5 < block_idx().x as u32 {
            return;
        }
        let affine = |a: (u32, u32), b: (u32, u32)| (a.0.wrapping_mul(b.0), a.1.wrapping_mul(b.0).wrapping_add(b.1));
        let step = (factor, value);
        out[number()] = block::inclusive_scan(step, affine).1
            ^ block::exclusive_scan(step, (1, value), affine).1
            ^ warp::exclusive_scan(step, (1, factor), affine).1
            ^ warp::reduce(step, affine).1
            ^ block::exclusive_sum(value)
            ^ warp::inclusive_sum(value)
            ^ block::reduce(value, u32::max);
    }

    fn parts_and_votes(x: &[u32], out: &mut [u32]) {
        let (eight, value) = (warp::part(8), x[number()]);
        let votes = eight.ballot(value % 2 == 0) as u32 + u32::from(warp::part(2).all(value > 300));
        warp::sync();
        out[number()] = eight.sum(value) + votes + u32::from(sync_threads_all(value != 77));
    }

    fn a_histogram_in_shared_atomics(x: &[u32], out: &mut [u32]) {
        let mut bins = shared!([Atomic<u32>; 16]);
        if place().0 < 16 {
            bins[place().0].store(0);
        }
        sync_threads();
        bins[x[number()] as usize % 16].fetch_add(1);
        sync_threads();
        out[number()] = bins[place().0 % 16].load();
    }
}

kernels! {
    CpuPath::Split, &[(128, 1), (16, 8)];

    fn shuffles(x: &[u32], out: &mut [u32]) {
        let (mut value, mut by) = (x[number()], warp::size() / 2);
        while by > 0 {
            value += warp::shuffle_down(value, by);
            by /= 2;
        }
        let far = warp::shuffle((value, true), x[number()] as usize % 70).0;
        out[number()] = far + warp::shuffle_xor(value, 3) + warp::shuffle_up(value, 2);
    }
}

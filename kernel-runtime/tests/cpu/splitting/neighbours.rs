//! Guards and loops that neighbouring threads take together.

use super::harness::{BLOCKS, SHAPES, compare, kernels, number};
use kernel_runtime::CpuPath;
use kernel_runtime::prelude::*;

kernels! {
    CpuPath::Split, &SHAPES;

    fn guards(x: &[u32], out: &mut [u32]) {
        let (column, row, i) = (thread_idx().x, thread_idx().y, global_idx().x);
        let mut value = 1;
        if i >= 200 || row == 5 {
            return;
        }
        sync_threads();
        if column > 0 && column - 1 < 9 || 40 <= i && i != 43 {
            value += x[i];
            if warp::lane() == 3 || column % 32 > 29 {
                value *= 2;
            }
        }
        if i.wrapping_sub(0) < 1 || block_idx().x == 1 {
            value += 5;
        }
        out[number()] = value;
    }

    fn a_warp_for_each_row(x: &[u32], out: &mut [u32]) {
        let (row, lane) = (global_idx().x / warp::size(), thread_idx().x % warp::size());
        let (weights, mut sum) = (&x[row * 100..][..100], 0.0);
        for k in (lane..100 - row).step_by(warp::size()) {
            sum += weights[k] as f32 / (x[k] + 1) as f32;
        }
        out[number()] = warp::sum(sum).to_bits();
    }

    fn a_stride_written_with_while(x: &[u32], out: &mut [u32]) {
        let mut k = thread_idx().x + thread_idx().y;
        let (mut most, mut turns) = (0, 0);
        while k < 300 {
            most = most.max(x[k + block_idx().x]);
            turns += 1;
            k += block_dim().x;
        }
        let (mut late, none) = (thread_idx().x + 10, x[0] as usize);
        while late < 5 {
            turns += 1;
            late += 64 / none;
        }
        out[number()] = block::max(most) + turns;
    }

    fn iterations_that_end_at_different_times(x: &[u32], out: &mut [u32]) {
        let (re, im) = (global_idx().x as f32 / 150.0 - 1.9, x[number()] as f32 / 2000.0);
        let (mut a, mut b, mut steps) = (0.0, 0.0, 0);
        sync_threads();
        while steps < 50 && a * a + b * b <= 4.0 {
            (a, b) = (a * a - b * b + re, 2.0 * a * b + im);
            steps += 1;
        }
        let mut root = 1.0_f32;
        'newton: for turn in 0..thread_idx().x as u32 {
            if (root * root - im).abs() < 1e-4 * re.abs() {
                break 'newton;
            }
            (root, steps) = (0.5 * (root + im / root), steps + turn);
        }
        loop {
            let next = root * root * 0.5 - re;
            if next > 1.0 || steps > 70 {
                break;
            }
            (root, steps) = (next, steps + 1);
        }
        out[number()] = steps + root.to_bits() / 2 + re as u32;
    }

    fn a_filter_over_shared_taps(x: &[u32], out: &mut [u32]) {
        let taps = shared!([f32; 9]);
        let (i, count, mut sum) = (global_idx().x, block_idx().x + 6, 0.0);
        if thread_idx().x < 9 && thread_idx().y == 0 {
            taps[thread_idx().x] = x[i] as f32;
        }
        sync_threads();
        for k in 0..count {
            let at = i + k;
            sum += taps[k] / (x[at] as f32 + 0.5).sqrt();
        }
        out[number()] = f32::to_bits(sum);
    }

    fn a_column_for_each_thread(x: &[u32], out: &mut [u32]) {
        let (column, mut sum) = (global_idx().x, 0);
        sync_threads();
        if column < 150 {
            for k in 0..20 + thread_idx().y {
                sum = sum / 2 + x[k * 150 + column] * x[k];
            }
        }
        out[number()] = sum;
    }
}

#[gpu_kernel]
fn own_elements(x: &[u32], out: &mut [u32]) {
    let i = global_idx().x;
    if i + 5 < out.len() {
        out[i] = x[i];
    }
    for i in grid_stride(out.len() - 1) {
        out[i] += x[i + 1];
    }
}

#[test]
fn threads_that_never_meet_are_split_where_that_is_optimised() {
    let path = if cfg!(debug_assertions) { CpuPath::Loop } else { CpuPath::Split };
    compare(kernel!(own_elements), path, &[(128, 1), (75, 1)], &|shape, x, out| {
        launch!(own_elements, BLOCKS - 1, shape, (x, out))
    });
}

/// Only the first hundred are opened.
macro_rules! guarded {
    ($($limit:literal)*) => {
        kernels! {
            CpuPath::Split, &SHAPES;

            fn the_rest_stay_whole(x: &[u32], out: &mut [u32]) {
                let (i, mut sum) = (thread_idx().x, x[1]);
                sync_threads();
                $(
                    if i < $limit { sum += 1; }
                    if i > $limit { sum += 2; }
                    if i == $limit { sum *= 2; }
                    if i > $limit + 40 { sum += 3; }
                )*
                out[number()] = sum;
            }
        }
    };
}

guarded!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27);

//! Barriers inside every kind of control flow.

use super::harness::{SHAPES, kernels, number, place};
use kernel_runtime::CpuPath;
use kernel_runtime::prelude::*;

#[gpu_device]
fn halved(count: usize) -> usize {
    count.div_ceil(2)
}

kernels! {
    CpuPath::Split, &SHAPES;

    fn while_with_a_uniform_counter(x: &[u32], out: &mut [u32]) {
        let mut partial = shared!([u32; 128]);
        let (me, mut count) = (place().0, block_dim().x * block_dim().y);
        partial[me] = x[number()];
        while count > 1 {
            let half = count.div_ceil(2);
            sync_threads();
            if me + half < count {
                partial[me] += partial[me + half];
            }
            count = half;
        }
        sync_threads();
        out[number()] = partial[0];
    }

    fn nested_loops_with_labels(x: &[u32], out: &mut [u32]) {
        let ring = shared!([u32; 128]);
        let ((me, count), mut value) = (place(), x[number()]);
        'outer: for round in (1..9).rev() {
            let mut turn = 0;
            loop {
                turn += 1;
                ring[me] = value;
                sync_threads();
                value = value / 2 + ring[(me + round) % count];
                sync_threads();
                if round == 2 {
                    break 'outer;
                } else if turn == round % 3 {
                    continue 'outer;
                }
                if turn > 2 {
                    break;
                }
            }
            value += 1;
        }
        out[number()] = value;
    }

    fn branches_that_blocks_take_differently(x: &[u32], out: &mut [u32]) {
        let word = shared!([u32; 1]);
        let mut value = x[number()];
        match block_idx().x {
            0 => value += block::max(value),
            other if other % 2 == 1 => 'skip: {
                if x[other] > 5000 {
                    break 'skip;
                }
                value = block::sum(value) + other as u32;
            }
            _ => {}
        }
        if let Some(before) = block_idx().x.checked_sub(1) && before < 1 {
            if place().0 == 3 {
                word[0] = value + 7;
            }
            sync_threads();
            value += word[0];
        } else {
            value += 1;
        }
        out[number()] = value;
    }

    fn a_loop_that_memory_or_a_vote_ends(x: &[u32], out: &mut [u32]) {
        let left = shared!([u32; 1]);
        let mut value = x[number()];
        while sync_threads_any(value > 3) {
            value -= value / 3;
        }
        if place().0 == 0 {
            left[0] = 4;
        }
        sync_threads();
        while left[0] > 0 {
            value += left[0];
            sync_threads();
            if place().0 == 1 {
                left[0] -= 1;
            }
            sync_threads();
        }
        out[number()] = value;
    }

    fn bounds_from_a_helper(x: &[u32], out: &mut [u32]) {
        let mut value = x[number()];
        for _ in 0..halved(block_idx().x + 4) {
            value = block::min(value) + value / 2;
        }
        out[number()] = value;
    }

    fn threads_that_return_along_the_way(x: &[u32], out: &mut [u32]) {
        let mut count = 0;
        for round in 0..6 {
            if x[number()] % 8 == round {
                out[number()] = count;
                return;
            }
            count += sync_threads_count(true) as u32;
            let Some(_) = (block_idx().x + round as usize).checked_sub(1) else { return };
        }
        out[number()] = count;
    }

    fn a_barrier_in_a_last_branch(x: &[u32], out: &mut [u32]) {
        let staged = shared!([u32; 128]);
        let me = place().0;
        staged[me] = x[number()];
        if !me.is_multiple_of(3) {
            sync_threads();
            out[number()] = staged[me - 1];
        }
    }

    fn warps_that_go_their_own_ways(x: &[u32], out: &mut [u32]) {
        let (own_warp, mut value) = (place().0 / warp::size(), x[number()]);
        for round in own_warp..5 {
            if (round + own_warp) % 3 == 2 {
                continue;
            }
            value = value % 100 + warp::max(value);
            if warp::any(value % 61 == 0) {
                break;
            }
        }
        let extra = if own_warp == 1 { warp::sum(value) } else { warp::broadcast(value) + 1 };
        out[number()] = block::sum(extra % 1000) + value;
    }
}

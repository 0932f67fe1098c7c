//! A lane that panics does not hang the warp that waits for it.

use crate::common::{assert_mentions, device, failure};
use kernel_runtime::prelude::*;
use kernel_runtime::{Backend, Kernel};

#[gpu_kernel]
fn vote(limit: &[u32], turns: &mut [u32]) {
    let mut turn = 0_u32;
    loop {
        let is_done = warp::lane() == 3 && {
            assert!(limit[0] > 0, "the lane gives up");
            turn == limit[0]
        };
        if warp::any(is_done) {
            break;
        }
        turn = turn.wrapping_add(1);
    }
    turns[thread_idx().x] = turn;
}

#[gpu_device]
#[inline(never)]
fn total(share: u32) -> u32 {
    warp::sum(share)
}

#[gpu_kernel]
fn sum_in_helper(limit: &[u32], turns: &mut [u32]) {
    assert!(warp::lane() != 3 || limit[0] > 0, "the lane gives up");
    let mut turn = 0;
    while turn < 5 {
        turn += total(u32::from(warp::lane() == 3));
    }
    turns[thread_idx().x] = turn;
}

#[gpu_kernel]
fn share(limit: &[u32], turns: &mut [u32]) {
    let mut count = shared!([u32; 1]);
    if warp::lane() == 0 {
        count[0] = 0;
    }
    warp::sync();
    while count[0] < 5 {
        warp::sync();
        if warp::lane() == 3 {
            assert!(limit[0] > 0, "the lane gives up");
            count[0] += 1;
        }
        warp::sync();
    }
    turns[thread_idx().x] = count[0];
}

#[gpu_kernel]
fn vote_in_a_for(limit: &[u32], turns: &mut [u32]) {
    assert!(warp::lane() != 3 || limit[0] > 0, "the lane gives up");
    for turn in 0..u64::MAX {
        if warp::any(warp::lane() == 3 && turn == 5) {
            turns[thread_idx().x] = turn as u32;
            return;
        }
    }
}

#[gpu_kernel]
fn barrier_in_a_for(limit: &[u32], turns: &mut [u32]) {
    let mut count = shared!([u32; 1]);
    if warp::lane() == 0 {
        count[0] = 0;
    }
    sync_threads();
    for _ in 0..u64::MAX {
        if count[0] == 5 {
            break;
        }
        sync_threads();
        if warp::lane() == 3 {
            assert!(limit[0] > 0, "the lane gives up");
            count[0] += 1;
        }
        sync_threads();
    }
    turns[thread_idx().x] = count[0];
}

#[test]
fn a_warp_stops_waiting_for_a_lane_that_has_panicked() {
    macro_rules! check {
        ($($kernel:ident)*) => {$(
            let [bad, good] = [0, 5].map(|limit| device().upload(&[limit]).unwrap());
            let [mut spoiled, mut turns] = [(); 2].map(|()| device().zeros(32).unwrap());
            let error = failure(launch!($kernel, 1, 32, (&bad, &mut spoiled)));
            assert_mentions(&error, &["the lane gives up"]);
            launch!($kernel, 1, 32, (&good, &mut turns)).unwrap();
            assert_eq!(turns.to_vec().unwrap(), [5; 32]);
        )*};
    }
    check!(vote sum_in_helper share vote_in_a_for barrier_in_a_for);
}

#[gpu_kernel]
fn butterfly(values: &[u32], sums: &mut [u32]) {
    let (mut sum, mut distance) = (values[values[0] as usize], values[1] as usize);
    while distance > 0 {
        sum = sum.wrapping_add(warp::shuffle_xor(sum, distance));
        sum ^= warp::sum(sum)
            ^ warp::reduce(sum, |a, b| a | b)
            ^ warp::inclusive_scan(sum, |a, b| a | b);
        distance /= 2;
    }
    sums[thread_idx().x] = sum;
}

#[gpu_kernel]
fn tiles(last: usize, values: &[u32], sums: &mut [u32]) {
    for start in (0..=last).step_by(32) {
        if start > values.len() {
            break;
        }
        sums[thread_idx().x] ^= block::max(values[start + thread_idx().x]);
    }
}

#[test]
fn a_loop_that_no_other_lane_can_prolong_does_not_poll() {
    let polls = |kernel: Kernel| kernel.source(Backend::Cuda).unwrap().contains("rs_must_stop");
    assert!(polls(kernel!(vote)) && !polls(kernel!(butterfly)) && !polls(kernel!(tiles)));
}

//! Barriers, and the threads that never reach them.

use crate::common::{assert_mentions, device, failure};
use kernel_runtime::prelude::*;

#[gpu_kernel]
fn reverse(values: &mut [u32]) {
    let mut staged = shared!([u32; 128]);
    let me = thread_idx().x;
    if me >= values.len() {
        return;
    }
    assert!(values[me] != 13, "unlucky value at {me}");
    staged[me] = values[me];
    sync_threads();
    values[me] = staged[values.len() - 1 - me];
}

#[test]
fn threads_that_returned_hold_up_nothing() {
    let mut values = device().upload(&[1_u32, 2, 3, 4, 5]).unwrap();
    launch!(reverse, 1, 128, (&mut values,)).unwrap();
    assert_eq!(values.to_vec().unwrap(), [5, 4, 3, 2, 1]);
}

#[test]
fn a_thread_that_panicked_holds_up_nothing() {
    let mut values = device().upload(&[1_u32, 2, 13, 4, 5]).unwrap();
    assert_mentions(&failure(launch!(reverse, 1, 128, (&mut values,))), &["unlucky value at 2"]);
}

#[gpu_device]
fn each_round(rounds: u32, mut step: impl FnMut(u32)) {
    for round in 0..rounds {
        step(round);
        sync_threads();
    }
}

#[gpu_kernel]
fn fail_in_round(failing: u32, finished: &mut [u32]) {
    each_round(4, |round| {
        assert!(round != failing || thread_idx().x % 5 != 2, "failed in round {round}");
        sync_threads();
    });
    finished[global_idx().x] = 1;
}

#[test]
fn a_panic_leaves_through_closures_and_loops_with_barriers() {
    let mut finished = device().zeros::<u32>(300).unwrap();
    let error = failure(launch!(fail_in_round, 3, 100, (2, &mut finished)));
    assert_mentions(&error, &["failed in round 2"]);
    finished.clear_poison();
    launch!(fail_in_round, 3, 100, (9, &mut finished)).unwrap();
    assert_eq!(finished.to_vec().unwrap(), [1; 300]);
}

/// Were the others not stopped, they would take the same job until `rounds` gave out.
#[gpu_kernel]
fn work_queue(jobs: &[u32], gave_out: &mut [u32]) {
    let mut job = shared!([u32; 1]);
    let mut rounds = 0;
    while rounds < 100_000 {
        if thread_idx().x == 0 {
            job[0] = jobs[rounds];
        }
        sync_threads();
        if job[0] == 0 {
            return;
        }
        sync_threads();
        rounds += 1;
    }
    gave_out[0] = 1;
}

#[test]
fn a_loop_that_waits_on_a_panicked_thread_ends() {
    let (jobs, mut gave_out) = (device().upload(&[3_u32, 4]).unwrap(), device().zeros(1).unwrap());
    let error = failure(launch!(work_queue, 1, 3, (&jobs, &mut gave_out)));
    assert_mentions(&error, &["the len is 2 but the index is 2"]);
    gave_out.clear_poison();
    assert_eq!(gave_out.to_vec().unwrap(), [0]);
}

#[gpu_kernel]
fn votes(stay: usize, out: &mut [[usize; 5]]) {
    let me = thread_idx().x + block_dim().x * thread_idx().y;
    if me >= stay {
        return;
    }
    out[me] = [
        sync_threads_count(me.is_multiple_of(3)),
        sync_threads_all(me < stay) as usize,
        sync_threads_all(me != 4) as usize,
        sync_threads_any(me == stay - 1) as usize,
        sync_threads_any(me >= stay) as usize,
    ];
}

#[test]
fn votes_count_the_threads_that_came() {
    for stay in [5, 70, 150] {
        let mut out = device().zeros::<[usize; 5]>(stay).unwrap();
        launch!(votes, 1, (15, 10), (stay, &mut out)).unwrap();
        assert_eq!(out.to_vec().unwrap(), vec![[stay.div_ceil(3), 1, 0, 1, 0]; stay]);
    }
}

#[gpu_kernel]
fn positions(out: &mut [usize]) {
    let before = global_idx();
    sync_threads();
    let (at, thread) = (global_idx(), thread_idx());
    assert!(at == before);
    out[(at.z * 8 + at.y) * 32 + at.x] = (thread.z * 8 + thread.y) * 16 + thread.x;
}

#[test]
fn a_thread_keeps_its_position_across_a_barrier() {
    let mut out = device().zeros::<usize>(32 * 8 * 16).unwrap();
    launch!(positions, (2, 1, 2), (16, 8, 8), (&mut out,)).unwrap();
    let expected = (0..out.len()).map(|i| i / 32 % 64 * 16 + i % 16);
    assert_eq!(out.to_vec().unwrap(), Vec::from_iter(expected));
}

//! Threads that wait for each other through atomics.

use crate::common::{assert_mentions, device, failure};
use kernel_runtime::prelude::*;

/// Each block waits for the one that started before it.
#[gpu_kernel]
fn relay(tickets: &[Atomic<usize>], ready: &[Atomic<u32>], totals: &mut [usize]) {
    let turn = tickets[0].fetch_add(1);
    let mut total = turn;
    if turn > 0 {
        while ready[turn - 1].load_acquire() == 0 {}
        total += totals[turn - 1];
    }
    totals[turn] = total;
    ready[turn].store_release(1);
}

#[test]
fn a_release_publishes_data_to_another_block() {
    let (mut tickets, mut ready) = (device().zeros(1).unwrap(), device().zeros(100).unwrap());
    let mut totals = device().zeros(100).unwrap();
    launch!(relay, 100, 1, (&mut tickets, &mut ready, &mut totals)).unwrap();
    assert_eq!(totals.to_vec().unwrap(), Vec::from_iter((0..100).map(|n| n * (n + 1) / 2)));
}

/// One lane of each warp takes part, since lanes in lockstep cannot wait for each other.
#[gpu_kernel]
fn locked(state: &[Atomic<u32>], data: &mut [u32]) {
    if warp::lane() != 0 {
        return;
    }
    while state[0].compare_exchange_acq_rel(0, 1).is_err() {}
    data[0] += 1;
    state[0].swap_acq_rel(0);
    fence_block();
    fence_system();
    if state[1].fetch_add_acq_rel(1) as usize == grid_dim().x * block_dim().x / warp::size() - 1 {
        fence_device();
        data[1] = data[0];
    }
}

#[test]
fn a_lock_guards_plain_data_and_the_last_thread_sees_it_all() {
    let (mut state, mut data) = (device().zeros(2).unwrap(), device().zeros(2).unwrap());
    launch!(locked, 8, 128, (&mut state, &mut data)).unwrap();
    assert_eq!(data.to_vec().unwrap(), [(1024 / device().warp_size()) as u32; 2]);
}

#[gpu_device]
fn wait_for(flag: &Atomic<u32>, way: usize) {
    match way {
        0 => while flag.load() == 0 {},
        1 => while flag.compare_exchange(1, 1).is_err() {},
        2 => while flag.fetch_or(0) == 0 {},
        _ => _ = (0_u64..).find(|_| flag.load_acquire() == 1),
    }
}

/// The producer is the last thread, so that those which run in order must give way to it.
#[gpu_kernel]
fn consume(way: usize, fails: bool, flag: &[Atomic<u32>], done: &[Atomic<u32>]) {
    let (i, last) = (global_idx().x, grid_dim().x * block_dim().x - 1);
    if i == last {
        assert!(!fails, "the producer gives up");
        flag[0].store(1);
    } else if i / warp::MAX_SIZE != last / warp::MAX_SIZE {
        wait_for(&flag[0], way);
        done[0].fetch_add(1);
    }
}

#[test]
fn a_producer_that_panics_does_not_hang_its_consumers() {
    for (way, (blocks, threads)) in (0..4).flat_map(|way| [(way, (1, 128)), (way, (2, 64))]) {
        let [mut flag, mut done] = [(); 2].map(|()| device().zeros(1).unwrap());
        let error = failure(launch!(consume, blocks, threads, (way, true, &mut flag, &mut done)));
        assert_mentions(&error, &["the producer gives up"]);

        flag.clear_poison();
        done.clear_poison();
        launch!(consume, blocks, threads, (way, false, &mut flag, &mut done)).unwrap();
        assert_eq!(done.to_vec().unwrap(), [64]);
    }
}

/// Nothing else in this kernel or the next tells the CPU that its threads wait for each other.
#[gpu_kernel]
fn poll_in_condition(flag: &[Atomic<u32>]) {
    match thread_idx().x {
        0 => while flag[0].fetch_and(u32::MAX) == 0 {},
        127 => flag[0].store(1),
        _ => {}
    }
}

#[gpu_kernel]
fn poll_with_zero(flag: &[Atomic<u32>]) {
    match thread_idx().x {
        0 => loop {
            let seen = flag[0].fetch_add(0);
            if seen == 2 {
                break;
            }
        },
        127 => flag[0].store(2),
        _ => {}
    }
}

#[test]
fn a_thread_may_poll_with_an_update_that_changes_nothing() {
    let mut flag = device().zeros(1).unwrap();
    launch!(poll_in_condition, 1, 128, (&mut flag,)).unwrap();
    assert_eq!(flag.to_vec().unwrap(), [1]);
    launch!(poll_with_zero, 1, 128, (&mut flag,)).unwrap();
    assert_eq!(flag.to_vec().unwrap(), [2]);
}

#[gpu_kernel]
fn visit(edges: &[u32], reached: &mut [u32], changed: &[Atomic<u32>]) {
    for edge in grid_stride(edges.len()) {
        reached[edges[edge] as usize] = 1;
        changed[0].store(1);
    }
}

#[test]
fn many_threads_may_store_the_same_value_to_one_flag() {
    let edges = device().upload(&Vec::from_iter((0..500).map(|edge| edge % 2 * 2))).unwrap();
    let (mut reached, mut changed) = (device().zeros(3).unwrap(), device().zeros(1).unwrap());
    launch!(visit, 4, 64, (&edges, &mut reached, &mut changed)).unwrap();
    assert_eq!((reached.to_vec().unwrap(), changed.to_vec().unwrap()), (vec![1, 0, 1], vec![1]));
}

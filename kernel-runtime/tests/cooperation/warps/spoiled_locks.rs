//! A panic leaves a lock held, and more launches follow it.

use crate::common::{assert_mentions, device};
use kernel_emulator::{Emulator, Vendor, calls_to};
use kernel_runtime::prelude::*;

#[gpu_kernel]
fn divide_under_lock(by: u32, lock: &[Atomic<u32>], out: &mut [u32]) {
    let mut tries = 0_u64;
    while lock[0].compare_exchange_acq_rel(0, 1).is_err() {
        tries += 1;
    }
    out[0] = 12 / by + tries as u32;
    lock[0].store_release(0);
}

#[gpu_kernel]
fn take_both(first: &[Atomic<u32>], second: &[Atomic<u32>]) {
    while first[0].swap_acq_rel(1) == 1 {}
    while second[0].swap_acq_rel(1) == 1 {}
    second[0].store_release(0);
    first[0].store_release(0);
}

#[gpu_kernel]
fn count_to(end: u32, count: &[Atomic<u32>]) {
    while count[0].fetch_add(1) + 1 < end {}
}

#[gpu_kernel]
fn copy_first(from: &[u32], to: &mut [u32]) {
    to[0] = from[0];
}

#[gpu_kernel]
fn in_turn(own: u32, step: &[u32], turn: &[Atomic<u32>]) {
    while turn[0].load_acquire() != own {}
    turn[0].store_release(own + step[0]);
}

#[gpu_kernel]
fn double(value: &[Atomic<u32>]) {
    _ = value[0].fetch_update(|old| Some(old.wrapping_mul(2)));
}

fn word() -> Buffer<u32> {
    device().zeros(1).unwrap()
}

/// Only the CPU knows of the panic yet.
fn held_lock() -> Buffer<u32> {
    let mut lock = device().zeros(2).unwrap();
    _ = launch!(divide_under_lock, 1, 1, (0, &mut lock, &mut word()));
    lock
}

/// `take` tries the lock before the host has seen the panic, and again afterwards.
#[track_caller]
fn assert_gives_up(mut take: impl FnMut(&mut Buffer<u32>, &mut Buffer<u32>)) {
    let mut lock = held_lock();
    for _ in 0..2 {
        let mut out = word();
        take(&mut lock, &mut out);
        assert_mentions(&out.get(0).unwrap_err(), &["divide by zero"]);
    }
}

fn take(lock: &mut DeviceSlice<u32>, out: &mut Buffer<u32>) {
    launch!(divide_under_lock, 1, 1, (3, lock, out)).unwrap();
}

#[test]
fn it_hangs_no_later_launch_however_much_lies_between() {
    for between in [0, 1, 62, 63, 64, 200] {
        assert_gives_up(|lock, out| {
            let mut other = word();
            (0..between).for_each(|_| launch!(count_to, 1, 1, (0, &mut other)).unwrap());
            take(lock, out);
        });
    }
}

#[test]
fn it_hangs_no_launch_on_a_part_a_copy_or_what_a_fill_has_left() {
    assert_gives_up(|lock, out| take(&mut lock[..1], out));
    assert_gives_up(|lock, out| take(&mut lock.to_device(&device()).unwrap(), out));
    assert_gives_up(|lock, out| {
        lock[1..].fill(0).unwrap();
        take(lock, out);
    });
}

#[test]
fn it_hangs_no_launch_on_another_stream() {
    let stream = device().stream().unwrap();
    assert_gives_up(|lock, out| {
        launch!(divide_under_lock, 1, 1, (3, lock, out), stream = &stream).unwrap();
    });
    assert_gives_up(|lock, out| {
        launch!(count_to, 1, 1, (0, &mut lock[1..]), stream = &stream).unwrap();
        take(lock, out);
    });
}

#[test]
fn it_hangs_no_graph() {
    let mut graph = Graph::new(&device());
    assert_gives_up(|lock, out| {
        graph.run(|| out.fill(5).map(|()| take(lock, out))).unwrap();
    });
    let mut copy = device().zeros(2).unwrap();
    assert_gives_up(|lock, out| {
        let copy_and_take =
            || copy.fill(0).and(copy.copy_from(lock)).map(|()| take(&mut copy, out));
        graph.run(copy_and_take).unwrap();
    });
}

#[test]
fn it_hangs_nothing_that_takes_a_kernels_copy_of_it() {
    let mut graph = Graph::new(&device());
    let copy_and_take = |lock: &Buffer<u32>, copy: &mut Buffer<u32>, out: &mut Buffer<u32>| {
        copy.fill(0)
            .and_then(|()| launch!(copy_first, 1, 1, (lock, copy)))
            .map(|()| take(copy, out))
    };
    assert_gives_up(|lock, out| copy_and_take(lock, &mut word(), out).unwrap());
    let mut copy = word();
    assert_gives_up(|lock, out| graph.run(|| copy_and_take(lock, &mut copy, out)).unwrap());
}

#[test]
fn a_launch_that_did_not_run_hangs_none_that_waits_for_its_turn_to_end() {
    let (spoiled, clean, mut turn) = (held_lock(), device().upload(&[1]).unwrap(), word());
    spoiled.get(0).unwrap_err();
    launch!(in_turn, 1, 1, (0, &spoiled, &mut turn)).unwrap();
    launch!(in_turn, 1, 1, (1, &clean, &mut turn)).unwrap();
    assert_mentions(&turn.get(0).unwrap_err(), &["divide by zero"]);
}

#[test]
fn a_graph_runs_unless_poison_reaches_the_atomics_that_it_spins_on() {
    let (mut graph, mut out, mut lock) = (Graph::new(&device()), word(), word());
    for by in [0, 3] {
        lock.fill(0).unwrap();
        _ = graph
            .run(|| out.fill(0).and(launch!(divide_under_lock, 1, 1, (by, &mut lock, &mut out))));
        assert_eq!(out.get(0).ok(), 12_u32.checked_div(by));
    }

    let (spoiled, mut partly) = (held_lock(), device().zeros(2).unwrap());
    launch!(copy_first, 1, 1, (&spoiled, &mut partly[..1])).unwrap();
    partly.get(0).unwrap_err();
    let copy_and_count = || {
        launch!(copy_first, 1, 1, (&spoiled, &mut out))?;
        partly[..1].fill(0).and_then(|()| launch!(count_to, 1, 1, (5, &mut partly)))
    };
    graph.run(copy_and_count).unwrap();
    assert_eq!(partly.to_vec().unwrap(), [5, 0]);
}

#[test]
fn one_that_a_replay_left_hangs_neither_the_next_nor_a_launch() {
    let (mut graph, mut lock, mut out) = (Graph::new(&device()), word(), word());
    for by in [3, 0, 3] {
        _ = graph.run(|| launch!(divide_under_lock, 1, 1, (by, &mut lock, &mut out)));
    }
    take(&mut lock, &mut out);
    assert_mentions(&out.get(0).unwrap_err(), &["divide by zero"]);
}

#[test]
fn one_that_a_replay_copies_in_does_not_hang_the_next() {
    let (mut graph, held, mut out) = (Graph::new(&device()), held_lock(), word());
    let mut lock = device().zeros(2).unwrap();
    held.get(0).unwrap_err();
    for _ in 0..2 {
        let take_and_copy = || {
            take(&mut lock, &mut out);
            lock.copy_from(&held)
        };
        graph.run(take_and_copy).unwrap();
    }
    assert_mentions(&out.get(0).unwrap_err(), &["divide by zero"]);
}

#[test]
fn a_launch_that_gave_up_with_another_lock_held_hangs_none_on_that() {
    assert_gives_up(|lock, out| {
        let mut outer = word();
        launch!(take_both, 1, 1, (&mut outer, lock)).unwrap();
        take(&mut outer, out);
    });
}

#[test]
fn a_long_loop_on_other_or_filled_elements_goes_on() {
    const TURNS: u32 = 5000;
    let (mut graph, mut other) = (Graph::new(&device()), word());
    let mut locks = [(); 3].map(|()| held_lock());
    launch!(count_to, 1, 1, (TURNS, &mut other)).unwrap();
    let count = |lock: &mut Buffer<u32>| launch!(count_to, 1, 1, (TURNS, lock));
    let [launched, filled_before, filled_inside] = &mut locks;
    launched.fill(0).and_then(|()| count(launched)).unwrap();
    filled_before.fill(0).and_then(|()| graph.run(|| count(filled_before))).unwrap();
    graph.run(|| filled_inside.fill(0).and_then(|()| count(filled_inside))).unwrap();
    assert_eq!(other.get(0).unwrap(), TURNS);
    assert_eq!(locks.map(|it| it.get(0).unwrap()), [TURNS; 3]);
}

#[test]
fn launches_and_replays_that_take_one_lock_in_turn_do_not_wait_on_the_emulator() {
    Emulator::new(Vendor::Cuda).isolate(|| {
        let (mut graph, mut lock, mut out) = (Graph::new(&device()), word(), word());
        let mut waits_of = |work: &mut dyn FnMut(&mut Buffer<u32>, &mut Buffer<u32>)| {
            work(&mut lock, &mut out);
            device().synchronize().unwrap();
            let before = calls_to("cuStreamSynchronize");
            assert_ne!(before, 0);
            (0..20).for_each(|_| work(&mut lock, &mut out));
            calls_to("cuStreamSynchronize") - before
        };
        assert_eq!(waits_of(&mut |lock, out| take(lock, out)), 0);
        let mut replay = |lock: &mut Buffer<u32>, out: &mut Buffer<u32>| {
            graph.run(|| launch!(divide_under_lock, 1, 1, (3, lock, out))).unwrap();
        };
        assert_eq!(waits_of(&mut replay), 0);
        let stream = device().stream().unwrap();
        let mut update = |value: &mut Buffer<u32>, _: &mut Buffer<u32>| {
            launch!(double, 1, 1, (value,), stream = &stream).unwrap();
            launch!(double, 1, 1, (value,)).unwrap();
        };
        assert_eq!(waits_of(&mut update), 0);
    });
}

//! What can be recorded, and what can change between runs.

use super::{add, affine, bump, elsewhere, graph, step, zeros};
use crate::common::{assert_mentions, device, failure};
use kernel_runtime::prelude::*;
use std::mem::swap;

#[test]
fn nothing_runs_until_a_replay_and_each_replay_runs_it_all_in_order() {
    let (mut graph, mut a, mut b) = (graph(), zeros(2), zeros(2));
    drop(graph.record(|| bump(1, &mut a)).unwrap());
    assert_eq!(a.to_vec().unwrap(), [0, 0]);

    let mut calls = 0;
    let there_and_back = || {
        calls += 1;
        step(1, &a, &mut b)?;
        step(2, &b, &mut a)
    };
    let mut recording = graph.record(there_and_back).unwrap();
    (0..3).for_each(|_| recording.replay().unwrap());
    drop(recording);
    assert_eq!((calls, a.to_vec().unwrap()), (1, vec![455; 2]));
}

#[test]
fn scalars_change_and_buffers_are_read_written_and_swapped_between_runs() {
    let (mut graph, mut a, mut b, mut expected) = (graph(), zeros(1), zeros(1), 0);
    for round in 0..12 {
        if round % 5 == 4 {
            expected = round;
            a.copy_from_slice(&[round]).unwrap();
        }
        graph.run(|| step(round / 2, &a, &mut b)).unwrap();
        swap(&mut a, &mut b);
        expected = expected * 3 + round / 2;
        assert_eq!(a.to_vec().unwrap(), [expected]);
    }
}

#[test]
fn the_closure_may_swap_and_count_by_itself_while_earlier_runs_are_in_flight() {
    let (mut graph, mut a, mut b, mut count) = (graph(), zeros(1), zeros(1), 0);
    for _ in 0..5 {
        let three_steps = || {
            for _ in 0..3 {
                count += 1;
                step(count, &a, &mut b)?;
                swap(&mut a, &mut b);
            }
            Ok(())
        };
        graph.run(three_steps).unwrap();
    }
    assert_eq!(a.to_vec().unwrap(), [(1..=15).fold(0, |value, term| value * 3 + term)]);
}

#[test]
fn parts_grids_kernels_and_the_number_of_launches_can_all_change() {
    let (mut graph, mut table, mut expected) = (graph(), zeros(24), [0; 24]);
    for position in (1..24).chain([3, 1]) {
        let grow = || {
            let (earlier, rest) = table.split_at_mut(position)?;
            if position % 3 == 0 {
                bump(1, earlier)?;
            }
            (0..position % 11).try_for_each(|_| bump(1, &mut earlier[..1]))?;
            step(1, &earlier[position - 1..], &mut rest[..1])
        };
        graph.run(grow).unwrap();
        expected[..position].iter_mut().for_each(|value| *value += u32::from(position % 3 == 0));
        expected[0] += position as u32 % 11;
        expected[position] = expected[position - 1].wrapping_mul(3).wrapping_add(1);
    }
    assert_eq!(table.to_vec().unwrap(), expected);
}

#[test]
fn more_buffers_can_take_turns_than_it_keeps_arrangements_for() {
    let (mut graph, mut ring) = (graph(), [(); 13].map(|()| zeros(1)));
    for _ in 0..39 {
        graph.run(|| bump(1, &mut ring[0])).unwrap();
        ring.rotate_left(1);
    }
    assert_eq!(ring.map(|buffer| buffer.get(0).unwrap()), [3; 13]);
}

#[test]
fn fills_and_copies_keep_their_places_among_the_launches() {
    let (mut graph, mut a, mut b) = (graph(), zeros(6), zeros(6));
    for len in [2, 5, 0, 1, 5] {
        let shuffle = || {
            a.fill(0)?;
            a[..len].fill(0x0102_0300 + len as u32)?;
            bump(1, &mut a)?;
            b.fill(u32::MAX)?;
            b[6 - len..].copy_from(&a[..len])
        };
        graph.run(shuffle).unwrap();
        let mut expected = [u32::MAX; 6];
        expected[6 - len..].fill(0x0102_0301 + len as u32);
        assert_eq!(b.to_vec().unwrap(), expected);
    }
}

#[test]
fn elements_of_any_size_can_be_filled() {
    fn check<T: bytemuck::Pod + PartialEq + std::fmt::Debug>(value: T) {
        let mut buffer = device().zeros::<T>(9).unwrap();
        graph().run(|| buffer[1..8].fill(value)).unwrap();
        let mut expected = [T::zeroed(); 9];
        expected[1..8].fill(value);
        assert_eq!(buffer.to_vec().unwrap(), expected);
    }
    check(std::array::from_fn::<u16, 50, _>(|at| at as u16));
    check(7_u8);
    check(0x0102_u16);
    check([1_u8, 2, 3]);
    check([1_u8, 2, 3, 4]);
    check(-1.5_f64);
    check([1.0_f32, 2.0, 3.0, 4.0, 5.0]);
}

#[test]
fn buffers_that_the_closure_makes_and_drops_start_afresh_in_each_replay() {
    let (mut graph, mut out) = (graph(), zeros(3));
    let with_scratch = || {
        let mut pinned = device().pinned(1)?;
        bump(1, &mut pinned)?;
        step(0, &pinned, &mut out[2..])?;
        let (mut zeroed, mut uploaded) = (zeros(1), device().upload(&[10])?);
        bump(1, &mut zeroed)?;
        bump(1, &mut uploaded)?;
        step(0, &zeroed, &mut out[..1])?;
        step(0, &uploaded, &mut out[1..2])
    };
    let mut recording = graph.record(with_scratch).unwrap();
    for _ in 0..3 {
        let _would_take_freed_memory = device().upload(&[999_u32]).unwrap();
        recording.replay().unwrap();
    }
    drop(recording);
    assert_eq!(out.to_vec().unwrap(), [3, 33, 3]);
}

#[test]
fn a_write_from_the_host_takes_its_place_with_the_values_that_it_was_given() {
    let (mut graph, mut a, mut b) = (graph(), zeros(1), zeros(2));
    for start in [1, 5] {
        let twice = || {
            for at in 0..2 {
                a.copy_from_slice(&[start + at as u32])?;
                step(0, &a, &mut b[at..=at])?;
            }
            Ok(())
        };
        graph.run(twice).unwrap();
        assert_eq!(b.to_vec().unwrap(), [start * 3, start * 3 + 3]);
    }
}

#[test]
fn library_functions_can_be_recorded_and_return_their_buffers() {
    let (mut graph, mut values) = (graph(), zeros(100));
    for round in 1..=2 {
        let total = graph.run(|| bump(1, &mut values).and_then(|()| device_wide::sum(&values)));
        assert_eq!(total.unwrap().to_vec().unwrap(), [100 * round]);
    }
}

#[test]
fn nothing_to_do_is_no_error() {
    let (mut graph, mut empty) = (graph(), zeros(0));
    assert_eq!(graph.run(|| Ok(7)).unwrap(), 7);
    graph.run(|| bump(1, &mut empty).and_then(|()| empty.fill(1))).unwrap();
    device().synchronize().unwrap();
}

#[test]
fn replays_are_ordered_with_other_work_on_any_stream_or_thread() {
    let (mut graph, mut a, mut b) = (graph(), zeros(1), zeros(1));
    let [first, second] = [(); 2].map(|()| device().stream().unwrap());
    launch!(affine, 1, 1, (0, 1, &b, &mut a), stream = &first).unwrap();
    let there_and_back = || {
        launch!(affine, 1, 1, (3, 0, &a, &mut b), stream = &first)?;
        step(1, &b, &mut a)
    };
    let mut recording = graph.record(there_and_back).unwrap();
    recording.replay_on(&second).unwrap();
    recording.replay().unwrap();
    elsewhere(|| recording.replay()).unwrap();
    recording.replay_on(&second).unwrap();
    drop(recording);
    graph.run_on(&first, || bump(5, &mut a)).unwrap();
    assert_eq!(elsewhere(|| a.to_vec()).unwrap(), [7386]);
}

#[gpu_kernel]
fn reverse(values: &mut [u32], scale: Option<&[u32]>, offsets: [u64; 40]) {
    let mut held = shared!([u32]);
    let i = thread_idx().x;
    held[i] = values[i] * scale.map_or(1, |scale| scale[0]);
    sync_threads();
    values[i] = held[values.len() - 1 - i] + offsets[39] as u32;
}

#[test]
fn shared_memory_and_optional_and_large_arguments_can_change() {
    let (mut graph, ten) = (graph(), device().upload(&[10]).unwrap());
    let mut values = device().upload(&[1, 2]).unwrap();
    for (scale, offset, bytes) in [(None, 1, 8), (Some(&*ten), 2, 60_000)] {
        let launch =
            || launch!(reverse, 1, 2, (&mut values, scale, [offset; 40]), shared_bytes = bytes);
        graph.run(launch).unwrap();
    }
    assert_eq!(values.to_vec().unwrap(), [22, 32]);
}

#[test]
fn pinned_memory_can_feed_a_graph_and_take_its_results() {
    let (mut graph, mut a, mut pinned) = (graph(), zeros(1), device().pinned(2).unwrap());
    for start in [1, 5] {
        pinned.as_mut_slice().unwrap()[0] = start;
        let round_trip = || {
            a.copy_from(&pinned[..1])?;
            bump(1, &mut a)?;
            pinned[1..].copy_from(&a)
        };
        graph.run(round_trip).unwrap();
        assert_eq!(pinned.as_slice().unwrap(), [start, start + 1]);
    }
}

#[gpu_kernel]
fn sum_first(#[specialize] count: usize, values: &[u32], total: &mut [u32]) {
    for i in 0..count {
        total[0] += values[i];
    }
}

#[test]
fn a_new_scalar_gets_the_code_that_suits_it_and_every_check_that_it_needs() {
    let (mut graph, values, mut total) =
        (graph(), device().upload(&[1, 10, 100]).unwrap(), zeros(1));
    let mut run = |count| graph.run(|| launch!(sum_first, 1, 1, (count, &values, &mut total)));
    [1, 3, 1].into_iter().try_for_each(&mut run).unwrap();
    assert_mentions(&failure(run(4)), &["the len is 3 but the index is 3"]);
    total.clear_poison();
    assert_eq!(total.to_vec().unwrap(), [224]);
}

#[test]
fn tuning_within_a_recording_leaves_only_the_winners_launch() {
    let (mut graph, mut a) = (graph(), zeros(2));
    for _ in 0..2 {
        let tuned = || {
            bump(1, &mut a)?;
            tune!(&device(), 2, block in [1, 2] => launch!(add, cover(2), block, (10, &mut a)))?;
            Ok(())
        };
        graph.run(tuned).unwrap();
    }
    assert_eq!(a.to_vec().unwrap(), [22, 22]);
}

//! Asynchronous copies.

use crate::common::{assert_mentions, device, failure};
use kernel_runtime::matrix::{commit_copies, copy_async, copy_rows_async, wait_for_copies};
use kernel_runtime::prelude::*;

/// Reverses each run of 256 elements, while the next run is on its way.
#[gpu_kernel]
pub fn pipeline(from: &[u16], to: &mut [u16]) {
    let (staged, me) = (shared!([u16; 512]), thread_idx().x);
    let fetch = |run: usize| {
        if run < from.len() / 256 {
            copy_async(staged, run % 2 * 256 + 8 * me, from, run * 256 + 8 * me);
        }
        commit_copies();
    };
    fetch(0);
    for run in 0..from.len() / 256 {
        fetch(run + 1);
        wait_for_copies::<1>();
        sync_threads();
        for i in grid_stride(256) {
            to[run * 256 + i] = staged[run % 2 * 256 + 255 - i];
        }
        sync_threads();
    }
}

#[test]
fn a_group_is_there_once_it_has_been_waited_for() {
    let mut values: Vec<u16> = (0..5 * 256).collect();
    let (from, mut to) = (device().upload(&values).unwrap(), device().zeros(5 * 256).unwrap());
    launch!(pipeline, 1, 32, (&from, &mut to)).unwrap();
    values.chunks_mut(256).for_each(<[u16]>::reverse);
    assert_eq!(to.to_vec().unwrap(), values);
}

#[gpu_kernel]
fn between_buffers(from: &[f32], from_index: usize, to: &mut [f32], to_index: usize) {
    copy_async(to, to_index, from, from_index);
    commit_copies();
    wait_for_copies::<0>();
}

#[test]
fn both_ends_are_checked_and_need_not_be_shared() {
    let from = device().upload(&[1.0_f32, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]).unwrap();
    let mut to = device().zeros(7).unwrap();
    for (from_index, to_index, message) in [
        (8, 0, "1 × 4 elements from index 8 with a stride of 0 do not fit in a slice of 8"),
        (2, 0, "misaligned"),
        (usize::MAX - 3, 0, "out of bounds"),
        (0, 4, "do not fit in a slice of 7"),
        (0, 1, "misaligned"),
    ] {
        let error = failure(launch!(between_buffers, 1, 1, (&from, from_index, &mut to, to_index)));
        assert_mentions(&error, &[message, file!()]);
    }
    to.clear_poison();
    launch!(between_buffers, 1, 1, (&from, 4, &mut to, 0)).unwrap();
    assert_eq!(to.to_vec().unwrap(), [5.0, 6.0, 7.0, 8.0, 0.0, 0.0, 0.0]);
}

#[gpu_kernel]
fn rows(count: usize, from: &[u64], to: &mut [u64]) {
    let staged = shared!([u64; 12]);
    copy_rows_async(count, (staged, 2, 4), (from, 4, 6));
    commit_copies();
    wait_for_copies::<0>();
    for i in 0..2 * count {
        to[i] = staged[2 + i / 2 * 4 + i % 2];
    }
}

#[test]
fn each_side_has_its_own_stride() {
    let from = device().upload(&(0..30).collect::<Vec<u64>>()).unwrap();
    let mut to = device().zeros(6).unwrap();
    launch!(rows, 1, 1, (3, &from, &mut to)).unwrap();
    assert_eq!(to.to_vec().unwrap(), [4, 5, 10, 11, 16, 17]);
    let error = failure(launch!(rows, 1, 1, (4, &from, &mut to)));
    assert_mentions(&error, &["4 × 2 elements from index 2 with a stride of 4", "slice of 12"]);
}

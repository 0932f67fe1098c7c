//! Outputs that are cut into chunks, each of which one thread owns.

use super::{upload, zeros};
use crate::common::{assert_mentions, failure};
use kernel_runtime::prelude::*;
use kernel_runtime::{ErrorKind, Kernel};

/// Adds, so that a chunk that came twice would show.
#[gpu_device]
fn stamp(number: usize, chunk: &mut [u32]) {
    let len = chunk.len();
    for (i, element) in chunk.iter_mut().enumerate() {
        *element += (1000 * number + 10 * len + i) as u32;
    }
}

#[gpu_kernel]
fn stamp_all(chunks: OwnedChunks<u32>) {
    for (number, chunk) in chunks {
        stamp(number, chunk);
    }
}

#[test]
fn any_grid_covers_each_chunk_once() {
    let shapes = [(1, 1, 1), (7, 1, 1), (1, 5, 1), (1, 1, 3), (2, 3, 4)];
    for (len, chunk_len) in [(703, 7), (12, 4), (5, 1), (5, usize::MAX), (0, 3)] {
        let mut expected = vec![0; len];
        expected.chunks_mut(chunk_len).enumerate().for_each(|(number, chunk)| stamp(number, chunk));
        for (grid, block) in shapes.into_iter().flat_map(|grid| shapes.map(|block| (grid, block))) {
            let mut buffer = zeros(len);
            launch!(stamp_all, grid, block, (buffer.chunks_mut(chunk_len).unwrap(),)).unwrap();
            assert_eq!(buffer.to_vec().unwrap(), expected, "{grid:?} of {block:?}");
        }
    }
}

#[gpu_kernel]
pub fn swap_rows<T>(left: OwnedChunks<T>, right: OwnedChunks<T>) {
    for ((_, left), (_, right)) in left.into_iter().zip(right) {
        left.swap_with_slice(right);
        left.reverse();
    }
}

pub fn instances() -> Vec<Kernel> {
    vec![kernel!(swap_rows::<u8>)]
}

#[test]
fn two_outputs_are_dealt_out_alike() {
    let (mut a, mut b) = (upload(&[1_u8, 2, 3, 4, 5, 6]), upload(&[7, 8, 9, 10, 11, 12]));
    launch!(swap_rows, 1, 2, (a.rows_mut((3, 2)).unwrap(), b.chunks_mut(2).unwrap())).unwrap();
    assert_eq!(a.to_vec().unwrap(), [8, 7, 10, 9, 12, 11]);
    assert_eq!(b.to_vec().unwrap(), [1, 2, 3, 4, 5, 6]);
}

#[gpu_device]
struct Job<'a> {
    rows: OwnedChunks<'a, usize>,
    spare: Option<OwnedChunks<'a, usize>>,
}

#[gpu_kernel]
fn describe(job: Job) {
    let (total, chunk_len) = (job.rows.total(), job.rows.chunk_len());
    let mut mine = job.rows.into_iter();
    let count = mine.len();
    if let Some((_, first)) = mine.next() {
        first.copy_from_slice(&[total, chunk_len, count]);
    }
    if let Some(spare) = job.spare {
        spare.into_iter().for_each(|(number, chunk)| chunk.fill(number));
    }
}

#[test]
fn they_can_be_fields_and_optional() {
    let (mut rows, mut spare) = (zeros(9), zeros(5));
    launch!(describe, 1, 2, (Job { rows: rows.rows_mut((3, 3)).unwrap(), spare: None },)).unwrap();
    assert_eq!(rows.to_vec().unwrap(), [3, 3, 2, 3, 3, 1, 0, 0, 0]);
    let (of_rows, of_spare) = (rows.chunks_mut(3).unwrap(), spare.chunks_mut(2).ok());
    launch!(describe, 1, 2, (Job { rows: of_rows, spare: of_spare },)).unwrap();
    assert_eq!(spare.to_vec().unwrap(), [0, 0, 1, 1, 2]);
}

#[gpu_kernel]
fn third_of_each(chunks: OwnedChunks<u8>) {
    for (_, chunk) in chunks {
        chunk[2] = 1;
    }
}

#[test]
fn a_chunk_ends_where_the_next_begins() {
    let mut buffer = zeros(6);
    let error = failure(launch!(third_of_each, 1, 1, (buffer.chunks_mut(2).unwrap(),)));
    assert_mentions(&error, &["the len is 2 but the index is 2"]);
    buffer.clear_poison();
    assert_eq!(buffer.to_vec().unwrap(), [0; 6]);
}

#[test]
fn a_cut_must_fit_its_buffer() {
    let mut buffer = zeros::<f32>(6);
    let error = buffer.chunks_mut(0).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidShape);
    assert_mentions(&error, &["cannot cut 6 elements into chunks of 0"]);
    assert_mentions(&buffer.rows_mut((2, 4)).unwrap_err(), &["6 elements as 2 × 4"]);
}

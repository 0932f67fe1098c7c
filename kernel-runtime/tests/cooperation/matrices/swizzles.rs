//! Swizzled arrays.

use super::stage;
use crate::common::{assert_mentions, device, devices, failure};
use kernel_runtime::matrix::{FragmentA, FragmentB, LINE, swizzle};
use kernel_runtime::matrix::{commit_copies, copy_rows_async, wait_for_copies};
use kernel_runtime::prelude::*;

const LINES: usize = 40;

/// Copies all of `from`, and writes out 16 × 32 elements of it, read either way round.
#[gpu_kernel]
fn corner(line: usize, column: usize, from: &[f16], to: ViewMut3<f32>) {
    let (near, me) = (shared!([f16; LINES * LINE]), thread_idx().x);
    let (own_line, own_column) = (me / 8, me % 8 * 8);
    let to_rows = (near, swizzle(own_line, own_column), 8 * LINE);
    copy_rows_async(LINES / 8, to_rows, (from, own_line * LINE + own_column, 8 * LINE));
    commit_copies();
    wait_for_copies::<0>();
    sync_threads();
    if me < 32 {
        let upright = FragmentA::<f16, 1, 2>::load_swizzled(near, line, column);
        upright.for_each(|r, c, value| to[(0, r, c)] = value.to_f32());
    } else {
        let turned = FragmentB::<f16, 2, 1>::load_swizzled_transposed(near, line, column);
        turned.for_each(|r, c, value| to[(1, c, r)] = value.to_f32());
    }
}

#[test]
fn a_load_undoes_the_swizzle_from_any_line() {
    let value = |at: usize| (at % 2039) as f32;
    let values: Vec<_> = (0..LINES * LINE).map(|at| f16::from_f32(value(at))).collect();
    for device in devices() {
        let (from, mut to) = (device.upload(&values).unwrap(), device.zeros(1024).unwrap());
        for (line, column) in [(0, 0), (3, 8), (24, 32)] {
            launch!(corner, 1, 64, (line, column, &from, to.view_mut((2, 16, 32)).unwrap()))
                .unwrap();
            let expected = (0..1024).map(|i| value((line + i / 32 % 16) * LINE + column + i % 32));
            assert_eq!(to.to_vec().unwrap(), expected.collect::<Vec<_>>(), "from {line}, {column}");
        }
    }
}

#[gpu_kernel]
fn load_at(first: usize, line: usize, column: usize) {
    let near = shared!([f16; 17 * LINE + 56]);
    stage(&[f16::ONE; 17 * LINE + 56], near);
    let _ = FragmentA::<f16, 1, 2>::load_swizzled(&near[first..], line, column);
}

#[test]
fn a_load_is_inside_the_whole_lines_and_aligned() {
    for (first, line, column, message) in [
        (
            0,
            2,
            0,
            "16 × 32 elements from line 2, column 0 do not fit in a swizzled array of 17 × 64",
        ),
        (0, 0, 40, "out of bounds"),
        (0, usize::MAX - 7, 0, "out of bounds"),
        (0, 0, usize::MAX - 7, "out of bounds"),
        (128, 0, 0, "out of bounds"),
        (0, 0, 4, "misaligned"),
        (4, 0, 0, "misaligned"),
    ] {
        let error = failure(launch!(load_at, 1, 32, (first, line, column)));
        assert_mentions(&error, &[message, file!()]);
    }
    launch!(load_at, 1, 32, (8, 1, 32)).unwrap();
    device().synchronize().unwrap();
}

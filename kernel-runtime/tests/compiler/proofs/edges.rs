//! A launch that is just past what an earlier one proved must get its check back.

use crate::common::{device, failure};
use kernel_runtime::prelude::*;

#[gpu_kernel]
fn row_sums(rows: usize, columns: usize, x: &[u32], sums: &mut [u32]) {
    for row in grid_stride(rows) {
        sums[row] = (0..columns).fold(0, |sum, column| sum ^ x[row * columns + column]);
    }
}

#[test]
fn one_element_too_few_is_an_exact_error() {
    let (x, mut sums) = (device().upload(&[1_u32; 35]).unwrap(), device().zeros(7).unwrap());
    for _ in 0..2 {
        launch!(row_sums, 1, 4, (7, 5, &x, &mut sums)).unwrap();
        assert_eq!(sums.to_vec().unwrap(), [1; 7]);
        let error = failure(launch!(row_sums, 1, 4, (7, 5, &x[..34], &mut sums)));
        assert_eq!(
            error.panic().unwrap().message,
            "index out of bounds: the len is 34 but the index is 34"
        );
        let error = failure(launch!(row_sums, 1, 4, (7, 5, &x, &mut sums[..6])));
        assert_eq!(
            error.panic().unwrap().message,
            "index out of bounds: the len is 6 but the index is 6"
        );
        sums.fill(0).unwrap();
    }
}

/// The last of the indices `start..end`, in steps, and their sum.
#[gpu_kernel]
fn count(start: usize, end: usize, step: usize, seen: &mut [usize]) {
    for i in (start..end).step_by(step) {
        seen[0] = i / 3 * 3 + i % 3;
        seen[1] = seen[1].wrapping_add(i.wrapping_mul(2));
    }
}

#[test]
fn indices_pass_the_ends_of_32_bits() {
    let mut seen = device().zeros(2).unwrap();
    for end in [100, (1 << 30) + 1, (1 << 31) - 1, 1 << 31, (1 << 32) + 2, usize::MAX, 100] {
        for (start, step) in [(end - 5, 1), (0, end / 2 + 1)] {
            seen.fill(0).unwrap();
            launch!(count, 1, 1, (start, end, step, &mut seen)).unwrap();
            let indices = || (start..end).step_by(step);
            let sum = indices().fold(0, |sum: usize, i| sum.wrapping_add(i.wrapping_mul(2)));
            assert_eq!(seen.to_vec().unwrap(), [indices().next_back().unwrap(), sum], "{end}");
        }
    }
}

#[test]
fn an_index_that_wraps_into_bounds_is_not_taken_for_one_that_does_not() {
    #[gpu_kernel]
    fn pick(offset: u32, x: &[u32], y: &mut [u32]) {
        y[0] = x[offset.wrapping_add(thread_idx().x as u32 + 3) as usize];
    }
    let (x, mut y) = (device().upload(&[10_u32, 11, 12, 13]).unwrap(), device().zeros(1).unwrap());
    for (offset, expected) in [(0, 13), (u32::MAX, 12), (u32::MAX - 2, 10)] {
        launch!(pick, 1, 1, (offset, &x, &mut y)).unwrap();
        assert_eq!(y.to_vec().unwrap(), [expected]);
    }
    let error = failure(launch!(pick, 1, 1, (u32::MAX - 3, &x, &mut y)));
    assert!(error.panic().unwrap().message.ends_with(&format!("the index is {}", u32::MAX)));
}

#[test]
#[ignore = "needs 5 GiB of device memory"]
fn a_slice_is_longer_than_32_bits_can_count() {
    #[gpu_kernel]
    fn mark(stride: usize, bytes: &mut [u8]) {
        bytes[global_idx().x * stride + 1] = 7;
    }
    let mut bytes = device().zeros::<u8>((1 << 32) + 2).unwrap();
    for stride in [5, 1 << 30, 1 << 31] {
        launch!(mark, 1, 3, (stride, &mut bytes)).unwrap();
        assert_eq!(bytes[2 * stride..2 * stride + 2].to_vec().unwrap(), [0, 7]);
    }
}

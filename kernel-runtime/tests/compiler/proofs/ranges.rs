//! Loops whose ranges are data.

use crate::common::{device, failure};
use kernel_runtime::prelude::*;

#[gpu_kernel]
fn sparse(starts: &[u32], columns: &[u32], values: &[f32], x: &[f32], y: &mut [f32]) {
    for row in grid_stride(y.len()) {
        let mut sum = 0.0;
        for at in (starts[row] as usize..starts[row + 1] as usize).step_by(1) {
            sum += values[at] * x[columns[at] as usize];
        }
        y[row] = sum;
    }
}

#[gpu_kernel]
fn signed_segments(starts: &[i32], x: &[f32], y: &mut [f32]) {
    let (row, mut sum) = (global_idx().x, 0.0);
    let mut at = starts[row];
    let end = starts[row + 1];
    while at < end {
        sum += x[at as usize];
        at += 1;
    }
    y[row] = sum + at as f32;
}

#[test]
fn a_range_is_tested_once() {
    let is_hoisted = |kernel: kernel_runtime::Kernel| -> Vec<bool> {
        kernel.checks().unwrap().iter().map(|check| check.is_before_loop).collect()
    };
    assert_eq!(is_hoisted(kernel!(sparse)), [true, false]);
    assert_eq!(is_hoisted(kernel!(signed_segments)), [true]);
}

fn multiply(starts: &[u32], columns: &[u32]) -> kernel_runtime::Result<Vec<f32>> {
    let (values, x) =
        (device().upload(&[1.0_f32, 2.0, 3.0, 4.0])?, device().upload(&[1.0_f32, 10.0])?);
    let mut y = device().zeros(starts.len() - 1)?;
    launch!(
        sparse,
        1,
        1,
        (&device().upload(starts)?, &device().upload(columns)?, &values, &x, &mut y)
    )?;
    y.to_vec()
}

#[test]
fn a_bad_range_fails_in_the_turn_that_rust_fails_in() {
    assert_eq!(multiply(&[0, 3, 3, 4], &[0, 1, 0, 1]).unwrap(), [24.0, 0.0, 40.0]);
    // These ranges are empty, wherever they lie.
    assert_eq!(
        multiply(&[u32::MAX, 100, 100, 1, 2], &[0, 1, 0, 1]).unwrap(),
        [0.0, 0.0, 0.0, 20.0]
    );
    for (starts, columns, len, index) in [
        ([2, 9], &[0, 1, 0, 1][..], 4, 4),
        ([0, 4], &[0, 1, 0], 3, 3),
        ([0, 9], &[0, 7, 8, 1], 2, 7),
        ([0, 4], &[0, 1, u32::MAX, 5], 2, u32::MAX),
    ] {
        let error = failure(multiply(&starts, columns).map(drop));
        let message = format!("index out of bounds: the len is {len} but the index is {index}");
        assert_eq!(error.panic().unwrap().message, message);
    }
}

#[test]
fn a_gather_from_an_empty_slice_reads_nothing() {
    #[gpu_kernel]
    fn total(places: &[u32], x: &[u32], y: &mut [u32]) {
        y[0] = places.iter().fold(0, |all, &place| all ^ x[place as usize]);
    }
    let (places, mut y) = (device().upload(&[1_u32, 0]).unwrap(), device().zeros(1).unwrap());
    launch!(total, 1, 1, (&places, &device().upload(&[5, 6]).unwrap(), &mut y)).unwrap();
    assert_eq!(y.to_vec().unwrap(), [3]);
    let error = failure(launch!(total, 1, 1, (&places, &device().zeros(0).unwrap(), &mut y)));
    assert!(error.panic().unwrap().message.ends_with("the len is 0 but the index is 1"));
}

#[test]
fn a_counter_keeps_its_value_after_either_copy() {
    let (x, mut y) = (device().upload(&[1.0_f32, 2.0, 4.0]).unwrap(), device().zeros(3).unwrap());
    let starts = device().upload(&[1, 3, -5, -5]).unwrap();
    launch!(signed_segments, 1, 3, (&starts, &x, &mut y)).unwrap();
    assert_eq!(y.to_vec().unwrap(), [9.0, 3.0, -5.0]);
    let error =
        failure(launch!(signed_segments, 1, 1, (&device().upload(&[-1, 2]).unwrap(), &x, &mut y)));
    assert!(error.panic().unwrap().message.ends_with(&format!("the index is {}", usize::MAX)));
}

#[test]
fn a_loop_with_a_barrier_is_never_written_twice() {
    #[gpu_kernel]
    fn in_step(ends: &[u32], y: &mut [u32]) {
        for i in 0..ends[0] as usize {
            sync_threads();
            y[i] = 1;
        }
    }
    let source = kernel!(in_step).source(Backend::Cuda).unwrap();
    assert_eq!(source.matches("  rs_sync_threads();").count(), 1, "{source}");
}

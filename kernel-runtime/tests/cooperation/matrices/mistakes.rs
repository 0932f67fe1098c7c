//! Each misuse is a panic at the user's line, on every backend.

use super::stage;
use crate::common::{assert_mentions, device, devices, failure};
use kernel_runtime::matrix::{Accumulator, FragmentA, FragmentB, copy_async};
use kernel_runtime::prelude::*;

#[gpu_kernel]
fn load_at(start: usize, stride: usize) {
    let near = shared!([f16; 520]);
    stage(&[f16::ONE; 520], near);
    let _ = FragmentA::<f16, 1, 2>::load(near, start, stride);
}

#[test]
fn a_load_is_inside_its_slice_and_aligned() {
    for (start, stride, message) in [
        (16, 32, "16 × 32 elements from index 16 with a stride of 32 do not fit in a slice of 520"),
        (0, 40, "out of bounds"),
        (usize::MAX - 7, 32, "out of bounds"),
        // 15 times this wraps around to 104.
        (0, 1_229_782_938_247_303_448, "out of bounds"),
        (4, 32, "misaligned"),
        (0, 28, "misaligned"),
    ] {
        let error = failure(launch!(load_at, 1, 32, (start, stride)));
        assert_mentions(&error, &[message, file!()]);
    }
    launch!(load_at, 1, 32, (8, 32)).unwrap();
    device().synchronize().unwrap();
}

#[gpu_kernel]
fn one_strays(starts: &[usize]) {
    let near = shared!([f16; 256]);
    stage(&[f16::ONE; 256], near);
    let _ = FragmentA::<f16>::load(near, starts[thread_idx().x], 16);
}

#[test]
fn a_thread_that_fails_its_check_keeps_the_others_from_loading() {
    let mut starts = [0; 32];
    starts[31] = 1 << 40;
    let error = failure(launch!(one_strays, 1, 32, (&device().upload(&starts).unwrap(),)));
    // AMD's lanes report their panics together, so any of them may be the first.
    let is_cause = error.to_string().contains("out of bounds");
    assert!(is_cause || device().backend() == Backend::Hip, "{error}");
}

#[gpu_kernel]
fn store_at(to: &mut [f32], start: usize) {
    Accumulator::<1, 1>::fill(1.0).store(to, start, 16);
}

#[test]
fn a_store_that_fails_writes_nothing() {
    let mut to = device().zeros(260).unwrap();
    for (start, message) in [(8, "out of bounds"), (1, "misaligned")] {
        assert_mentions(&failure(launch!(store_at, 1, 32, (&mut to, start))), &[message, file!()]);
    }
    to.clear_poison();
    assert_eq!(to.to_vec().unwrap(), [0.0; 260]);
}

const LOAD_LINE: u32 = line!() + 5;
#[gpu_kernel]
fn forgets_the_barrier(from: &[f16]) {
    let (near, mine) = (shared!([f16; 512]), 8 * thread_idx().x);
    copy_async(near, mine, from, mine);
    let _ = FragmentA::<f16>::load(near, 0, 16);
}

#[test]
fn the_race_checker_names_the_users_lines() {
    let checked = Device::select(&[Backend::Checked]).unwrap();
    let launched = launch!(forgets_the_barrier, 1, 64, (&checked.zeros(512).unwrap(),));
    let error = launched.and_then(|()| checked.synchronize()).unwrap_err();
    let [copy, load] = [LOAD_LINE - 1, LOAD_LINE].map(|line| format!("{}:{line}", file!()));
    assert_mentions(&error, &["race", &copy, &load]);
}

#[gpu_kernel]
fn without(leaver: usize, loads: bool, from: &[bf16], out: &mut [f32]) {
    if thread_idx().x == leaver {
        return;
    }
    let a: FragmentA<bf16> =
        if loads { FragmentA::load(from, 0, 16) } else { FragmentA::fill(bf16::ONE) };
    let mut sums = Accumulator::<1, 1>::fill(0.0);
    sums.add_product(&a, &FragmentB::fill(bf16::ONE));
    sums.store(out, thread_idx().x / 32 * 256, 16);
}

#[test]
fn all_32_threads_must_be_there() {
    for device in devices() {
        let (from, mut out) = (device.zeros(256).unwrap(), device.zeros(512).unwrap());
        for (threads, leaver, loads, present) in
            [(32, 5, true, 31), (64, 63, false, 31), (40, 99, true, 8), (1, 99, false, 1)]
        {
            let launched = launch!(without, 1, threads, (leaver, loads, &from, &mut out));
            let error = launched.and_then(|()| device.synchronize()).unwrap_err();
            assert_mentions(&error, &[&format!("32 threads, but only {present} are"), file!()]);
        }
    }
}

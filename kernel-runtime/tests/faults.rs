//! A panic in a kernel is one `Err`, for the thread that launched it, and loses nothing.

mod common;

use common::{assert_mentions, device, failure};
use kernel_runtime::ErrorKind;
use kernel_runtime::prelude::*;
use std::sync::Barrier;
use std::thread;

kernel_emulator::also_on_emulator!();

const GATHER_LINE: u32 = line!() + 4;
#[gpu_kernel]
fn gather(indices: &[usize], values: &[u32], out: &mut [u32]) {
    let i = global_idx().x;
    out[i] = values[indices[i]];
}

/// Launches `gather` from a table of 613 sevens.
fn gather_into(out: &mut Buffer<u32>, indices: &[usize]) -> kernel_runtime::Result<()> {
    let (indices, values) = (device().upload(indices)?, device().upload(&[7; 613])?);
    launch!(gather, cover(out.len()), out.len().min(4), (&indices, &values, out))
}

#[test]
fn the_error_says_what_happened_and_where_and_the_other_threads_still_run() {
    let mut out = device().zeros(12).unwrap();
    let error = failure(gather_into(&mut out, &[0, 0, 0, 0, 0, 0, 977, 0, 0, 0, 0, 0]));
    assert_eq!(error.kind(), ErrorKind::Panic);
    assert_eq!(
        error.to_string(),
        format!(
            "kernel `gather` panicked at {}:{GATHER_LINE}:14 in block (1, 0, 0), thread (2, 0, 0):\n\
             index out of bounds: the len is 613 but the index is 977",
            file!()
        )
    );
    let panic = error.panic().unwrap();
    assert_eq!((panic.line, panic.block, panic.thread), (GATHER_LINE, [1, 0, 0], [2, 0, 0]));
    assert_eq!(out.to_vec().unwrap(), [7, 7, 7, 7, 7, 7, 0, 7, 7, 7, 7, 7]);
}

#[test]
fn each_panic_is_reported_once() {
    let mut out = device().zeros(1).unwrap();
    for index in [700, 800] {
        let error = gather_into(&mut out, &[index]).and_then(|()| out.to_vec()).unwrap_err();
        assert_mentions(&error, &[&format!("the index is {index}")]);
        device().synchronize().unwrap();
    }
    gather_into(&mut out, &[612]).unwrap();
    assert_eq!(out.to_vec().unwrap(), [7]);
}

#[gpu_kernel]
fn divide(by: u32, out: &mut [u32]) {
    out[0] = 42 / by;
}

#[test]
fn the_first_of_several_launches_is_the_one_reported() {
    let mut out = device().zeros(1).unwrap();
    let launched = launch!(divide, 1, 1, (1, &mut out))
        .and_then(|()| launch!(divide, 1, 1, (0, &mut out)))
        .and_then(|()| gather_into(&mut out, &[977]));
    assert_mentions(&failure(launched), &["`divide`", "divide by zero"]);
    assert_eq!(out.to_vec().unwrap(), [42]);
}

#[test]
fn a_grid_whose_every_thread_panics_gives_one_error() {
    let mut out = device().zeros(1).unwrap();
    assert_mentions(&failure(launch!(divide, 256, 256, (0, &mut out))), &["divide by zero"]);
    device().synchronize().unwrap();
}

#[test]
fn only_the_thread_that_launched_it_hears_of_a_panic() {
    let step = Barrier::new(2);
    let run = |by| {
        let mut out = device().zeros(1).unwrap();
        let launched = launch!(divide, 1, 1, (by, &mut out));
        step.wait();
        // The healthy thread synchronises while the other's panic is pending.
        let early = (by != 0).then(|| device().synchronize());
        step.wait();
        launched.and(early.unwrap_or(Ok(()))).and_then(|()| out.to_vec())
    };
    thread::scope(|scope| {
        let (faulty, healthy) = (scope.spawn(|| run(0)), scope.spawn(|| run(2)));
        assert_eq!(faulty.join().unwrap().unwrap_err().kind(), ErrorKind::Panic);
        assert_eq!(healthy.join().unwrap().unwrap(), [21]);
    });
}

#[gpu_kernel]
fn copy(from: &[u32], to: &mut [u32]) {
    to[0] = from[0];
}

fn elsewhere<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| scope.spawn(work).join().unwrap())
}

#[test]
fn what_a_pending_panic_may_have_spoiled_is_out_of_every_threads_reach() {
    let [mut before, mut during, mut after] = [(); 3].map(|()| device().zeros(1).unwrap());
    launch!(divide, 1, 1, (1, &mut before)).unwrap();
    let launched = launch!(divide, 1, 1, (0, &mut during));
    launch!(divide, 1, 1, (2, &mut after)).unwrap();
    let fresh = device().zeros::<u32>(1).unwrap();

    // The CPU reports a panic from the launch itself, so there it is never pending.
    assert_eq!(launched.is_err(), matches!(device().backend(), Backend::Cpu | Backend::Checked));
    if launched.is_ok() {
        for spoiled in [&during, &after] {
            let attempts = elsewhere(|| {
                let mut other = device().zeros(1).unwrap();
                // A launch does not wait to find out, so what it writes is spoiled in turn.
                let copied = launch!(copy, 1, 1, (spoiled, &mut other));
                [copied.and_then(|()| other.to_vec()), spoiled.to_vec()]
            });
            for error in attempts.map(Result::unwrap_err) {
                assert_eq!(error.kind(), ErrorKind::PendingPanic);
                assert_mentions(&error, &["`divide`", "divide by zero"]);
            }
        }
    }
    assert_eq!(elsewhere(|| before.to_vec()).unwrap(), [42]);
    assert_eq!(elsewhere(|| fresh.to_vec()).unwrap(), [0]);

    assert_eq!(failure(launched).kind(), ErrorKind::Panic);
    assert_eq!(elsewhere(|| during.to_vec()).unwrap(), [0]);
    assert_eq!(elsewhere(|| after.to_vec()).unwrap(), [21]);
}

#[test]
fn the_panic_of_a_thread_that_has_exited_goes_to_the_next_user_of_its_buffer() {
    let (launched, out) = elsewhere(|| {
        let mut out = device().zeros(1).unwrap();
        (launch!(divide, 1, 1, (0, &mut out)), out)
    });
    // A new thread must not inherit it with the stream.
    elsewhere(|| device().synchronize()).unwrap();
    assert_eq!(launched.and_then(|()| out.to_vec()).unwrap_err().kind(), ErrorKind::Panic);
    assert_eq!(out.to_vec().unwrap(), [0]);
}

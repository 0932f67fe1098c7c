//! A panic in a kernel is an `Err` for whoever reads what it spoiled, and loses nothing.

use crate::common::{assert_mentions, device, elsewhere, failure};
use kernel_runtime::ErrorKind;
use kernel_runtime::prelude::*;
use std::sync::Barrier;
use std::thread;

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
    out.clear_poison();
    assert_eq!(out.to_vec().unwrap(), [7, 7, 7, 7, 7, 7, 0, 7, 7, 7, 7, 7]);
}

#[track_caller]
fn assert_poisoned(elements: &DeviceSlice<u32>, message: &str) {
    let error = elements.to_vec().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Panic);
    assert_mentions(&error, &[message, "faults.rs", "clear_poison"]);
    assert_mentions(&error.panic().unwrap().message, &[message]);
}

#[test]
fn synchronizing_reports_a_panic_once_and_every_read_fails_until_an_overwrite() {
    let (mut out, other) = (device().zeros(1).unwrap(), device().upload(&[3]).unwrap());
    type Overwrite<'a> = &'a dyn Fn(&mut Buffer<u32>);
    let overwrites: [Overwrite; 4] = [
        &|out| out.fill(0).unwrap(),
        &|out| out.copy_from_slice(&[1]).unwrap(),
        &|out| out.copy_from(&other).unwrap(),
        &|out| out.clear_poison(),
    ];
    for (index, overwrite) in (700..).zip(overwrites) {
        let (launched, message) = (gather_into(&mut out, &[index]), format!("index is {index}"));
        assert_poisoned(&out, &message);
        assert_mentions(&failure(launched), &[&message]);
        device().synchronize().unwrap();
        // A kernel may read its output, or leave some of it as it was.
        gather_into(&mut out, &[612]).unwrap();
        assert_poisoned(&out, &message);
        overwrite(&mut out);
        gather_into(&mut out, &[612]).unwrap();
        assert_eq!(out.to_vec().unwrap(), [7]);
    }
}

#[test]
fn synchronizing_leaves_out_a_panic_that_was_read_and_whose_poison_is_gone() {
    let [mut dropped, mut filled, mut unread] = [(); 3].map(|()| device().zeros(1).unwrap());
    let _ = gather_into(&mut dropped, &[700]).and(gather_into(&mut filled, &[701]));
    assert_poisoned(&dropped, "700");
    assert_poisoned(&filled, "701");
    drop(dropped);
    filled.fill(0).unwrap();
    let launched = gather_into(&mut unread, &[702]);
    drop(unread);
    assert_mentions(&failure(launched), &["702"]);
}

#[gpu_kernel]
fn look_up(index: usize, values: &[u32], out: &mut [u32]) {
    out[0] = values[index];
}

#[test]
fn each_of_thousands_of_requests_in_flight_gets_its_own_result() {
    let values = device().upload(&[7]).unwrap();
    let index = |request: usize| if request.is_multiple_of(3) { 0 } else { request };
    let mut results = device().zeros(5000).unwrap();
    for (request, out) in results.split_chunks_mut(1).unwrap().enumerate() {
        let _ = launch!(look_up, 1, 1, (index(request), &values, out));
    }
    for (request, out) in results.split_chunks(1).unwrap().enumerate() {
        match index(request) {
            0 => assert_eq!(out.to_vec().unwrap(), [7]),
            index => assert_poisoned(out, &format!("the index is {index}")),
        }
    }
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
    assert_poisoned(&out, "divide by zero");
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

#[test]
fn every_thread_meets_the_poison_and_other_work_is_not_affected() {
    let [mut before, mut during, mut after] = [(); 3].map(|()| device().zeros(1).unwrap());
    launch!(divide, 1, 1, (1, &mut before)).unwrap();
    let launched = launch!(divide, 1, 1, (0, &mut during));
    launch!(divide, 1, 1, (2, &mut after)).unwrap();
    elsewhere(|| {
        let mut other = device().zeros(1).unwrap();
        launch!(copy, 1, 1, (&during, &mut other)).unwrap();
        [&other, &during]
            .into_iter()
            .for_each(|spoiled| assert_poisoned(spoiled, "divide by zero"));
        assert_eq!([&before, &after].map(|sound| sound.get(0).unwrap()), [42, 21]);
        device().synchronize().unwrap();
    });
    assert_eq!(failure(launched).kind(), ErrorKind::Panic);
}

#[gpu_kernel]
fn count_to(end: u32, counter: &[Atomic<u32>], out: &mut [u32]) {
    while counter[0].fetch_add(1) < end {}
    out[0] = counter[0].load();
}

#[test]
fn a_panic_does_not_stop_a_later_kernel_that_spins() {
    let [mut bad, mut counter, mut out] = [(); 3].map(|()| device().zeros(1).unwrap());
    let _ = launch!(divide, 1, 1, (0, &mut bad));
    launch!(count_to, 1, 1, (3000, &mut counter, &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [3001]);
}

#[test]
fn the_panic_of_a_thread_that_has_exited_stays_with_its_buffer() {
    let out = elsewhere(|| {
        let mut out = device().zeros(1).unwrap();
        let _ = launch!(divide, 1, 1, (0, &mut out));
        out
    });
    // A new thread must not inherit it with the stream.
    elsewhere(|| device().synchronize()).unwrap();
    assert_poisoned(&out, "divide by zero");
}

//! What a recording refuses, and what a failure leaves behind.

use super::{add, bump, divide, elsewhere, graph, zeros};
use crate::common::{assert_mentions, device, failure};
use kernel_runtime::prelude::*;
use kernel_runtime::{ErrorKind, Result};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

fn other_device() -> Device {
    let backend = if device().backend() == Backend::Cpu { Backend::Checked } else { Backend::Cpu };
    Device::select(&[backend]).unwrap()
}

#[test]
fn what_needs_results_at_once_is_refused_and_the_rest_still_runs() {
    let (mut graph, mut a, stream) = (graph(), zeros(1), device().stream().unwrap());
    let (mut pinned, event) = (device().pinned::<u32>(1).unwrap(), stream.record().unwrap());
    let attempts = graph.run(|| {
        bump(1, &mut a)?;
        Ok([
            a.to_vec().map(drop),
            a.get(0).map(drop),
            a.copy_to_slice(&mut [0]),
            pinned.as_mut_slice().map(drop),
            device().synchronize(),
            stream.synchronize(),
            stream.record().map(drop),
            stream.wait(&event),
            stream.lend(&a).map(drop),
        ])
    });
    for (number, attempt) in attempts.unwrap().into_iter().enumerate() {
        let error = attempt.expect_err(&number.to_string());
        assert_eq!(error.kind(), ErrorKind::Recording, "{number}: {error}");
        assert_mentions(&error, &["while a graph is being recorded"]);
    }
    assert_eq!(a.to_vec().unwrap(), [1]);
}

#[test]
fn a_closure_that_fails_or_unwinds_runs_nothing_and_spoils_nothing() {
    let (mut graph, mut a) = (graph(), zeros(1));
    graph.run(|| bump(1, &mut a)).unwrap();
    let refused = graph.run(|| bump(10, &mut a).and_then(|()| launch!(add, 1, 0, (1, &mut a))));
    assert_eq!(refused.unwrap_err().kind(), ErrorKind::InvalidLaunch);
    let unwind = || graph.run(|| -> Result<()> { resume_unwind(Box::new(bump(100, &mut a))) });
    catch_unwind(AssertUnwindSafe(unwind)).unwrap_err();
    bump(2, &mut a).unwrap();
    assert_eq!(a.to_vec().unwrap(), [3]);
    graph.run(|| bump(1, &mut a)).unwrap();
    assert_eq!(a.to_vec().unwrap(), [4]);
}

#[test]
fn graphs_do_not_nest() {
    let (mut outer, mut inner, mut a, mut b) = (graph(), graph(), zeros(1), zeros(1));
    let nested = outer.run(|| inner.run(|| bump(1, &mut a)));
    let mut recording = inner.record(|| bump(1, &mut b)).unwrap();
    for error in [nested, outer.run(|| recording.replay())].map(Result::unwrap_err) {
        assert_eq!(error.kind(), ErrorKind::Recording);
        assert_mentions(&error, &["while a graph is being recorded"]);
    }
    recording.replay().unwrap();
    drop(recording);
    assert_eq!([a.get(0).unwrap(), b.get(0).unwrap()], [0, 1]);
}

#[test]
fn work_or_a_stream_of_another_device_is_refused_with_both_names() {
    let (mut graph, other, mut here) = (graph(), other_device(), zeros(1));
    let mut there = other.zeros(1).unwrap();
    let attempts = [
        graph.run(|| bump(1, &mut there)),
        graph.run(|| there.fill(1)),
        graph.run(|| there.copy_from(&here)),
        graph.run(|| here.copy_from(&there)),
        graph.run_on(&other.default_stream(), || bump(1, &mut here)),
    ];
    for error in attempts.map(Result::unwrap_err) {
        assert_eq!(error.kind(), ErrorKind::WrongDevice);
        assert_mentions(&error, &[&device().to_string(), &other.to_string()]);
    }
    assert_eq!([here.get(0).unwrap(), there.get(0).unwrap()], [0, 0]);
}

#[test]
fn a_panic_is_reported_once_and_the_later_launches_still_run() {
    let (mut graph, mut a, mut b) = (graph(), zeros(1), zeros(1));
    let mut run = |by| graph.run(|| launch!(divide, 1, 1, (by, &mut a)).and(bump(1, &mut b)));
    for _ in 0..2 {
        run(2).unwrap();
        let error = failure(run(0));
        assert_eq!(error.kind(), ErrorKind::Panic);
        assert_mentions(&error, &["`divide`", "graphs/mod.rs", "divide by zero"]);
        device().synchronize().unwrap();
    }
    assert_eq!(a.get(0).unwrap_err().kind(), ErrorKind::Panic);
    a.clear_poison();
    b.clear_poison();
    assert_eq!([a.get(0).unwrap(), b.get(0).unwrap()], [21, 4]);
}

#[test]
fn a_replay_that_panics_poisons_what_it_writes_until_a_later_one_overwrites_that() {
    let (mut graph, mut beside, mut out) = (graph(), zeros(1), zeros(1));
    let mut run = |by, out: &mut Buffer<u32>| {
        graph.run(|| out.fill(0).and_then(|()| launch!(divide, 1, 1, (by, &mut *out))))
    };
    bump(1, &mut beside).unwrap();
    let launched = run(0, &mut out);
    bump(1, &mut beside).unwrap();
    assert_mentions(&elsewhere(|| out.to_vec()).unwrap_err(), &["by zero", "clear_poison"]);
    assert_eq!(beside.to_vec().unwrap(), [2]);
    assert_eq!(failure(launched).kind(), ErrorKind::Panic);
    run(2, &mut out).unwrap();
    assert_eq!(out.to_vec().unwrap(), [21]);
}

#[test]
fn checked_finds_a_race_in_a_replay() {
    let checked = Device::select(&[Backend::Checked]).unwrap();
    let mut total = checked.zeros(1).unwrap();
    let raced = Graph::new(&checked).run(|| launch!(add, 1, (1, 2), (1, &mut total)));
    assert_eq!(raced.unwrap_err().kind(), ErrorKind::Check);
}

/// Writes the element that `next[0]` names, which must exist.
#[gpu_kernel]
unsafe fn push(next: &mut [u32], out: &mut [u32]) {
    let at = next[0];
    // SAFETY: the caller's promise.
    unsafe { out.get_unchecked(at as usize) }.set(at + 1);
    next[0] += 1;
}

#[test]
fn safe_code_cannot_repeat_an_unsafe_kernel() {
    let (mut graph, mut next, mut out) = (graph(), zeros(1), zeros(2));
    // SAFETY: it runs twice, and `out` has two elements.
    let mut work = || unsafe { launch!(push, 1, 1, (&mut next, &mut out)) };
    graph.run(&mut work).unwrap();
    let mut recording = graph.record(work).unwrap();
    assert_mentions(&recording.replay().unwrap_err(), &["`push`", "replay_unsafe"]);
    // SAFETY: as above.
    unsafe { recording.replay_unsafe(&device().default_stream()) }.unwrap();
    drop(recording);
    assert_eq!(out.to_vec().unwrap(), [1, 2]);
}

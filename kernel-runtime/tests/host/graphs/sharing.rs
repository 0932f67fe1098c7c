//! Closures whose borrows end before their work runs.

use super::{bump, elsewhere, graph, step, zeros};
use crate::common::{assert_mentions, device};
use kernel_runtime::prelude::*;
use kernel_runtime::{ErrorKind, Recording, Result};
use std::sync::Mutex;
use std::thread;

#[track_caller]
fn assert_cancelled(replayed: Result<()>) {
    let error = replayed.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Recording);
    assert_mentions(&error, &["was used outside it"]);
}

#[test]
fn handles_are_send_and_sync() {
    fn check<T: Send + Sync>() {}
    check::<Graph>();
    check::<Recording<'_>>();
}

#[test]
fn a_buffer_never_changes_between_two_reads_through_one_reference() {
    let (mut graph, shared) = (graph(), Mutex::new(zeros(1)));
    let mut recording = graph.record(|| bump(1, &mut shared.lock().unwrap())).unwrap();
    recording.replay().unwrap();
    let held = shared.lock().unwrap();
    assert_eq!(held.to_vec().unwrap(), [1]);
    assert_cancelled(recording.replay());
    assert_eq!(held.to_vec().unwrap(), [1]);
}

#[test]
fn every_kind_of_use_cancels_a_recording_that_writes_the_buffer() {
    type Use = fn(&mut Buffer<u32>) -> Result<()>;
    let uses: [Use; 9] = [
        |buffer| bump(1, buffer),
        |buffer| step(1, buffer, &mut zeros(1)),
        |buffer| buffer.fill(1),
        |buffer| buffer.copy_from_slice(&[1]),
        |buffer| buffer.copy_from(&zeros(1)),
        |buffer| zeros(1).copy_from(buffer),
        |buffer| Device::select(&[Backend::Cpu])?.zeros(1)?.copy_from(buffer),
        |buffer| device().default_stream().lend(buffer).map(drop),
        |buffer| graph().run(|| step(1, buffer, &mut zeros(1))),
    ];
    let (mut graph, shared) = (graph(), Mutex::new(zeros(1)));
    for using in uses {
        let mut recording = graph.record(|| bump(1, &mut shared.lock().unwrap())).unwrap();
        recording.replay().unwrap();
        using(&mut shared.lock().unwrap()).unwrap();
        assert_cancelled(recording.replay());
    }
}

#[test]
fn an_input_can_be_read_by_others_but_not_written() {
    let (mut graph, input, mut out) = (graph(), Mutex::new(zeros(1)), zeros(1));
    let mut recording = graph.record(|| step(1, &input.lock().unwrap(), &mut out)).unwrap();
    elsewhere(|| crate::graphs::graph().run(|| step(1, &input.lock().unwrap(), &mut zeros(1))))
        .unwrap();
    input.lock().unwrap().to_vec().unwrap();
    recording.replay().unwrap();
    input.lock().unwrap().fill(5).unwrap();
    assert_cancelled(recording.replay());
    drop(recording);
    assert_eq!(out.to_vec().unwrap(), [1]);
}

#[test]
fn the_rest_of_a_buffer_stays_free() {
    let (mut graph, mut whole) = (graph(), zeros(2));
    let (left, right) = whole.split_at_mut(1).unwrap();
    let mut recording = graph.record(|| bump(1, left)).unwrap();
    for _ in 0..3 {
        elsewhere(|| bump(10, right)).unwrap();
        recording.replay().unwrap();
    }
    drop(recording);
    assert_eq!(whole.to_vec().unwrap(), [3, 30]);
}

#[test]
fn a_buffer_that_the_closure_lends_to_another_thread_cancels_the_run() {
    let mut a = zeros(1);
    assert_cancelled(graph().run(|| {
        bump(1, &mut a)?;
        elsewhere(|| bump(10, &mut a))
    }));
    assert_eq!(a.to_vec().unwrap(), [10]);
}

#[test]
fn a_recording_keeps_the_memory_of_a_buffer_that_is_dropped() {
    let (mut graph, mut out) = (graph(), zeros(1));
    let input = Mutex::new(device().upload(&[5]).unwrap());
    let mut recording = graph.record(|| step(0, &input.lock().unwrap(), &mut out)).unwrap();
    *input.lock().unwrap() = zeros(1);
    let _would_take_freed_memory = device().upload(&[999_u32]).unwrap();
    recording.replay().unwrap();
    drop(recording);
    drop(graph);
    assert_eq!(out.to_vec().unwrap(), [15]);
}

#[test]
fn a_forgotten_recording_holds_nothing_up() {
    let (mut graph, mut a) = (graph(), zeros(1));
    std::mem::forget(graph.record(|| bump(100, &mut a)).unwrap());
    bump(1, &mut a).unwrap();
    graph.run(|| bump(1, &mut a)).unwrap();
    assert_eq!(a.to_vec().unwrap(), [2]);
}

#[test]
fn threads_that_contend_for_a_buffer_lose_no_update_that_succeeded() {
    let shared = Mutex::new(zeros(8));
    let contend = || {
        let mut graph = graph();
        let succeeds = |_: &u32| {
            let ran = graph.run(|| bump(1, &mut shared.lock().unwrap()));
            ran.map_err(|error| assert_cancelled(Err(error))).is_ok()
        };
        (0..200).filter(succeeds).count() as u32
    };
    let successes: u32 = thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(contend)).map(|thread| thread.join().unwrap()).iter().sum()
    });
    assert!(successes > 0);
    assert_eq!(shared.lock().unwrap().to_vec().unwrap(), [successes; 8]);
}

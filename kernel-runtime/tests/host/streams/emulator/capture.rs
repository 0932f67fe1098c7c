//! Another library captures a stream in global mode, which forbids many calls in all threads.

use super::driver::{borrow, call, symbol, their_stream, try_call};
use super::on_both;
use crate::common::device;
use crate::streams::{add_on, counting, step_on, streams};
use kernel_emulator::{Emulator, Setting, counters};
use kernel_runtime::prelude::*;
use kernel_runtime::{ErrorKind, Result};

/// Gives the status of ending the capture, which is zero unless `work` broke it.
fn while_capturing(stream: u64, work: impl FnOnce()) -> i32 {
    call(symbol("cuStreamBeginCapture_v2", "hipStreamBeginCapture"), &[stream, 0]);
    work();
    device().make_current().unwrap();
    let mut graph = 0_u64;
    try_call(symbol("cuStreamEndCapture", "hipStreamEndCapture"), &[stream, &raw mut graph as u64])
}

#[track_caller]
fn assert_refused<T>(outcome: Result<T>) {
    let error = outcome.err().expect("an error");
    assert_eq!(error.kind(), ErrorKind::Driver, "{error}");
    assert!(error.to_string().contains("capturing a stream"), "{error}");
}

/// Loads, allocates, frees, waits and asks in every way.
fn use_everything() {
    let ([first, second], input, mut x) = (streams(), counting(2), counting(2));
    let start = first.record().unwrap();
    add_on(&first, &input, &mut x);
    let mut pinned = device().pinned(2).unwrap();
    second.copy(&input, &mut pinned).unwrap();
    drop(input);
    let end = second.record().unwrap();
    while !end.is_done().unwrap() || !first.is_idle().unwrap() {}
    end.elapsed_since(&start).unwrap();
    let mut graph = Graph::new(&device());
    for value in [5, 6] {
        graph.run(|| x[..1].fill(value)).unwrap();
    }
    assert_eq!((x.to_vec().unwrap(), pinned.as_slice().unwrap()), (vec![6, 2], &[0, 1][..]));
    drop((graph, pinned, x));
    device().release_unused_memory().unwrap();
}

#[test]
fn everything_works_during_a_capture_and_leaves_it_and_the_threads_mode_intact() {
    on_both(|| {
        let status = while_capturing(their_stream(0), || {
            std::thread::spawn(use_everything).join().unwrap();
            use_everything();
        });
        let mut mode = 0_u32;
        let exchange =
            symbol("cuThreadExchangeStreamCaptureMode", "hipThreadExchangeStreamCaptureMode");
        call(exchange, &[&raw mut mode as u64]);
        assert_eq!((status, mode), (0, 0));
    });
}

#[test]
fn a_launch_makes_two_calls_on_any_stream_during_a_capture() {
    on_both(|| {
        let ([own], borrowed) = (streams(), borrow(their_stream(1)).unwrap());
        for stream in [&own, &borrowed] {
            let mut x = counting(1);
            step_on(stream, 1, 1, &mut x);
            let status = while_capturing(their_stream(1), || {
                let before = counters().calls;
                step_on(stream, 1, 1, &mut x);
                assert_eq!(counters().calls - before, 2);
            });
            assert_eq!((status, x.get(0).unwrap()), (0, 2));
        }
    });
}

#[test]
fn a_shared_stream_that_is_being_captured_gives_errors_and_works_afterwards() {
    on_both(|| {
        for stream in [borrow(their_stream(1)).unwrap(), device().stream().unwrap()] {
            let (raw, mut x) = (stream.as_raw().unwrap() as u64, counting(2));
            let (mut graph, mut pinned) = (Graph::new(&device()), device().pinned(2).unwrap());
            let (mut y, dropped) = (counting(2), stream.filled(2, 9_u32).unwrap());
            step_on(&stream, 1, 1, &mut x);
            add_on(&stream, &dropped, &mut x);
            stream.copy(&x, &mut pinned).unwrap();
            let status = while_capturing(raw, || {
                assert_refused(borrow(raw));
                assert_refused(stream.synchronize());
                assert_refused(stream.is_idle());
                assert_refused(stream.record());
                assert_refused(stream.zeros::<u32>(2));
                assert_refused(stream.fill(&mut y, 7));
                assert_refused(graph.run_on(&stream, || y.fill(7)));
                assert_refused(x.to_vec());
                // Work from before the capture still uses these.
                drop((dropped, pinned));
                assert_eq!(device().filled(2, 3_u32).unwrap().to_vec().unwrap(), [3, 3]);
            });
            assert_eq!((status, x.to_vec().unwrap()), (0, vec![10, 11]));
            assert_eq!(y.to_vec().unwrap(), [0, 1]);
        }
    });
}

#[test]
fn the_null_stream_gives_errors_while_a_blocking_stream_is_captured() {
    on_both(|| {
        let null = borrow(0).unwrap();
        let x = null.filled(1, 7).unwrap();
        assert_eq!(while_capturing(their_stream(0), || assert_refused(null.download(&x))), 0);
        assert_eq!(x.get(0).unwrap(), 7);
    });
}

#[test]
fn the_null_streams_work_is_not_lost_if_it_is_dropped_during_a_capture() {
    on_both(|| {
        let (null, mut x) = (borrow(0).unwrap(), counting(1));
        step_on(&null, 1, 5, &mut x);
        assert_eq!(while_capturing(their_stream(0), || drop(null)), 0);
        assert_eq!(x.get(0).unwrap(), 5);
        assert!(streams::<4>().iter().all(|stream| !stream.as_raw().unwrap().is_null()));
    });
}

#[test]
fn a_wait_that_the_driver_refuses_for_a_capture_loses_nothing() {
    Emulator::hip().set(Setting::DriverVersion, "7.2").isolate(|| {
        let ([stream], mut x) = (streams(), counting(1));
        step_on(&stream, 1, 1, &mut x);
        let event = stream.record().unwrap();
        while_capturing(their_stream(1), || assert_refused(event.synchronize()));
        event.synchronize().unwrap();
        assert_eq!(x.get(0).unwrap(), 1);
    });
}

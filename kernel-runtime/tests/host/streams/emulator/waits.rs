//! Ordering costs something only when elements change stream, and never makes the host wait.

use super::{on_both, waits_in};
use crate::common::device;
use crate::streams::{add_on, counting, step_on, streams};
use kernel_emulator::counters;
use kernel_runtime::prelude::*;
use std::os::fd::AsRawFd;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[test]
fn a_buffer_pays_once_for_each_change_of_stream() {
    on_both(|| {
        let ([first, second], mut x) = (streams(), counting(4));
        assert_eq!(waits_in(|| step_on(&first, 1, 1, &mut x)), [0, 0]);
        assert_eq!(waits_in(|| step_on(&second, 2, 0, &mut x)), [0, 1]);
        let calls = counters().calls;
        (0..10).for_each(|_| step_on(&second, 1, 1, &mut x));
        assert_eq!(counters().calls - calls, 20);
        assert_eq!(x.to_vec().unwrap(), [12, 14, 16, 18]);
    });
}

#[test]
fn streams_that_share_an_input_and_write_parts_of_one_output_never_wait_for_each_other() {
    on_both(|| {
        let (streams, input, mut output) = (streams::<3>(), counting(2), counting(600));
        let waits = waits_in(|| {
            for (part, stream) in output.split_chunks_mut(2).unwrap().zip(streams.iter().cycle()) {
                add_on(stream, &input, part);
            }
        });
        assert_eq!(waits, [0, 0]);
        assert_eq!(output.to_vec().unwrap(), Vec::from_iter((0..600).map(|at| at + at % 2)));
    });
}

#[test]
fn an_event_stands_in_for_the_wait_on_a_whole_stream() {
    on_both(|| {
        let ([first, second], [mut x, mut y]) = (streams(), [counting(1), counting(1)]);
        step_on(&first, 1, 1, &mut x);
        let ready = first.record().unwrap();
        step_on(&first, 1, 1, &mut y);
        let later = first.record().unwrap();
        second.wait(&ready).unwrap();
        assert_eq!(waits_in(|| step_on(&second, 5, 0, &mut x)), [0, 0]);
        assert_eq!(second.download(&x).unwrap(), [5]);
        assert!(!later.is_done().unwrap());
    });
}

#[test]
fn taking_one_result_from_a_pipeline_waits_for_none_of_its_later_work() {
    on_both(|| {
        let ([first, second, out], mut x) = (streams(), counting(3));
        let mut host = device().pinned(3).unwrap();
        let parts = x.split_chunks_mut(1).unwrap().zip(host.split_chunks_mut(1).unwrap());
        let arrivals = Vec::from_iter(parts.map(|(x, host)| {
            step_on(&first, 1, 1, x);
            step_on(&second, 10, 0, x);
            out.copy(x, host).unwrap();
            out.record().unwrap()
        }));
        arrivals[0].synchronize().unwrap();
        assert_eq!(waits_in(|| assert_eq!(host.host_slice(..1).unwrap(), [10])), [0, 0]);
        assert_eq!(host.as_slice().unwrap(), [10, 20, 30]);
    });
}

#[test]
fn a_stream_is_used_again_though_nobody_waits_for_those_that_fed_it() {
    on_both(|| {
        let [first, second] = streams();
        let request = || {
            let ([own], mut x) = (streams(), counting(1));
            step_on(&first, 1, 1, &mut x);
            step_on(&second, 1, 1, &mut x);
            step_on(&own, 1, 1, &mut x);
            own.synchronize().unwrap();
            counters().streams
        };
        let made = request();
        (0..20).for_each(|_| assert_eq!(request(), made));
    });
}

#[test]
fn a_new_stream_asks_the_driver_little_however_many_are_busy() {
    on_both(|| {
        let mut x = counting(200);
        let busy = Vec::from_iter(x.split_chunks_mut(1).unwrap().map(|part| {
            let [stream] = streams();
            stream.fill(part, 7).unwrap();
            stream
        }));
        drop(busy);
        let calls = counters().calls;
        let _new = streams::<1>();
        assert!(counters().calls - calls < 60, "{} calls", counters().calls - calls);
    });
}

#[gpu_kernel]
fn chatter(x: &mut [u32]) {
    println!("{}", x[0]);
    for _ in 0..3_000_000 {
        x[0] = x[0].rotate_left(1) ^ 1;
    }
}

/// As in `program | head`. The kernel is slow, so that its line is written while the stream is busy.
#[test]
fn a_launch_that_unwinds_because_its_output_is_closed_is_still_waited_for() {
    on_both(|| {
        let (mut x, (_, unread)) = (counting(1), std::io::pipe().unwrap());
        // SAFETY: both descriptors are open, and this process has no other use for its output.
        unsafe { libc::dup2(unread.as_raw_fd(), libc::STDOUT_FILENO) };
        let launch = AssertUnwindSafe(|| launch!(chatter, 1, 1, (&mut x,)));
        catch_unwind(launch).unwrap_err();
        assert_eq!(waits_in(|| device().synchronize().unwrap()), [1, 0]);
    });
}

#[test]
fn fills_and_copies_with_pinned_memory_only_queue() {
    on_both(|| {
        let ([stream], mut host) = (streams(), device().pinned::<f64>(1000).unwrap());
        let waits = waits_in(|| {
            let mut x = stream.filled(1000, 0.1).unwrap();
            stream.copy(&host[..10], &mut x[..10]).unwrap();
            stream.copy(&stream.copy_of(&x).unwrap(), &mut host).unwrap();
        });
        assert_eq!(waits, [0, 0]);
        assert_eq!(host.host_slice(9..11).unwrap(), [0.0, 0.1]);
    });
}

#[test]
fn sums_and_scans_stay_on_the_stream_that_they_are_given() {
    on_both(|| {
        let [stream] = streams();
        let (ones, on) =
            (stream.filled(9000, 1_u32).unwrap(), kernel_runtime::device_wide::on(&stream));
        let mut sums = stream.zeros(9000).unwrap();
        let waits = waits_in(|| {
            on.inclusive_scan(&ones, &mut sums).unwrap();
            add_on(&stream, &on.max(&sums).unwrap(), &mut sums[..1]);
            add_on(&stream, &on.sum(&ones).unwrap(), &mut sums[..1]);
        });
        assert_eq!((waits, sums.get(0).unwrap()), ([0, 0], 18_001));
    });
}

#[test]
fn streams_and_events_that_come_and_go_leak_nothing() {
    on_both(|| {
        let mut x = counting(1);
        let mut round = || {
            let [stream] = streams();
            stream.time(|| stream.fill(&mut x, 1)).unwrap();
            stream.copy(&device().pinned(1).unwrap(), &mut x).unwrap();
            let live = counters();
            [live.streams, live.events, live.allocations, live.host_allocations]
        };
        let first = round();
        (0..20).for_each(|_| assert_eq!(round(), first));
    });
}

//! A panic belongs to its stream, and spoils what is computed from its results on any other.

use crate::common::{assert_mentions, device};
use crate::{add, add_on, counting, streams};
use kernel_runtime::prelude::*;
use kernel_runtime::{ErrorKind, Result};

/// Launches a kernel that panics, and says whether that is still to be reported.
fn spoil(stream: &Stream, x: &mut DeviceSlice<u32>) -> bool {
    let launched = launch!(add, 1, 1, (&stream.zeros(0).unwrap(), x), stream = stream);
    let is_cpu = matches!(device().backend(), Backend::Cpu | Backend::Checked);
    assert_eq!(kind(launched), is_cpu.then_some(ErrorKind::Panic));
    !is_cpu
}

fn kind<T>(outcome: Result<T>) -> Option<ErrorKind> {
    outcome.err().map(|error| error.kind())
}

#[test]
fn only_its_stream_reports_it_and_until_then_nothing_made_from_its_output_can_be_read() {
    let [faulty, second, third] = streams();
    let [mut x, mut y, mut z, mut earlier] = [(); 4].map(|()| counting(2));
    let mut host = device().pinned(2).unwrap();
    add_on(&second, &z, &mut earlier);
    let pending = spoil(&faulty, &mut x[..1]).then_some(ErrorKind::PendingPanic);
    add_on(&second, &x, &mut y);
    add_on(&third, &y, &mut z);
    third.copy(&z, &mut host).unwrap();

    second.synchronize().and(device().synchronize()).unwrap();
    assert_eq!([&x, &y, &z].map(|spoiled| kind(spoiled.to_vec())), [pending; 3]);
    assert_eq!([kind(third.download(&z)), kind(host.as_slice())], [pending; 2]);
    assert_eq!(kind(faulty.record().unwrap().synchronize()), pending);
    assert_eq!((x.get(1).unwrap(), earlier.to_vec().unwrap()), (1, vec![0, 2]));
    // Once the panic is known, new work is refused, and so spoils nothing.
    assert_eq!(kind(device().default_stream().copy_of(&x)), pending);
    assert_eq!(device().filled(1, 5).unwrap().get(0).unwrap(), 5);

    assert_eq!(kind(faulty.synchronize()), pending.and(Some(ErrorKind::Panic)));
    faulty.synchronize().unwrap();
    assert_eq!(host.as_slice().unwrap(), [0, 3]);
}

#[test]
fn the_panic_of_a_dropped_stream_goes_to_the_next_reader_and_not_to_a_new_stream() {
    let mut x = counting(1);
    let is_pending = spoil(&device().stream().unwrap(), &mut x);
    device().synchronize().unwrap();
    streams::<2>().iter().for_each(|stream| stream.synchronize().unwrap());
    assert_eq!(kind(x.to_vec()), is_pending.then_some(ErrorKind::Panic));
    assert_eq!(x.to_vec().unwrap(), [0]);
}

#[test]
fn a_thread_hears_of_its_default_streams_panic_through_another_stream_too() {
    let ([other], mut x, mut y) = (streams(), counting(1), counting(1));
    let is_pending = spoil(&device().default_stream(), &mut x);
    add_on(&other, &x, &mut y);
    assert_eq!(kind(other.download(&y)), is_pending.then_some(ErrorKind::Panic));
    device().synchronize().unwrap();
}

#[test]
fn the_end_of_a_loan_swallows_no_panic() {
    let ([other], mut x) = (streams(), counting(2));
    let is_pending = spoil(&device().default_stream(), &mut x);
    let loan = other.lend(&x[1..]).unwrap();
    other.synchronize().unwrap();
    drop(loan);
    assert_eq!(kind(device().synchronize()), is_pending.then_some(ErrorKind::Panic));
}

#[test]
fn timing_a_kernel_that_panics_gives_its_error() {
    let ([stream], mut x) = (streams(), counting(1));
    let timed = stream.time(|| launch!(add, 1, 1, (&counting(0), &mut x), stream = stream));
    assert_mentions(timed.unwrap_err().panic().unwrap(), &["index out of bounds"]);
}

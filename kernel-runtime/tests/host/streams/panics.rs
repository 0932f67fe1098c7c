//! A panic poisons what is computed from its results on any stream, and only its own reports it.

use super::{add, add_on, counting, streams};
use crate::common::{assert_mentions, device};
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

const POISONED: Option<ErrorKind> = Some(ErrorKind::Panic);

#[test]
fn only_its_stream_reports_it_and_nothing_made_from_its_output_can_be_read() {
    let [faulty, second, third] = streams();
    let [mut x, mut y, mut z, mut earlier] = [(); 4].map(|()| counting(2));
    let mut host = device().pinned(2).unwrap();
    add_on(&second, &z, &mut earlier);
    let is_pending = spoil(&faulty, &mut x[..1]);
    add_on(&second, &x, &mut y);
    add_on(&third, &y, &mut z);
    third.copy(&z, &mut host).unwrap();

    second.synchronize().and(device().synchronize()).unwrap();
    let pending = is_pending.then_some(ErrorKind::PendingPanic);
    assert_eq!(kind(faulty.record().unwrap().synchronize()), pending);
    assert_eq!(kind(faulty.synchronize()), is_pending.then_some(ErrorKind::Panic));
    faulty.synchronize().unwrap();

    let later = device().default_stream().copy_of(&x).unwrap();
    assert_eq!([&x, &y, &z, &later].map(|spoiled| kind(spoiled.to_vec())), [POISONED; 4]);
    assert_eq!([kind(host.as_slice()), kind(host.as_mut_slice())], [POISONED; 2]);
    assert_eq!((x.get(1).unwrap(), earlier.to_vec().unwrap()), (1, vec![0, 2]));
    host.clear_poison();
    assert_eq!(host.as_slice().unwrap(), [0, 3]);
}

#[test]
fn a_dropped_streams_panic_stays_with_its_data_and_goes_to_no_new_stream() {
    let mut x = counting(1);
    spoil(&device().stream().unwrap(), &mut x);
    device().synchronize().unwrap();
    streams::<2>().iter().for_each(|stream| stream.synchronize().unwrap());
    assert_eq!([kind(x.to_vec()), kind(x.to_vec())], [POISONED; 2]);
}

#[test]
fn poison_outlives_a_buffer_that_is_dropped_with_its_work_in_flight() {
    let ([first, second], mut y) = (streams(), counting(1));
    let mut x = first.zeros(1).unwrap();
    spoil(&first, &mut x);
    add_on(&second, &x, &mut y);
    drop(x);
    let fresh = [(); 4].map(|()| first.zeros::<u32>(1).unwrap());
    assert_eq!(kind(y.to_vec()), POISONED);
    fresh.iter().for_each(|buffer| assert_eq!(buffer.to_vec().unwrap(), [0]));
}

#[test]
fn a_loan_of_poisoned_elements_is_refused_or_poisons_the_loans_beside_it() {
    let ([faulty, other], mut x, mut y) = (streams(), counting(2), counting(2));
    let is_pending = spoil(&faulty, &mut x[..1]);
    drop(other.lend(&x[1..]).unwrap());
    other.synchronize().unwrap();

    let lent = other.lend(&x).and_then(|_input| other.lend_mut(&mut y).map(drop));
    assert!(is_pending || lent.is_err());
    if lent.is_ok() {
        assert_mentions(&other.synchronize().unwrap_err(), &["lent", "index out of bounds"]);
        assert_eq!(kind(y.to_vec()), POISONED);
    }
    assert_mentions(&other.lend(&x).unwrap_err(), &["cannot lend", "clear_poison"]);
    faulty.fill(&mut x, 0).unwrap();
    drop(other.lend(&x).unwrap());
    other.synchronize().unwrap();
}

#[test]
fn a_long_loan_for_reading_does_not_pass_on_the_poison_of_one_that_has_ended() {
    let ([stream], weights, mut x, mut y) = (streams(), counting(1), counting(1), counting(1));
    let _long = stream.lend(&weights).unwrap();
    spoil(&stream, &mut x);
    drop(stream.lend(&x));
    drop(stream.lend_mut(&mut y).unwrap());
    assert_eq!(y.to_vec().unwrap(), [0]);
}

#[test]
fn timing_a_kernel_that_panics_gives_its_error() {
    let ([stream], mut x) = (streams(), counting(1));
    let timed = stream.time(|| launch!(add, 1, 1, (&counting(0), &mut x), stream = stream));
    assert_mentions(timed.unwrap_err().panic().unwrap(), &["index out of bounds"]);
}

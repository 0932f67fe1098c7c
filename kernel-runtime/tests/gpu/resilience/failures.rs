//! Each driver call of a program that uses every feature fails in turn.

use super::add;
use kernel_emulator::{Counters, Emulator, Setting, Vendor, counters, inject};
use kernel_runtime::prelude::*;
use kernel_runtime::{ErrorKind, Result};

/// Uses streams, events, the pool, pinned memory, graphs, a peer, a loan and a panic.
/// It panics on a wrong result.
fn program() -> Result<()> {
    let first = Device::best()?;
    let (mut a, mut b) = (first.upload(&[1, 0])?, first.zeros(2)?);
    launch!(add, 1, 1, (1, &a, &mut b))?;

    let (one, two) = (first.stream()?, first.stream()?);
    let start = one.record()?;
    launch!(add, 1, 1, (1, &b, &mut a), stream = &one)?;
    two.wait(&one.record()?)?;
    let mut pinned = first.pinned(2)?;
    two.copy(&a, &mut pinned)?;
    two.record()?.elapsed_since(&start)?;
    assert_eq!(pinned.as_slice()?, [3, 0]);

    let mut graph = Graph::new(&first);
    for amount in [10, 20] {
        graph.run_on(&two, || {
            launch!(add, 1, 1, (amount, &a, &mut b))?;
            b[1..].fill(amount)?;
            a.copy_from(&b)
        })?;
    }
    drop(one.lend_mut(&mut a)?);

    let second = first.backend().devices()?.remove(1);
    let mut there = a.to_device(&second)?;
    let (left, right) = there.split_at_mut(1)?;
    launch!(add, 1, 1, (100, right, left))?;
    b.copy_from(&there)?;
    assert_eq!(b.to_vec()?, [120, 20]);

    // Two streams read it, so that neither can free it alone.
    let scratch = one.filled(2, 7)?;
    launch!(add, 1, 1, (0, &scratch, &mut b), stream = &two)?;
    launch!(add, 1, 1, (0, &scratch, &mut a), stream = &one)?;
    drop(scratch);
    assert_eq!([a.get(0)?, b.get(0)?], [7, 7]);

    launch!(add, 1, 1, (u32::MAX, &a, &mut b))?;
    match first.synchronize() {
        Err(error) if error.kind() == ErrorKind::Panic => Ok(()),
        outcome => Err(outcome.expect_err("the panic is lost")),
    }
}

/// Takes the panic that a failed run may have left pending.
fn recover() {
    inject("");
    if let Ok(Err(error)) = Device::best().map(|device| device.synchronize()) {
        assert_eq!(error.kind(), ErrorKind::Panic, "{error}");
    }
}

fn two_gpus(vendor: Vendor) -> Emulator {
    Emulator::new(vendor).set(Setting::Devices, 2)
}

/// Streams last as long as the process, and so do each GPU's mailboxes, for launches and for the rest,
/// and its stream for freeing. Nothing else may be alive.
#[track_caller]
fn assert_no_leak(after: impl std::fmt::Display) {
    for device in Device::best().unwrap().backend().devices().unwrap() {
        device.release_unused_memory().unwrap();
    }
    let alive = counters();
    let Counters { allocations, host_allocations: mailboxes, streams, events, .. } = alive;
    let holds = [
        allocations == mailboxes && mailboxes <= 3,
        streams <= 8 && events <= 6,
        (alive.graphs, alive.programs, alive.misuses) == (0, 0, 0),
    ];
    assert_eq!(holds, [true; 3], "after call {after}: {alive:?}");
}

#[test]
fn a_failure_of_each_call_in_turn_gives_an_error_or_the_right_result_and_leaks_nothing() {
    for vendor in [Vendor::Cuda, Vendor::Hip] {
        two_gpus(vendor).isolate(|| {
            (0..2).for_each(|_| program().unwrap());
            let (modules, mut errors, mut calls) = (counters().modules, 0, 0);
            loop {
                inject(&(calls + 1).to_string());
                let outcome = program();
                if counters().injected == calls {
                    break outcome.unwrap();
                }
                calls += 1;
                if let Err(error) = outcome {
                    assert_eq!(error.kind(), ErrorKind::Driver, "call {calls}: {error}");
                    errors += 1;
                }
                recover();
                assert_no_leak(calls);
                assert_eq!(counters().modules, modules);
            }
            println!("{vendor:?}: {errors} errors in {calls} calls");
            // Only a call that cleans up, or restores the thread's capture mode, can fail unheard.
            assert!(calls > 150 && errors * 2 > calls, "{errors} errors in {calls} calls");
        });
    }
}

/// More calls than the program makes in a new process.
const CALLS: usize = 600;

/// Runs the program in a new process for each of these calls, which fails with `code`.
fn in_new_processes(calls: impl Iterator<Item = usize>, code: u32, check: fn(Result<()>)) {
    for call in calls.chain([CALLS]) {
        // Calls come in twos and fours, so that turns of three meet each place in them.
        let vendor = [Vendor::Cuda, Vendor::Hip][call / 3 % 2];
        two_gpus(vendor).set(Setting::Fail, format!("{call}={code}")).isolate(|| {
            let outcome = program();
            println!("{vendor:?}, call {call}: {outcome:?}");
            if counters().injected == 0 {
                return assert!(outcome.is_ok() && call > CALLS / 2);
            }
            assert!(call < CALLS, "the program has grown");
            check(outcome);
            assert_eq!(counters().misuses, 0);
        });
    }
}

#[test]
fn a_failure_of_what_is_done_only_once_does_no_lasting_harm_to_a_device_that_opened() {
    in_new_processes(1..CALLS, 999, |outcome| {
        let kind = outcome.err().map(|error| error.kind());
        // What the search for a device and a compiler found is kept.
        if !matches!(kind, Some(ErrorKind::Unavailable | ErrorKind::Compile)) {
            recover();
            program().unwrap();
            assert_no_leak("in a new process");
        }
    });
}

#[test]
fn losing_the_context_at_any_stage_gives_errors_that_cite_it() {
    in_new_processes((120..CALLS).step_by(7), 700, |outcome| {
        let error = outcome.and_then(|()| program()).unwrap_err();
        // A call of the compiler's has no context to lose.
        let is_compilers = ["nvrtc", "hiprtc"].iter().any(|it| error.to_string().contains(it));
        let expected = if is_compilers { ErrorKind::Compile } else { ErrorKind::DeviceLost };
        assert_eq!(error.kind(), expected, "{error}");
    });
}

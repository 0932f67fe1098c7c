//! Another library, played by direct calls to the driver.

use super::driver::{call, create};
use super::waits_in;
use crate::common::{cpu, device, on_each};
use crate::streams::{counting, step_on, streams};
use kernel_emulator::{Emulator, Setting};
use kernel_runtime::ErrorKind;
use kernel_runtime::prelude::*;
use std::ptr::without_provenance_mut;

#[track_caller]
fn on_cuda(body: impl Fn()) {
    on_each([Emulator::cuda().set(Setting::Devices, 2)], body);
}

#[test]
fn work_queued_during_a_loan_comes_between_ours_though_the_context_changes() {
    on_cuda(|| {
        let ([ours, lent], mut x) = (streams(), counting(2));
        let raw = lent.as_raw().unwrap() as u64;
        step_on(&ours, 0, 1, &mut x);
        let loan = lent.lend_mut(&mut x[1..]).unwrap();
        lent.synchronize().unwrap();
        call("cuMemsetD32Async", &[loan.address(), 20, 1, raw]);
        drop(loan);
        call("cuCtxSetCurrent", &[create("cuDevicePrimaryCtxRetain", 1)]);
        step_on(&ours, 2, 0, &mut x);
        assert_eq!(x.to_vec().unwrap(), [2, 40]);
    });
}

#[test]
fn a_borrowed_stream_and_memory_are_left_alive_and_untouched_afterwards() {
    on_cuda(|| {
        let mut ours = counting(1);
        device().make_current().unwrap();
        let (raw, memory) = (create("cuStreamCreate", 1), create("cuMemAlloc_v2", 4));
        // SAFETY: it is this device's, and is destroyed after the drop.
        let stream =
            unsafe { Stream::from_raw(&device(), without_provenance_mut(raw as usize)) }.unwrap();
        assert_eq!(stream.as_raw().unwrap() as u64, raw);
        call("cuMemsetD32Async", &[memory, 20, 1, raw]);
        // SAFETY: it holds one element once that has run, and is freed after the drop.
        let theirs = unsafe { Buffer::<u32>::from_raw(&stream, memory, 1, ()) }.unwrap();
        ours.copy_from(&theirs).unwrap();
        drop(theirs);
        call("cuMemFree_v2", &[memory]);

        step_on(&stream, 1, 1, &mut ours);
        assert_eq!(waits_in(|| drop(stream))[0], 0);
        step_on(&device().default_stream(), 2, 0, &mut ours);
        assert_eq!(ours.get(0).unwrap(), 42);
        call("cuStreamDestroy_v2", &[raw]);
        streams::<2>().iter().for_each(|stream| step_on(stream, 1, 1, &mut ours));
        assert_eq!(ours.get(0).unwrap(), 44);
    });
}

#[test]
fn synchronising_a_lent_stream_waits_for_work_that_others_put_on_it() {
    on_cuda(|| {
        let [stream] = streams();
        let raw = stream.as_raw().unwrap() as u64;
        stream.synchronize().unwrap();
        call("cuMemsetD32Async", &[create("cuMemAlloc_v2", 4), 20, 1, raw]);
        stream.synchronize().unwrap();
        call("cuStreamQuery", &[raw]);
    });
}

#[test]
fn the_null_stream_can_be_borrowed_but_not_the_per_thread_one_or_any_on_the_cpu() {
    on_cuda(|| {
        // SAFETY: the vendor's default streams are always alive.
        let borrow =
            |device, raw| unsafe { Stream::from_raw(&device, without_provenance_mut(raw)) };
        assert_eq!(borrow(device(), 0).unwrap().filled(1, 7).unwrap().get(0).unwrap(), 7);
        assert_eq!(borrow(device(), 2).unwrap_err().kind(), ErrorKind::Unsupported);
        assert_eq!(borrow(cpu(), 0).unwrap_err().kind(), ErrorKind::WrongDevice);
    });
}

//! Two GPUs of each vendor and the CPU, in one process.

use super::waits_in;
use crate::common::{assert_mentions, on_each};
use crate::streams::{step, step_on};
use kernel_emulator::{Emulator, Setting, inject};
use kernel_runtime::ErrorKind;
use kernel_runtime::prelude::*;

#[track_caller]
fn with_devices(body: impl Fn([Device; 5])) {
    on_each([Emulator::cuda().set(Setting::Devices, 2)], || {
        let all =
            [Backend::Cuda, Backend::Hip, Backend::Cpu].map(|backend| backend.devices().unwrap());
        body(all.concat().try_into().unwrap());
    });
}

#[test]
fn a_copy_between_any_two_memories_is_ordered_with_the_work_at_both_ends() {
    with_devices(|devices| {
        let streams = devices.each_ref().map(|device| device.stream().unwrap());
        let places = || streams.iter().flat_map(|stream| [(stream, false), (stream, true)]);
        let make = |(stream, is_pinned): (&Stream, bool)| -> Box<dyn std::ops::DerefMut<Target = DeviceSlice<u32>>> {
            match is_pinned {
                true => Box::new(stream.device().pinned(3).unwrap()),
                false => Box::new(stream.zeros(3).unwrap()),
            }
        };
        for (source, target) in places().flat_map(|source| places().map(move |to| (source, to))) {
            for copier in [source.0, &target.0.device().default_stream()] {
                let (mut from, mut to) = (make(source), make(target));
                step_on(source.0, 0, 5, &mut from);
                step_on(target.0, 0, 1, &mut to);
                copier.copy(&from[1..], &mut to[..2]).unwrap();
                step_on(source.0, 0, 9, &mut from);
                drop(from);
                source.0.synchronize().unwrap();
                step_on(target.0, 2, 0, &mut to);
                assert_eq!(to.to_vec().unwrap(), [10, 10, 2], "{source:?} to {target:?}");
            }
        }
    });
}

#[test]
fn only_a_copy_between_vendors_makes_the_host_wait_and_a_long_one_arrives_whole() {
    with_devices(|[cuda, other_cuda, hip, ..]| {
        let mut x = cuda.filled(5_000_001, 7_u32).unwrap();
        x[2_097_152..].fill(8).unwrap();
        other_cuda.synchronize().unwrap();
        assert_eq!(waits_in(|| x = x.to_device(&other_cuda).unwrap())[0], 0);
        let x = x.to_device(&hip).unwrap();
        assert_eq!([0, 2_097_151, 2_097_152, 5_000_000].map(|at| x.get(at).unwrap()), [7, 7, 8, 8]);
    });
}

#[test]
fn a_copy_from_a_device_that_turns_out_to_be_lost_leaves_the_other_usable() {
    with_devices(|[first, second, ..]| {
        let (from, mut to) = (first.zeros::<u32>(1).unwrap(), second.filled(1, 7).unwrap());
        inject("cuEventRecord=700");
        let error = to.copy_from(&from).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::DeviceLost);
        assert_mentions(&error, &[&first.to_string()]);
        assert_eq!(to.get(0).unwrap(), 7);
    });
}

#[test]
fn any_stream_can_wait_for_any_event_but_only_one_clock_can_time() {
    with_devices(|devices| {
        for (source, waiter) in devices.iter().flat_map(|a| devices.iter().map(move |b| (a, b))) {
            let [first, second] = [source, waiter].map(|device| device.stream().unwrap());
            let event = first.record().unwrap();
            second.wait(&event).and_then(|()| second.synchronize()).unwrap();
            assert!(event.is_done().unwrap());
            assert_eq!(second.record().unwrap().elapsed_since(&event).is_ok(), source == waiter);
        }
    });
}

#[test]
fn a_stream_refuses_another_devices_buffer_and_names_both() {
    with_devices(|[first, second, ..]| {
        let (stream, mut x) = (first.stream().unwrap(), second.zeros::<u32>(1).unwrap());
        let names = [&*first.to_string(), &*second.to_string()];
        let refusals = [
            stream.fill(&mut x, 1),
            stream.write(&[1], &mut x),
            stream.download(&x).map(drop),
            stream.copy(&second.zeros(1).unwrap(), &mut x),
            stream.lend(&x).map(drop),
        ];
        for error in refusals.map(Result::unwrap_err) {
            assert_eq!(error.kind(), ErrorKind::WrongDevice);
            assert_mentions(&error, &names);
        }
        assert_mentions(
            &launch!(step, 1, 1, (1, 1, &mut x), stream = &stream).unwrap_err(),
            &names,
        );
        let both = launch!(step, 1, 1, (1, 1, &mut x), stream = &stream, device = &second);
        assert_mentions(&both.unwrap_err(), &names);
    });
}

//! Allocating and dropping.

use super::{on_both, waits_in};
use crate::common::device;
use crate::{add_on, counting, streams};
use kernel_emulator::{Emulator, LibraryCopy, Setting, counters};
use kernel_runtime::ErrorKind;
use kernel_runtime::prelude::*;
use std::convert::identity;

fn free_bytes() -> usize {
    device().memory_info().unwrap().unwrap().free_bytes
}

#[test]
fn temporaries_in_a_loop_neither_wait_nor_grow() {
    on_both(identity, || {
        let (stream, input) = (device().default_stream(), counting(9000));
        let (mut total, mut sums) = (counting(1), counting(9000));
        let mut round = || {
            add_on(&stream, &device().filled(1000, 1).unwrap(), &mut total);
            device_wide::exclusive_scan(&input, &mut sums).unwrap();
            add_on(&stream, &device_wide::max(&input).unwrap(), &mut total);
        };
        round();
        let free = free_bytes();
        assert_eq!(waits_in(|| (0..9).for_each(|_| round())), [0, 0]);
        assert_eq!(free_bytes(), free);
        assert_eq!(total.get(0).unwrap(), 90_000);
    });
}

#[test]
fn dropping_what_two_streams_read_holds_up_neither_them_nor_the_host() {
    on_both(identity, || {
        let ([first, second], input) = (streams(), counting(2));
        let [mut x, mut y] = [counting(2), counting(2)];
        add_on(&first, &input, &mut x);
        add_on(&second, &input, &mut y);
        let (end, live) = (second.record().unwrap(), counters().allocations);
        assert_eq!(waits_in(|| drop(input))[0], 0);
        assert_eq!(first.download(&x).unwrap(), [0, 2]);
        assert!(!end.is_done().unwrap());
        device().release_unused_memory().unwrap();
        assert_eq!((y.to_vec().unwrap(), counters().allocations), (vec![0, 2], live - 1));
    });
}

#[test]
fn memory_that_another_stream_has_yet_to_free_is_reclaimed_before_running_out() {
    on_both(
        |emulator| emulator.set(Setting::Memory, 1 << 20),
        || {
            let ([first, second], free) = (streams(), free_bytes());
            drop(first.zeros::<u8>(700_000).unwrap());
            let kept = second.zeros::<u8>(800_000).unwrap();
            assert_eq!(first.zeros::<u8>(700_000).unwrap_err().kind(), ErrorKind::OutOfMemory);
            drop(kept);
            second.synchronize().unwrap();
            assert_eq!(free_bytes(), free - 800_000);
            device().release_unused_memory().unwrap();
            assert_eq!(free_bytes(), free);

            // A new stream needs a little memory too.
            drop(second.zeros::<u8>(free).unwrap());
            second.synchronize().unwrap();
            device().stream().unwrap();
        },
    );
}

#[test]
fn a_gpu_or_a_driver_without_pools_works_and_waits_to_free() {
    let body = || {
        let ([stream], input, mut x) = (streams(), counting(2), counting(2));
        add_on(&stream, &input, &mut x);
        assert_eq!(waits_in(|| drop(input)), [2, 0]);
        device().release_unused_memory().unwrap();
        assert_eq!(x.to_vec().unwrap(), [0, 2]);
    };
    on_both(|emulator| emulator.set(Setting::Pools, 0), body);
    let folder = tempfile::tempdir().unwrap();
    let old = LibraryCopy::new().without("cuMemPoolCreate").without("cuMemFreeAsync");
    let driver = old.write(folder.path().join("libcuda.so.1"));
    Emulator::cuda().env("GPU_KERNEL_CUDA_DRIVER", driver).isolate(|| {
        let ([stream], mut x) = (streams(), counting(2));
        add_on(&stream, &counting(2), &mut x);
        assert_eq!(x.to_vec().unwrap(), [0, 2]);
    });
}

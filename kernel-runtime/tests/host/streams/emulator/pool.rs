//! Allocating and dropping.

use super::driver::{borrow, create, symbol, their_stream};
use super::{on_both, waits_in};
use crate::common::{device, on_both_with, on_each};
use crate::streams::{add_on, counting, step_on, streams};
use kernel_emulator::{Emulator, LibraryCopy, Setting, calls_to, counters, inject};
use kernel_runtime::ErrorKind;
use kernel_runtime::prelude::*;

fn free_bytes() -> usize {
    device().memory_info().unwrap().unwrap().free_bytes
}

#[test]
fn temporaries_in_a_loop_neither_wait_nor_grow() {
    on_both(|| {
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
    on_both(|| {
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
    on_both_with(Setting::Memory, 1 << 20, || {
        let ([first, second], free) = (streams(), free_bytes());
        drop(first.zeros::<u8>(700_000).unwrap());
        let kept = second.zeros::<u8>(800_000).unwrap();
        assert_eq!(first.zeros::<u8>(700_000).unwrap_err().kind(), ErrorKind::OutOfMemory);
        drop(kept);
        second.synchronize().unwrap();
        assert!(free_bytes() <= free - 800_000);
        device().release_unused_memory().unwrap();
        assert_eq!(free_bytes(), free);

        // A new stream needs a little memory too.
        drop(second.zeros::<u8>(free).unwrap());
        second.synchronize().unwrap();
        device().stream().unwrap();
    });
}

#[test]
fn a_gpu_or_a_driver_without_pools_works_without_waiting() {
    let body = || {
        let ([stream], input, mut x) = (streams(), counting(2), counting(2));
        add_on(&stream, &input, &mut x);
        assert_eq!(waits_in(|| drop(input)), [0, 0]);
        device().release_unused_memory().unwrap();
        assert_eq!(x.to_vec().unwrap(), [0, 2]);
    };
    on_both_with(Setting::Pools, 0, body);
    let folder = tempfile::tempdir().unwrap();
    let old = LibraryCopy::new().without("cuMemPoolCreate").without("cuMemFreeAsync");
    let driver = old.write(folder.path().join("libcuda.so.1"));
    Emulator::cuda().env("GPU_KERNEL_CUDA_DRIVER", driver).isolate(|| {
        let ([stream], mut x) = (streams(), counting(2));
        add_on(&stream, &counting(2), &mut x);
        assert_eq!(x.to_vec().unwrap(), [0, 2]);
    });
}

/// A buffer's address, which this counts as a use on `stream`.
fn address(stream: &Stream, x: &DeviceSlice<u32>) -> u64 {
    stream.lend(x).unwrap().address()
}

fn plain_allocations() -> u64 {
    calls_to(symbol("cuMemAlloc_v2", "hipMalloc"))
}

/// With a GPU of 1 MiB, where the runtime's own cache serves.
#[track_caller]
fn with_the_cache(body: impl Fn()) {
    let emulators = [Emulator::hip(), Emulator::cuda().set(Setting::Pools, 0)];
    on_each(emulators.map(|it| it.set(Setting::Memory, 1 << 20)), body);
}

#[test]
fn a_wait_for_an_event_does_not_give_away_what_is_dropped_after_it() {
    on_both(|| {
        let ([first, second], mut total) = (streams(), counting(2));
        let early = first.record().unwrap();
        add_on(&first, &first.filled(2, 5).unwrap(), &mut total);
        second.wait(&early).unwrap();
        assert_eq!(second.download(&second.filled(2, 9_u32).unwrap()).unwrap(), [9, 9]);
        assert_eq!(total.to_vec().unwrap(), [5, 6]);
    });
}

#[test]
fn a_stream_that_was_borrowed_does_not_get_back_a_block_that_is_in_use() {
    on_both(|| {
        let (raw, mut total) = (their_stream(1), counting(2));
        let [busy] = streams();
        let input = borrow(raw).unwrap().filled(2, 5).unwrap();
        add_on(&busy, &input, &mut total);
        drop(input);
        let again = borrow(raw).unwrap();
        assert_eq!(again.download(&again.filled(2, 9_u32).unwrap()).unwrap(), [9, 9]);
        assert_eq!(total.to_vec().unwrap(), [5, 6]);
    });
}

#[test]
fn a_small_buffer_does_not_pin_a_large_block() {
    on_both_with(Setting::Memory, 1 << 20, || {
        drop(device().zeros::<u8>(700_000).unwrap());
        let _small = device().zeros::<u8>(4).unwrap();
        device().zeros::<u8>(800_000).unwrap();
    });
}

#[test]
fn a_block_is_reused_at_once_on_its_stream_and_on_another_once_that_is_safe() {
    on_both(|| {
        let [first, second] = streams();
        let temporary = |stream: &Stream| address(stream, &stream.zeros(1000).unwrap());
        let block = temporary(&first);
        assert_eq!(temporary(&first), block);
        let kept = second.zeros(1000).unwrap();
        assert_ne!(address(&second, &kept), block);
        second.wait(&first.record().unwrap()).unwrap();
        assert_eq!(temporary(&second), block);
        second.synchronize().unwrap();
        assert_eq!(temporary(&first), block);
    });
}

#[test]
fn temporaries_that_another_stream_uses_take_few_blocks_and_no_wait_of_the_host() {
    with_the_cache(|| {
        let ([maker, user], mut total) = (streams(), counting(2));
        let before = plain_allocations();
        let round = |value| add_on(&user, &maker.filled(2, value).unwrap(), &mut total);
        assert_eq!(waits_in(|| (1..=100).for_each(round))[0], 0);
        assert_eq!(plain_allocations() - before, 8);
        assert_eq!(total.to_vec().unwrap(), [5050, 5051]);
    });
}

#[test]
fn streams_wait_for_each_other_before_the_cache_outgrows_its_limit() {
    with_the_cache(|| {
        let (all, mut total, free) = (streams::<6>(), counting(6), free_bytes());
        let [host, _] = waits_in(|| {
            for (stream, part) in all.iter().zip(total.split_chunks_mut(1).unwrap()) {
                add_on(stream, &stream.filled(1 << 16, 5).unwrap(), part);
            }
        });
        assert_eq!((host, free - free_bytes()), (0, 2 << 18));
        assert_eq!(total.to_vec().unwrap(), [5, 6, 7, 8, 9, 10]);
    });
}

#[test]
fn ever_larger_temporaries_keep_the_cache_within_its_limit_and_seldom_allocate() {
    with_the_cache(|| {
        let ([stream], free) = (streams(), free_bytes());
        let before = plain_allocations();
        for bytes in (100..200_000).step_by(100) {
            drop(stream.zeros::<u8>(bytes).unwrap());
            let largest = bytes + bytes / 8 + 256;
            assert!(free - free_bytes() <= largest + largest.max((1 << 20) / 8), "{bytes}");
        }
        assert!(plain_allocations() - before < 80, "{}", plain_allocations() - before);
    });
}

#[test]
fn many_cached_blocks_are_all_reused_and_add_no_calls() {
    with_the_cache(|| {
        let [stream] = streams();
        let make =
            |count| Vec::from_iter((0..count).map(|at| stream.zeros::<u32>(1 + at % 99).unwrap()));
        drop(make(2000));
        let before = counters().calls;
        drop(make(2000));
        // Each is zeroed, and twice the stream's progress is marked, in six calls.
        assert_eq!(counters().calls - before, 2 * 2000 + 2 * 6);
    });
}

#[test]
fn random_temporaries_on_several_streams_and_gpus_never_share_a_block_or_leak() {
    let vendors =
        [Emulator::hip(), Emulator::cuda(), Emulator::cuda().set(Setting::PoolLimit, 20_000)];
    for emulator in vendors {
        emulator.set(Setting::Memory, 1 << 20).set(Setting::Devices, 2).isolate(|| {
            let mut state = 1_u64;
            let mut below = |limit: usize| {
                state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                (state >> 33) as usize % limit
            };
            let [a, b] = streams();
            let all = [a, b, borrow(their_stream(1)).unwrap()];
            let peer = device().backend().devices().unwrap().remove(1).stream().unwrap();
            let mut totals = all.each_ref().map(|stream| stream.zeros::<u32>(1).unwrap());
            let (mut live, mut expected, mut copies) = (Vec::new(), [0; 3], Vec::new());
            // The first launch takes memory for panics. After it, little more is left than is needed.
            step_on(&all[0], 0, 0, &mut totals[0]);
            let free = 200_000;
            create(symbol("cuMemAlloc_v2", "hipMalloc"), (free_bytes() - free) as u64);
            let mut events = all.each_ref().map(|stream| stream.record().unwrap());
            for value in 1..3000_u32 {
                let (on, other) = (below(3), below(3));
                match below(if live.is_empty() { 1 } else { 40 }) {
                    0..12 if live.len() < 4 => {
                        let len = [1, 100, 1000, 1 + below(10_000)][below(4)];
                        live.push((all[on].filled(len, value).unwrap(), value));
                    }
                    0..22 => drop(live.swap_remove(below(live.len()))),
                    22..34 => {
                        let (x, value) = &live[below(live.len())];
                        add_on(&all[on], &x[x.len() - 1..], &mut totals[on]);
                        expected[on] += value;
                    }
                    34 => {
                        let (x, value) = &live[below(live.len())];
                        copies.push((peer.copy_of(&x[..1]).unwrap(), *value));
                    }
                    35 | 36 => events[on] = all[on].record().unwrap(),
                    37 | 38 => all[on].wait(&events[other]).unwrap(),
                    _ => assert_eq!(
                        all[on].download(&totals[on]).unwrap(),
                        [expected[on]],
                        "at {value}"
                    ),
                }
            }
            assert_eq!(totals.each_ref().map(|total| total.get(0).unwrap()), expected);
            assert!(copies.iter().all(|(copy, value)| copy.get(0).unwrap() == *value));
            assert!(copies.len() > 20);
            drop(live);
            device().release_unused_memory().unwrap();
            assert_eq!((free_bytes(), counters().misuses), (free, 0));
        });
    }
}

#[test]
fn a_kernel_is_loaded_though_dropped_buffers_hold_all_memory() {
    with_the_cache(|| {
        let ([stream], mut x) = (streams(), counting(1));
        let free = free_bytes();
        drop(stream.zeros::<u8>(free).unwrap());
        inject(symbol("cuModuleLoadData=2", "hipModuleLoadData=2"));
        step_on(&stream, 1, 1, &mut x);
        assert_eq!((x.get(0).unwrap(), free_bytes()), (1, free));
    });
}

#[test]
fn a_pool_that_cannot_be_made_or_cannot_serve_is_not_tried_again() {
    let cases = [
        (Setting::Fail, "cuMemPoolCreate=2"),
        (Setting::Fail, "cuMemAllocFromPoolAsync=801"),
        (Setting::PoolLimit, "0"),
    ];
    for (setting, value) in cases {
        Emulator::cuda().set(setting, value).isolate(|| {
            let tries = || calls_to("cuMemPoolCreate") + calls_to("cuMemAllocFromPoolAsync");
            let (mut total, before) = (counting(2), tries());
            let round = |len| {
                add_on(&device().default_stream(), &device().filled(len, 1).unwrap(), &mut total);
            };
            assert_eq!(waits_in(|| [2, 2000, 2, 2000].into_iter().for_each(round)), [0, 0]);
            assert_eq!((tries(), total.to_vec().unwrap()), (before, vec![4, 5]));
            // Then one that exists gets another chance.
            device().release_unused_memory().unwrap();
            counting(2);
            assert_eq!(tries() > before, !value.starts_with("cuMemPoolCreate"));
        });
    }
}

#[test]
fn running_out_of_memory_is_not_held_against_the_pool() {
    Emulator::cuda().set(Setting::Memory, 1 << 20).isolate(|| {
        assert_eq!(device().zeros::<u8>(2 << 20).unwrap_err().kind(), ErrorKind::OutOfMemory);
        let before = plain_allocations();
        counting(2);
        assert_eq!(plain_allocations(), before);
    });
}

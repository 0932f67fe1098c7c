use crate::client::*;
use kernel_emulator::{Emulator, Setting};

fn pool_and_streams() -> (u64, [u64; 2]) {
    let mut properties = [0_u64; 11];
    properties[..2].fill(1);
    (get("cuMemPoolCreate", &[at(&properties)]), [0; 2].map(|_| get("cuStreamCreate", &[1])))
}

#[test]
fn pooled_memory_is_out_of_reach_before_its_allocation_and_after_its_free() {
    for (by_kernel, too_late) in [(false, false), (false, true), (true, false), (true, true)] {
        on_cuda(|| {
            let (pool, [own, other]) = pool_and_streams();
            let memory = get("cuMemAllocFromPoolAsync", &[4, pool, own]);
            match by_kernel {
                true => assert_eq!(
                    launch(kernel("(int* out) { *out = 7; }"), 1, 1, other, &[memory]),
                    0
                ),
                false => ok("cuMemsetD32Async", &[memory, 7, 1, other]),
            }
            if too_late {
                ok("cuMemFreeAsync", &[memory, own]);
                ok("cuStreamSynchronize", &[own]);
            }
            assert_eq!(call("cuStreamSynchronize", &[other]), 700);
        });
    }
}

#[test]
fn a_queued_free_makes_room_on_its_own_stream_and_only_a_trim_for_everyone() {
    on(Emulator::cuda().set(Setting::Memory, 1000), || {
        let (pool, [own, other]) = pool_and_streams();
        ok("cuMemPoolSetAttribute", &[pool, 4, at(&u64::MAX)]);
        let allocate = |stream| try_get("cuMemAllocFromPoolAsync", &[800, pool, stream]);
        for _ in 0..3 {
            let memory = allocate(own).unwrap();
            assert_eq!([0; 2].map(|_| call("cuMemFreeAsync", &[memory, own])), [0, 1]);
        }
        assert_eq!(allocate(other), Err(2));
        ok("cuStreamSynchronize", &[own]);
        assert_eq!(try_get("cuMemAlloc_v2", &[800]), Err(2));
        ok("cuMemPoolTrimTo", &[pool, 0]);
        get("cuMemAlloc_v2", &[800]);
    });
}

#[test]
fn cuda_hands_a_block_out_again_only_after_its_free() {
    on_cuda(|| {
        let (pool, [own, other]) = pool_and_streams();
        ok("cuMemPoolSetAttribute", &[pool, 4, at(&u64::MAX)]);
        let allocate = |stream| get("cuMemAllocFromPoolAsync", &[4, pool, stream]);
        let (block, event) = (allocate(own), get("cuEventCreate", &[2]));
        ok("cuMemsetD32Async", &[block, 7, 1, own]);
        ok("cuMemFreeAsync", &[block, own]);
        assert_eq!(allocate(own), block);
        ok("cuEventRecord", &[event, own]);
        ok("cuMemFreeAsync", &[block, own]);
        ok("cuStreamWaitEvent", &[other, event, 0]);
        assert_ne!(allocate(other), block);
        ok("cuEventRecord", &[event, own]);
        ok("cuStreamWaitEvent", &[other, event, 0]);
        assert_eq!(allocate(other), block);
        ok("cuMemFreeAsync", &[block, other]);
        assert_ne!(allocate(own), block);
        ok("cuStreamSynchronize", &[other]);
        assert_eq!(allocate(own), block);
        ok("cuStreamSynchronize", &[own]);
        assert_eq!(read(block), [0xCDCD_CDCD]);
    });
}

#[test]
fn a_late_use_is_caught_though_its_address_has_been_handed_out_again() {
    for by_kernel in [false, true] {
        on_cuda(|| {
            let (pool, [own, other]) = pool_and_streams();
            let block = get("cuMemAllocFromPoolAsync", &[4, pool, own]);
            match by_kernel {
                true => {
                    assert_eq!(launch(kernel("(int* x) { *x = 7; }"), 1, 1, other, &[block]), 0)
                }
                false => ok("cuMemsetD32Async", &[block, 7, 1, other]),
            }
            ok("cuMemFreeAsync", &[block, own]);
            assert_eq!(get("cuMemAllocFromPoolAsync", &[4, pool, own]), block);
            assert_eq!([own, other].map(|stream| call("cuStreamSynchronize", &[stream])), [0, 700]);
        });
    }
}

#[test]
fn hip_hands_out_blocks_that_are_in_use_or_far_too_large_by_its_version() {
    let versions = [("6.0", false, false), ("6.3", true, true), ("7.0", true, false)];
    for (version, follows_any_event, takes_any_size) in versions {
        Emulator::hip().set(Setting::DriverVersion, version).isolate(|| {
            let [own, other] = [0; 2].map(|_| get("hipStreamCreateWithFlags", &[1]));
            let allocate = |bytes, stream| get("hipMallocAsync", &[bytes, stream]);
            let freed = |bytes, stream| {
                let block = allocate(bytes, own);
                ok("hipFreeAsync", &[block, stream]);
                block
            };
            assert_eq!(freed(4000, own) == allocate(4, own), takes_any_size);

            let event = get("hipEventCreateWithFlags", &[2]);
            ok("hipEventRecord", &[event, own]);
            let block = freed(8000, own);
            ok("hipStreamWaitEvent", &[other, event, 0]);
            assert_eq!(allocate(8000, other) == block, follows_any_event);

            assert_eq!(freed(16_000, other), allocate(16_000, own));
            assert_eq!(call("hipStreamSynchronize", &[own]), 700);
        });
    }
}

#[test]
fn a_pool_with_a_limit_fails_where_a_plain_allocation_fits() {
    on(Emulator::cuda().set(Setting::PoolLimit, 1000), || {
        assert_eq!([0; 2].map(|_| try_get("cuMemAllocAsync", &[600, 0]).err()), [None, Some(2)]);
        allocate(600);
    });
}

#[test]
fn only_timed_events_that_are_done_give_a_time() {
    on_cuda(|| {
        let [timed, untimed] = [0, 2].map(|flags| get("cuEventCreate", &[flags]));
        assert_eq!(try_get("cuEventElapsedTime", &[timed, timed]), Err(400));
        [timed, untimed].into_iter().for_each(|event| ok("cuEventRecord", &[event, 0]));
        assert_eq!(try_get("cuEventElapsedTime", &[timed, timed]), Err(600));
        ok("cuEventSynchronize", &[untimed]);
        assert_eq!(try_get("cuEventElapsedTime", &[timed, untimed]), Err(400));
        assert_eq!(try_get("cuEventElapsedTime", &[timed, timed]), Ok(0));
    });
}

#[test]
fn a_copy_between_devices_is_deferred_and_needs_its_source_alive() {
    on(Emulator::cuda().set(Setting::Devices, 2), || {
        let [(first, from), (second, to)] = [0, 1].map(|ordinal| {
            use_device(ordinal);
            (get("cuCtxGetCurrent", &[]), allocate(4))
        });
        assert_eq!(call("cuMemcpyPeerAsync", &[to, first, from, second, 4, 0]), 1);
        ok("cuMemcpyPeerAsync", &[to, second, from, first, 4, 0]);
        use_device(0);
        ok("cuMemFree_v2", &[from]);
        use_device(1);
        assert_eq!(call("cuCtxSynchronize", &[]), 700);
    });
}

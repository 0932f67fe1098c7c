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

use std::os::unix::process::ExitStatusExt;

use kernel_emulator::{Emulator, Setting};

use crate::client::*;

#[test]
fn zero_bytes_are_refused_by_cuda_and_null_on_hip() {
    on_cuda(|| {
        assert_eq!(try_get("cuMemAlloc_v2", &[0]), Err(1));
        assert_eq!(try_get("hipMalloc", &[0]), Ok(0));
    });
}

#[test]
fn memory_runs_out_and_comes_back() {
    on(Emulator::cuda().set(Setting::Memory, 1000), || {
        let first = allocate(600);
        assert_eq!(try_get("cuMemAlloc_v2", &[600]), Err(2));
        assert_eq!(try_get("cuMemHostAlloc", &[u64::MAX, 0]), Err(2));
        ok("cuMemFree_v2", &[first]);
        allocate(600);
    });
}

#[test]
fn fresh_memory_is_poisoned() {
    on_cuda(|| assert_eq!(read(allocate(8)), [0xCDCD_CDCD; 2]));
}

#[test]
fn copies_stay_inside_live_allocations() {
    on_cuda(|| {
        let (memory, data) = (allocate(8), [1_u32, 2, 3]);
        assert_eq!(call("cuMemcpyHtoD_v2", &[memory, at(&data), 12]), 1);
        assert_eq!(call("cuMemsetD8Async", &[memory + 4, 0, 5, 0]), 1);
        assert_eq!(call("cuMemcpyHtoD_v2", &[memory, allocate(8), 8]), 1);
        ok("cuMemcpyHtoD_v2", &[memory + 4, at(&data), 4]);
        assert_eq!(read(memory + 4), [1]);
        assert_eq!(call("cuMemFree_v2", &[memory + 4]), 1);
        assert_eq!(call("cuMemFreeHost", &[memory]), 1);
        ok("cuMemFree_v2", &[memory]);
        assert_ne!(allocate(8), memory);
        assert_eq!(call("cuMemcpyHtoD_v2", &[memory, at(&data), 4]), 1);
        assert_eq!(call("cuMemFree_v2", &[memory]), 1);
    });
}

#[test]
fn the_host_cannot_read_through_a_device_pointer() {
    let crashed = Emulator::cuda().try_isolate(|| {
        use_device(0);
        // SAFETY: none. This process is meant to crash.
        unsafe { (allocate(4) as *const u32).read_volatile() };
    });
    assert_eq!(crashed.unwrap().status.signal(), Some(libc::SIGSEGV));
}

use crate::client::*;

const NON_BLOCKING: u64 = 1;

#[test]
fn mapped_memory_changes_only_when_the_stream_is_synchronised() {
    on_cuda(|| {
        let (stream, host) = (get("cuStreamCreate", &[1]), get("cuMemHostAlloc", &[4, 2]));
        let mapped = get("cuMemHostGetDevicePointer_v2", &[host, 0]);
        assert_eq!(launch(kernel("(int* out) { *out = 7; }"), 1, 1, stream, &[mapped]), 0);
        // SAFETY: the allocation is alive, and no work runs except inside a call.
        let value = || unsafe { (host as *const u32).read_volatile() };
        assert_eq!(value(), 0xCDCD_CDCD);
        ok("cuStreamSynchronize", &[stream]);
        assert_eq!(value(), 7);
    });
}

#[test]
fn only_an_event_or_a_blocking_stream_orders_two_streams() {
    on_cuda(|| {
        let fill = |flags| {
            let (stream, memory) = (get("cuStreamCreate", &[flags]), allocate(4));
            ok("cuMemsetD32Async", &[memory, 5, 1, stream]);
            (stream, memory)
        };
        assert_eq!(read(fill(0).1), [5]);
        let (stream, memory) = fill(NON_BLOCKING);
        let event = get("cuEventCreate", &[2]);
        ok("cuEventRecord", &[event, stream]);
        ok("cuMemsetD32Async", &[memory, 6, 1, stream]);
        assert_eq!(read(memory), [0xCDCD_CDCD]);
        ok("cuStreamWaitEvent", &[0, event, 0]);
        assert_eq!(read(memory), [5]);
    });
}

#[test]
fn polling_sees_unfinished_work_and_then_ends() {
    on_cuda(|| {
        let stream = get("cuStreamCreate", &[NON_BLOCKING]);
        ok("cuMemsetD8Async", &[allocate(1), 0, 1, stream]);
        assert_eq!([0; 2].map(|_| call("cuStreamQuery", &[stream])), [600, 0]);
        ok("cuStreamDestroy_v2", &[stream]);
        assert_eq!(call("cuStreamQuery", &[stream]), 400);
    });
}

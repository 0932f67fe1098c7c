use kernel_emulator::{Counters, Emulator, LibraryCopy, Setting, counters};

use crate::client::*;

#[test]
fn cuda_needs_initialising_and_a_context_on_each_thread() {
    Emulator::cuda().isolate(|| {
        assert_eq!(try_get("cuDeviceGetCount", &[]), Err(3));
        use_device(0);
        allocate(4);
        let elsewhere = std::thread::spawn(|| try_get("cuMemAlloc_v2", &[4]));
        assert_eq!(elsewhere.join().unwrap(), Err(201));
        assert_eq!(counters().misuses, 2);
    });
}

#[test]
fn objects_belong_to_their_device() {
    let two = Emulator::cuda().set(Setting::Devices, 2).set(Setting::Arch, "sm_90, sm_80");
    on(two, || {
        assert_eq!(get("cuDeviceGetAttribute", &[75, 1]), 8);
        assert_eq!(try_get("cuDeviceGet", &[2]), Err(101));
        let (memory, stream) = (allocate(4), get("cuStreamCreate", &[1]));
        use_device(1);
        assert_eq!(call("cuMemFree_v2", &[memory]), 1);
        assert_eq!(call("cuStreamSynchronize", &[stream]), 400);

        let memory = get("hipMalloc", &[4]);
        ok("hipSetDevice", &[1]);
        assert_eq!(call("hipFree", &[memory]), 1);
    });
}

#[test]
fn live_objects_are_counted_until_the_last_release() {
    on_cuda(|| {
        allocate(4);
        get("cuMemHostAlloc", &[4, 2]);
        get("cuStreamCreate", &[1]);
        get("cuEventCreate", &[2]);
        kernel("() {}");
        let live = |c: Counters| {
            [c.contexts, c.allocations, c.host_allocations, c.streams, c.events, c.modules]
        };
        assert_eq!(live(counters()), [1; 6]);
        assert_eq!((counters().compiles, counters().programs), (1, 0));
        ok("cuDevicePrimaryCtxRelease_v2", &[0]);
        assert_eq!(live(counters()), [0; 6]);
        assert_eq!(try_get("cuMemAlloc_v2", &[4]), Err(201));
    });
}

#[test]
fn a_machine_may_have_no_device() {
    Emulator::cuda().set(Setting::Devices, 0).isolate(|| {
        assert_eq!([call("cuInit", &[0]), call("hipInit", &[0])], [100, 100]);
    });
}

#[test]
fn a_copy_has_its_own_settings_and_may_lack_a_symbol() {
    let folder = tempfile::tempdir().unwrap();
    let copy = LibraryCopy::new().without("cuEventQuery").set(Setting::Stub, 1);
    let stub = open(&copy.write(folder.path().join("stubs/libcuda.so")));
    assert_eq!(call_in(&stub, "cuInit", &[0]), 34);
    assert_eq!(call("cuInit", &[0]), 0);
    // SAFETY: the symbol is not used.
    assert!(unsafe { stub.get::<*const ()>(b"cuEventQuery") }.is_err());
}

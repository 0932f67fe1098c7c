use kernel_emulator::{Emulator, Setting, calls_to, counters, inject};

use crate::client::*;

#[test]
fn an_injected_fault_fails_one_call() {
    on_cuda(|| {
        let attempts = || [0; 3].map(|_| try_get("cuMemAlloc_v2", &[4]).err());
        inject("2");
        assert_eq!(attempts(), [None, Some(999), None]);
        inject("cuMemAlloc_v2:3=2");
        ok("cuCtxSynchronize", &[]);
        assert_eq!(attempts(), [None, None, Some(2)]);
        let counters = counters();
        assert_eq!((calls_to("cuMemAlloc_v2"), counters.allocations, counters.injected), (6, 4, 2));
    });
}

#[test]
fn a_sticky_fault_from_the_environment_loses_the_context() {
    on(Emulator::cuda().set(Setting::Fail, "cuCtxSynchronize=719"), || {
        allocate(4);
        assert_eq!(call("cuCtxSynchronize", &[]), 719);
        assert_eq!(try_get("cuMemAlloc_v2", &[4]), Err(719));
    });
}

#[test]
#[should_panic(expected = "the body failed")]
fn a_failure_in_an_isolated_body_fails_the_test() {
    Emulator::cuda().isolate(|| panic!("the body failed"));
}

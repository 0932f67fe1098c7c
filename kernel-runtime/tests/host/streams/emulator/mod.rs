//! What is asked of the driver. Each test runs on the emulator, in a process for each vendor.

mod capture;
mod devices;
mod driver;
mod interop;
mod pool;
mod waits;

use kernel_emulator::{Emulator, Vendor, calls_to, counters};

#[track_caller]
fn on_both(configure: impl Fn(Emulator) -> Emulator, body: impl Fn()) {
    for vendor in [Vendor::Cuda, Vendor::Hip] {
        configure(Emulator::new(vendor)).isolate(|| {
            body();
            assert_eq!(counters().misuses, 0);
        });
    }
}

/// How many times `work` makes the host wait, and how many times a stream.
fn waits_in(work: impl FnOnce()) -> [u64; 2] {
    let both = |name: &str| calls_to(&format!("cu{name}")) + calls_to(&format!("hip{name}"));
    let count = || {
        let frees = calls_to("cuMemFree_v2") + calls_to("hipFree");
        [both("StreamSynchronize") + both("EventSynchronize") + frees, both("StreamWaitEvent")]
    };
    let before = count();
    work();
    [count()[0] - before[0], count()[1] - before[1]]
}

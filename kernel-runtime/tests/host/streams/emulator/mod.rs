//! What is asked of the driver. Each test runs on the emulator, in a process for each vendor.

mod capture;
mod devices;
mod driver;
mod interop;
mod pool;
mod waits;

use crate::common::on_both;
use kernel_emulator::calls_to;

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

//! Runs the manual's programs on the best device, on `Checked` and on emulated CUDA.

use std::process::{ExitCode, Termination};

include!(concat!(env!("OUT_DIR"), "/pages.rs"));

fn succeeds<T: Termination>(main: fn() -> T) {
    assert_eq!(main().report(), ExitCode::SUCCESS);
}

kernel_emulator::also_on_checked!();

mod on_emulator {
    use kernel_runtime::{Backend, Device};

    #[test]
    fn cuda() {
        kernel_emulator::rerun_suite(kernel_emulator::Vendor::Cuda, || {
            assert_eq!(Device::best().unwrap().backend(), Backend::Cuda);
        });
    }
}

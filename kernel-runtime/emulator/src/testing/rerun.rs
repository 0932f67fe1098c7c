//! Runs one suite on every backend.

use std::env;

use super::environment::{current_test, describe};
use crate::{Emulator, Vendor, counters};

const RERUNNING: &str = "KERNEL_EMULATOR_RERUNNING";

/// Adds the tests `on_emulator::cuda` and `on_emulator::hip`, which run all the other tests of this
/// binary again on an emulated GPU. Those tests get their device from `Device::best()`.
///
/// Each fails if a test fails, if none runs, if the best device is of another backend, or if the
/// emulator sees misuse.
#[macro_export]
macro_rules! also_on_emulator {
    () => {
        #[cfg(test)]
        mod on_emulator {
            fn best_is(backend: ::kernel_runtime::Backend) {
                assert_eq!(::kernel_runtime::Device::best().unwrap().backend(), backend);
            }

            #[test]
            fn cuda() {
                $crate::rerun_suite($crate::Vendor::Cuda, || {
                    best_is(::kernel_runtime::Backend::Cuda)
                });
            }

            #[test]
            fn hip() {
                $crate::rerun_suite($crate::Vendor::Hip, || {
                    best_is(::kernel_runtime::Backend::Hip)
                });
            }
        }
    };
}

/// The body of a test from [`also_on_emulator!`]. In the child, that same test checks the backend.
pub fn rerun_suite(vendor: Vendor, check_backend: impl FnOnce()) {
    if env::var_os(RERUNNING).is_some() {
        check_backend();
        assert!(counters().calls > 0, "the device is not the emulator's");
        return;
    }
    let this = current_test();
    let module = this.strip_suffix(vendor.pick("cuda", "hip")).expect("a test from the macro");
    let twin = [module, vendor.pick("hip", "cuda")].concat();
    let mut child = Emulator::new(vendor).command(env::current_exe().expect("the test's path"));
    child.env(RERUNNING, "1").args(["--skip", &twin, "--color", "never"]);
    let output = child.output().expect("the suite starts again");
    let report = describe(&output);
    assert!(output.status.success(), "{report}");
    assert!(!report.contains("emulator: "), "the emulator saw misuse: {report}");
    let summary =
        report.rsplit_once("test result: ok. ").and_then(|(_, rest)| rest.split_once(' '));
    let passed = summary.and_then(|(count, _)| count.parse::<usize>().ok());
    assert!(passed > Some(1), "no other test ran {report}");
}

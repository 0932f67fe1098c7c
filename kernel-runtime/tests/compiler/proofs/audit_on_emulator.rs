//! The emulator's audit notices a wrong proof. To have one, a kernel moves its own thread to a
//! position that its launch does not have.

use crate::common::{assert_mentions, device};
use kernel_emulator::{Emulator, Setting};
use kernel_runtime::prelude::*;

#[gpu_native(cuda = "__emulator::thread.block.x = block;")]
unsafe fn move_to(block: u32);

// These are generic to stay out of the registry, since no real compiler would take them.

const GUARD_LINE: u32 = line!() + 5;
#[gpu_kernel]
fn guarded<const BLOCK: u32>(y: &mut [usize]) {
    // SAFETY: the guard is lost, but the test's buffer is longer than this slice.
    unsafe { move_to(BLOCK) };
    y[block_idx().x] = 1;
}

const SUM_LINE: u32 = line!() + 5;
#[gpu_kernel]
fn narrowed<const BLOCK: u32>(y: &mut [usize]) {
    // SAFETY: no address depends on the position.
    unsafe { move_to(BLOCK) };
    y[0] = block_idx().x + 1;
}

fn assert_caught_at(
    line: u32,
    launch: impl Fn(&mut DeviceSlice<usize>) -> kernel_runtime::Result<()>,
) {
    let run = || {
        launch(&mut device().zeros(8).unwrap()[..2]).unwrap();
        device().synchronize().unwrap();
    };
    Emulator::cuda().isolate(run);
    if let Some(output) = Emulator::cuda().set(Setting::Audit, 1).try_isolate(run) {
        let report = format!("{}:{line}\n", file!());
        assert_mentions(&String::from_utf8_lossy(&output.stderr), &["a proof is wrong", &report]);
        assert_eq!(output.status.code(), None, "it aborts");
    }
}

#[test]
fn a_check_that_was_removed_can_fail() {
    assert_caught_at(GUARD_LINE, |y| launch!(guarded::<5>, 2, 1, (y,)));
}

#[test]
fn a_number_can_outgrow_32_bits() {
    assert_caught_at(SUM_LINE, |y| launch!(narrowed::<{ 1 << 31 }>, 2, 1, (y,)));
}

#[test]
fn the_source_that_is_shown_has_no_audit() {
    let source = || kernel!(guarded::<0>).source(Backend::Cuda).unwrap();
    Emulator::cuda().set(Setting::Audit, 1).isolate(|| {
        launch!(guarded::<0>, 2, 1, (&mut device().zeros(2).unwrap(),)).unwrap();
        assert!(!source().contains("emulator_audit"), "{}", source());
    });
}

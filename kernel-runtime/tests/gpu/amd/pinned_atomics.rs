//! AMD's GPUs drop the atomic operations on host memory that PCIe has no message for.

use kernel_emulator::Emulator;
use kernel_runtime::prelude::*;
use kernel_runtime::{Arg, ErrorKind, Result};

#[gpu_kernel]
fn tally(sum: &[Atomic<f32>], count: &[Atomic<u32>], copy: &mut [f32]) {
    copy[global_idx().x] = 1.0;
    sum[0].fetch_add(1.0);
    count[0].fetch_add(1);
}

#[gpu_device]
struct Extremes<'a> {
    float: &'a [Atomic<f32>],
    integer: &'a [Atomic<u32>],
}

#[gpu_kernel]
fn greatest(of: Extremes) {
    of.float[0].fetch_max(thread_idx().x as f32);
    of.integer[0].fetch_max(thread_idx().x as u32);
}

/// Launches with pinned memory where AMD would lose an update: in three ways.
fn launches_at_risk() -> [Result<()>; 3] {
    let device = Device::best().unwrap();
    let (mut sum, mut count) = (device.pinned(1).unwrap(), device.pinned(1).unwrap());
    let (mut floats, mut integers) = (device.zeros(4).unwrap(), device.zeros(1).unwrap());
    [
        launch!(tally, 1, 4, (&mut sum, &mut integers, &mut floats)),
        launch!(greatest, 1, 4, (Extremes { float: &mut floats, integer: &mut count },)),
        kernel!(tally).launch(
            &device,
            1,
            4,
            &mut [Arg::from(&mut sum), Arg::from(&mut integers), Arg::from(&mut floats)],
        ),
    ]
}

#[test]
fn an_update_that_would_be_lost_is_refused() {
    Emulator::hip().isolate(|| {
        for error in launches_at_risk().map(Result::unwrap_err) {
            assert_eq!(error.kind(), ErrorKind::InvalidLaunch);
            let message = error.to_string();
            assert!(message.contains("pinned") && message.contains("`Buffer`"), "{message}");
        }
    });
    Emulator::cuda().isolate(|| launches_at_risk().into_iter().for_each(Result::unwrap));
}

#[test]
fn all_other_uses_of_pinned_memory_stay() {
    Emulator::hip().isolate(|| {
        let device = Device::best().unwrap();
        let (mut sum, mut integer) = (device.zeros(1).unwrap(), device.zeros(1).unwrap());
        let (mut count, mut floats) = (device.pinned(1).unwrap(), device.pinned(4).unwrap());
        launch!(tally, 1, 4, (&mut sum, &mut count, &mut floats)).unwrap();
        assert_eq!((sum.get(0).unwrap(), count.get(0).unwrap()), (4.0, 4));
        launch!(greatest, 1, 4, (Extremes { float: &mut floats, integer: &mut integer },)).unwrap();
        assert_eq!((floats.get(0).unwrap(), integer.get(0).unwrap()), (3.0, 3));
    });
}

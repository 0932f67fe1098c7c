//! The runtime as a whole, where a program is at its worst: under a failing driver, and after a
//! million launches.
#![cfg(target_os = "linux")]

mod failures;
mod soak;

use crate::common::cpu;
use kernel_runtime::prelude::*;

#[gpu_kernel]
fn add(amount: u32, from: &[u32], to: &mut [u32]) {
    to[0] = from[0].checked_add(amount).unwrap();
}

#[test]
fn elements_past_four_billion_are_reached() {
    #[gpu_kernel]
    fn mark_ends(step: usize, bytes: &mut [u8]) {
        bytes[global_idx().x * step] = global_idx().x as u8 + 1;
    }

    const STEP: usize = (1 << 31) + 3;
    let check = |device: Device| {
        let mut bytes = device.zeros::<u8>(2 * STEP + 1).unwrap();
        launch!(mark_ends, 3, 1, (STEP, &mut bytes)).unwrap();
        let marks = [0, 6, STEP, 2 * STEP].map(|at| bytes.get(at).unwrap());
        assert_eq!(marks, [1, 0, 2, 3]);
        launch!(mark_ends, 1, 1, (0, &mut bytes[2 * STEP..])).unwrap();
        assert_eq!(bytes[2 * STEP - 1..].to_vec().unwrap(), [0, 1]);
    };
    check(cpu());
    kernel_emulator::Emulator::cuda().isolate(|| check(Device::best().unwrap()));
}

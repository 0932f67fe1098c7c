//! Compiling and loading, with each release of ROCm as the emulator has it.

use kernel_emulator::{Emulator, Setting, counters};
use kernel_runtime::prelude::*;

#[gpu_kernel]
fn double(values: &mut [u32]) {
    values[global_idx().x] *= 2;
}

fn launch_twice() {
    let mut values = Device::best().unwrap().upload(&[1, 2]).unwrap();
    for _ in 0..2 {
        launch!(double, 1, 2, (&mut values,)).unwrap();
    }
    assert_eq!(values.to_vec().unwrap(), [4, 8]);
    assert_eq!(counters().misuses, 0);
}

#[test]
fn every_release_compiles_a_kernel() {
    for release in ["6.0", "6.2", "6.3", "7.0"] {
        Emulator::hip().set(Setting::DriverVersion, release).isolate(launch_twice);
    }
}

#[test]
fn code_from_the_cache_lives_as_long_as_its_module() {
    let cache = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    // glibc then overwrites whatever is freed.
    let emulator = Emulator::hip().env("MALLOC_PERTURB_", "165");
    let emulator = emulator.env("GPU_KERNEL_CACHE_DIR", cache.path().join("cache"));
    emulator.isolate(launch_twice);
    emulator.env("KERNEL_EMULATOR_FAIL", "hiprtcCompileProgram").isolate(launch_twice);
}

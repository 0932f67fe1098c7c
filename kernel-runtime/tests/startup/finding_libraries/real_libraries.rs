//! The same search, over what the vendors ship.

use super::machine::{Machine, toolchain};

const SITE_PACKAGES: &str = "venv/lib/python3.12/site-packages";

#[test]
#[ignore = "needs the toolchains"]
fn a_wheel_compiles_with_no_driver_and_no_loader_path() {
    for wheel in ["cuda-13", "cuda-12"] {
        Machine::new()
            .link(SITE_PACKAGES, &toolchain(wheel))
            .folders("VIRTUAL_ENV", &["venv"])
            .compiling_for(" SM_90")
            .silently_prints("compiled");
    }
}

#[test]
#[ignore = "needs the toolchains"]
fn an_old_architecture_passes_over_nvrtc_13() {
    Machine::new()
        .env("CUDA_HOME", toolchain("cuda-13/nvidia/cu13"))
        .env("PYTHONPATH", toolchain("cuda-12"))
        .compiling_for("sm_70")
        .silently_prints("compiled");
}

#[test]
#[ignore = "needs the toolchains"]
fn nvrtc_without_its_builtins_names_the_file() {
    Machine::new()
        .link("alone/libnvrtc.so.13", &toolchain("cuda-13/nvidia/cu13/lib/libnvrtc.so.13"))
        .folders("GPU_KERNEL_NVRTC", &["alone"])
        .compiling_for("sm_90")
        .fails_with(&["libnvrtc-builtins.so.13.0"]);
}

#[test]
#[ignore = "needs the toolchains"]
fn the_toolkits_stub_is_recognised() {
    let stub = toolchain("cuda-stub/targets/x86_64-linux/lib/stubs/libcuda.so");
    let mut machine = Machine::new().env("GPU_KERNEL_CUDA_DRIVER", stub);
    machine.silently_prints("cpu");
    machine.backends("cuda").fails_with(&["is the toolkit's stub"]);
}

#[test]
#[ignore = "needs the toolchains"]
fn rocm_with_no_gpu_is_silent_and_still_compiles() {
    let rocm = || Machine::new().env("CONDA_PREFIX", toolchain("rocm-6"));
    rocm().silently_prints("cpu");
    rocm().backends("rocm").fails_with(&["the HIP runtime found no GPU"]);
    rocm().compiling_for("gfx90a:xnack-").silently_prints("compiled");
    rocm().compiling_for("gfx9999").fails_with(&["does not know gfx9999"]);
}

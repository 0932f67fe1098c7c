//! Drivers, compilers and GPUs of different ages.

use kernel_emulator::LibraryCopy;
use kernel_emulator::Setting::{Arch, CompilerArchs, CompilerVersion, DriverVersion};

use super::machine::{Machine, library};

fn machine(driver: LibraryCopy, nvrtc: LibraryCopy) -> Machine {
    let machine = Machine::with_driver(driver).install("cuda/lib64/libnvrtc.so.13", nvrtc);
    machine.folders("CUDA_HOME", &["cuda"]).backends("cuda")
}

fn with_second_nvrtc(machine: Machine, nvrtc: LibraryCopy) -> Machine {
    machine.install("conda/lib/libnvrtc.so.12", nvrtc).folders("CONDA_PREFIX", &["conda"])
}

/// The emulator's driver, like the real one, would refuse this NVRTC's PTX.
#[test]
fn a_newer_nvrtc_of_the_same_major_version_runs_through_a_cubin() {
    let driver = library().set(DriverVersion, "12.2");
    machine(driver, library().set(CompilerVersion, "12.9")).silently_prints("cuda");
}

#[test]
fn a_newer_major_version_gives_way_to_another_nvrtc_or_names_both_versions() {
    let mut machine = machine(library().set(DriverVersion, "12.8"), library());
    machine.fails_with(&["NVRTC 13.0", "CUDA 12.8", "pip install nvidia-cuda-nvrtc-cu12"]);
    with_second_nvrtc(machine, library().set(CompilerVersion, "12.9")).silently_prints("cuda");
}

/// No cubin of this NVRTC runs on this GPU, and neither does its PTX for `sm_50`.
#[test]
fn a_gpu_newer_than_nvrtc_gets_ptx() {
    let nvrtc = library().set(CompilerArchs, "sm_30,sm_35,sm_50");
    machine(library().set(Arch, "sm_40"), nvrtc).silently_prints("cuda");
}

#[test]
fn an_nvrtc_that_knows_the_gpu_is_preferred_to_ptx() {
    let only_ptx = library().set(CompilerArchs, "sm_30").without("nvrtcGetPTX");
    let mut machine = machine(library(), only_ptx);
    machine.fails_with(&["nvrtcGetPTX"]);
    with_second_nvrtc(machine, library()).silently_prints("cuda");
}

#[test]
fn a_gpu_too_old_for_nvrtc_is_a_clear_error() {
    let nvrtc = library().set(CompilerArchs, "sm_75,sm_90");
    machine(library(), nvrtc).fails_with(&["NVRTC 13.0", "does not know sm_35", "sm_75 sm_90"]);
}

#[test]
fn a_gpu_that_hiprtc_does_not_know_is_an_error_and_no_crash() {
    Machine::new()
        .install("lib/libamdhip64.so.7", library())
        .install("lib/libhiprtc.so.7", library().set(CompilerArchs, "gfx90a"))
        .folders("LD_LIBRARY_PATH", &["lib"])
        .backends("hip")
        .fails_with(&["hipRTC", "does not know gfx9ff", "gfx90a"]);
}

#[test]
fn a_symbol_that_the_driver_lacks_matters_only_when_it_is_used() {
    machine(library().without("cuMemcpyDtoDAsync_v2"), library()).silently_prints("cuda");
    machine(library().without("cuLaunchKernel"), library())
        .fails_with(&["no cuLaunchKernel", "update the driver"]);
}

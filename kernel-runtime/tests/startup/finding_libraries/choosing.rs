//! The priority list, and backends that cannot be used.

use kernel_emulator::Setting;

use super::machine::{Machine, library};

fn both_vendors() -> Machine {
    let files = ["libcuda.so.1", "libnvrtc.so.13", "libamdhip64.so.7", "libhiprtc.so.7"];
    let install = |machine: Machine, file| machine.install(&format!("lib/{file}"), library());
    files.into_iter().fold(Machine::new(), install).folders("LD_LIBRARY_PATH", &["lib"])
}

#[test]
fn with_no_gpu_library_the_cpu_runs_in_silence() {
    Machine::new().silently_prints("cpu");
}

#[test]
fn asking_for_cuda_alone_lists_each_place_tried() {
    let mut machine = Machine::new().folders("LD_LIBRARY_PATH", &["mine"]).backends("cuda");
    let message = machine.fails_with(&["cuda is unavailable", "tried: ", "libcuda.so", "help: "]);
    // Where a real driver is installed, the search ends at it.
    let ended_early = message.contains("found no GPU");
    for place in ["/mine, ", "/usr/lib/wsl/lib", "/usr/local/nvidia", "GPU_KERNEL_CUDA_DRIVER"] {
        assert!(ended_early || message.contains(place), "no {place:?} in: {message}");
    }
}

#[test]
fn a_driver_with_no_gpu_is_passed_over_in_silence() {
    let mut machine = Machine::with_driver(library().set(Setting::Devices, 0));
    machine.silently_prints("cpu");
    machine.backends("cuda").fails_with(&["found no GPU", "CUDA_VISIBLE_DEVICES"]);
}

#[test]
fn a_gpu_without_nvrtc_brings_one_warning_or_an_error() {
    let mut machine = Machine::with_driver(library());
    let warning = machine.prints("cpu");
    assert_eq!(warning.matches("pip install nvidia-cuda-nvrtc").count(), 1, "{warning}");
    machine.backends("cuda").fails_with(&[
        "cuda is unavailable: found an ",
        "NVRTC library",
        "tried: libnvrtc.so.13, libnvrtc.so.12, ",
        "/usr/local/cuda",
        "pip install nvidia-cuda-nvrtc",
        "GPU_KERNEL_NVRTC",
    ]);
}

#[test]
fn a_gpu_that_cannot_be_opened_brings_a_warning() {
    let busy = library().set(Setting::Fail, "cuDevicePrimaryCtxRetain=2");
    let mut machine = Machine::with_driver(busy).install("driver/libnvrtc.so.13", library());
    let warning = machine.prints("cpu");
    assert!(warning.contains("CUDA_ERROR_OUT_OF_MEMORY"), "{warning}");
}

#[test]
fn the_stub_driver_is_skipped() {
    let stub = library().set(Setting::Stub, 1);
    let mut machine = Machine::new()
        .install("stubs/libcuda.so.1", stub)
        .install("lib/libcuda.so.1", library())
        .install("lib/libnvrtc.so.13", library())
        .folders("LD_LIBRARY_PATH", &["stubs", "lib"]);
    machine.silently_prints("cuda");
    let mut machine = machine.folders("GPU_KERNEL_CUDA_DRIVER", &["stubs/libcuda.so.1"]);
    machine.silently_prints("cpu");
    machine.backends("cuda").fails_with(&["stubs/libcuda.so.1 is the toolkit's stub"]);
}

#[test]
fn the_list_works_as_people_type_it() {
    let mut machine = both_vendors();
    machine.silently_prints("cuda");
    for (list, backend) in
        [(" CUDA, Cpu,", "cuda"), ("rocm", "hip"), ("hip,cuda", "hip"), ("", "cpu")]
    {
        machine = machine.backends(list);
        machine.silently_prints(backend);
    }
    Machine::new().backends(" CUDA, Cpu,").silently_prints("cpu");
}

#[test]
fn a_misspelt_backend_is_an_error_that_lists_the_names() {
    Machine::new().backends("cdua").fails_with(&["cdua", "cuda", "hip", "cpu"]);
}

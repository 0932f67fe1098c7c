//! Where libraries are found, and where they are not.

use super::machine::{Machine, library};

/// Each gives a variable, the path that it holds, and the only place where NVRTC is.
const NVRTC_LAYOUTS: &[(&str, &str, &str)] = &[
    ("CUDA_HOME", "cuda", "cuda/lib64/libnvrtc.so.13"),
    ("CUDA_PATH", "cuda", "cuda/lib/libnvrtc.so.13.0.88"),
    ("CONDA_PREFIX", "conda", "conda/lib/libnvrtc.so.12"),
    ("VIRTUAL_ENV", "v", "v/lib/python3.12/site-packages/nvidia/cu13/lib/libnvrtc.so.13"),
    ("VIRTUAL_ENV", "v", "v/lib/python3.9/site-packages/nvidia/cuda_nvrtc/lib/libnvrtc.so.12"),
    ("HOME", "me", "me/.local/lib/python3.13/site-packages/nvidia/cu13/lib/libnvrtc.so.13"),
    ("PYTHONPATH", "packages", "packages/nvidia/cu13/lib/libnvrtc.so.13"),
    ("GPU_KERNEL_NVRTC", "mine/compiler.so", "mine/compiler.so"),
    ("GPU_KERNEL_NVRTC", "mine", "mine/libnvrtc.so.13"),
];

#[test]
fn nvrtc_is_found_in_a_toolkit_a_wheel_or_a_conda_prefix() {
    for (variable, value, file) in NVRTC_LAYOUTS {
        println!("{file} through {variable}");
        let machine = Machine::with_driver(library()).install(file, library());
        machine.folders(variable, &[value]).silently_prints("cuda");
    }
}

#[test]
fn nvrtc_is_found_through_a_program_on_path_which_is_not_run() {
    let wheel = "lib/python3.12/site-packages/nvidia/cu13/lib/libnvrtc.so.13";
    for (folder, program, file) in [
        ("venv/bin", "python", format!("venv/{wheel}")),
        ("pyenv/shims", "python3", format!("pyenv/versions/3.12.4/{wheel}")),
        ("toolkit/bin", "nvcc", "toolkit/lib64/libnvrtc.so.13".into()),
    ] {
        println!("{file} through {program}");
        let machine = Machine::with_driver(library()).install(&file, library());
        let machine = machine.file(&format!("{folder}/{program}"));
        machine.folders("PATH", &[folder]).silently_prints("cuda");
    }
}

#[test]
fn hiprtc_is_found_in_a_toolkit_or_a_conda_prefix() {
    for variable in ["ROCM_PATH", "HIP_PATH", "CONDA_PREFIX"] {
        Machine::new()
            .install("runtime/libamdhip64.so.6.3.42134", library())
            .install("rocm/lib/libhiprtc.so.6", library())
            .folders("GPU_KERNEL_HIP_RUNTIME", &["runtime"])
            .folders(variable, &["rocm"])
            .silently_prints("hip");
    }
}

#[test]
fn the_working_directory_is_never_searched() {
    let mut machine = Machine::new()
        .install("driver.so", library())
        .install("libnvrtc.so.13", library())
        .install("lib/libnvrtc.so.13", library())
        .folders("GPU_KERNEL_CUDA_DRIVER", &["driver.so"])
        .backends("cuda");
    for (variable, value) in [
        ("CUDA_HOME", ""),
        ("CUDA_HOME", "."),
        ("CONDA_PREFIX", "."),
        ("LD_LIBRARY_PATH", "/nowhere:"),
        ("LD_LIBRARY_PATH", "lib"),
    ] {
        machine = machine.env(variable, value);
        machine.fails_with(&["NVRTC library"]);
    }
    // Naming the file is no search.
    machine.env("GPU_KERNEL_NVRTC", " lib/libnvrtc.so.13 ").silently_prints("cuda");
}

#[test]
fn a_named_library_replaces_the_search() {
    let machine = Machine::with_driver(library()).install("driver/libnvrtc.so.13", library());
    let mut machine = machine.folders("GPU_KERNEL_NVRTC", &["absent.so"]).backends("cuda");
    machine.fails_with(&["where GPU_KERNEL_NVRTC points", "absent.so"]);
    let mut machine = machine.file("notes.txt").folders("GPU_KERNEL_NVRTC", &["notes.txt"]);
    machine.fails_with(&["notes.txt does not load"]);
    machine.env("GPU_KERNEL_NVRTC", "libm.so.6").fails_with(&["libm.so.6 is not NVRTC"]);
}

#[test]
fn missing_builtins_are_named_and_another_nvrtc_is_used() {
    let broken = library().set(kernel_emulator::Setting::CompilerVersion, "12.7");
    let mut machine = Machine::with_driver(library())
        .install("cuda/lib64/libnvrtc.so.12", broken.without_builtins())
        .folders("CUDA_HOME", &["cuda"])
        .backends("cuda");
    machine.fails_with(&["libnvrtc-builtins.so.12.7"]);
    let machine = machine.install("conda/lib/libnvrtc.so.13", library());
    machine.folders("CONDA_PREFIX", &["conda"]).silently_prints("cuda");
}

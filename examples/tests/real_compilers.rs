//! Every example's kernels compile with NVRTC and hipRTC.
#![allow(dead_code, reason = "the examples are here for their kernels")]
#![allow(clippy::duplicate_mod, reason = "each example is a program, with its own `support`")]

#[path = "../histogram.rs"]
mod histogram;
#[path = "../mandelbrot.rs"]
mod mandelbrot;
#[path = "../path_tracer/main.rs"]
mod path_tracer;
#[path = "../saxpy.rs"]
mod saxpy;
#[path = "../ship.rs"]
mod ship;
#[path = "../tensor_matmul/main.rs"]
mod tensor_matmul;
#[path = "../tiled_matmul.rs"]
mod tiled_matmul;
#[path = "../transpose.rs"]
mod transpose;

use kernel_runtime::{kernel, kernels};

#[test]
fn every_example_is_included() {
    for entry in std::fs::read_dir(env!("CARGO_MANIFEST_DIR")).unwrap() {
        let entry = entry.unwrap();
        let file = entry.file_name().into_string().unwrap();
        if let Some(example) = file.strip_suffix(".rs")
            && std::fs::read_to_string(entry.path()).unwrap().contains("#[gpu_kernel")
        {
            let included =
                kernels().any(|kernel| kernel.module().split("::").any(|m| m == example));
            assert!(included, "add {file} to the modules of this test");
        }
    }
}

/// `machine` is the ELF header's `e_machine`.
fn compile_all(arch: &str, machine: u8) {
    for kernel in kernels().chain([kernel!(tensor_matmul::tensor_matmul::<128, 0>)]) {
        let code = kernel.compile(arch).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(code.binary()[18], machine, "{kernel} is not code for {arch}");
    }
}

#[test]
#[ignore = "needs NVRTC"]
fn every_kernel_compiles_for_nvidia() {
    compile_all("sm_90", 190);
}

#[test]
#[ignore = "needs hipRTC"]
fn every_kernel_compiles_for_amd() {
    compile_all("gfx90a", 224);
}

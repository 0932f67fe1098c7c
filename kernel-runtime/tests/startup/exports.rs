//! Kernels that are compiled on one machine and run on another.

use std::fs;

use kernel_emulator::{Emulator, Setting, Vendor};
use kernel_runtime::prelude::*;
use kernel_runtime::{ErrorKind, Export, Precompile};

use crate::kernels::*;
use crate::machine::{COMPILED, LOADED, Machine};

const RUN: &str = "install, launch original";

/// A machine with the file, but with no compiler and no cache.
fn shipped(vendor: Vendor, architectures: &str) -> Machine {
    let machine = Machine::new(vendor).env("GPU_KERNEL_CACHE_DIR", "off");
    machine.run(&format!("export {architectures}"));
    machine.remove_compiler();
    machine
}

#[test]
fn a_driver_is_enough() {
    for (vendor, arch, backend) in [(Vendor::Cuda, "sm_90", "cuda"), (Vendor::Hip, "gfx90a", "hip")]
    {
        let machine = shipped(vendor, arch).env("GPU_KERNEL_BACKENDS", format!("{backend},cpu"));
        machine.run("launch original").says(&["ran on cpu"]);
        machine.run(RUN).says(&[&format!("ran on {backend}")]).lacks(&["warning", "WARN"]);
        machine.run("install, precompile original, launch original");
        machine.fail("install, overrun original").says(&["the len is 4 but the index is 4"]);
    }
}

#[test]
fn a_compiler_is_left_alone_until_the_export_is_stale() {
    let machine = Machine::cuda().env("GPU_KERNEL_CACHE_DIR", "off");
    machine.run("export sm_90");
    machine.run(RUN).lacks(&[LOADED]);
    machine.run("install, launch new_helper").says(&[COMPILED, "WARN", "stale"]);
}

#[test]
fn a_launch_runs_its_own_variant_if_that_was_exported() {
    let machine = Machine::cuda().env("GPU_KERNEL_CACHE_DIR", "off").env("GPU_KERNEL_DUMP", "dump");
    // What the steps load, which a dump names by its source.
    let sources = |steps| {
        drop(fs::remove_dir_all(machine.path("dump")));
        machine.run(steps);
        machine.files("cu")
    };
    let own = sources("launch original");
    machine.run("export-variant sm_90");
    machine.remove_compiler();
    assert_eq!(sources(RUN), own);
    machine.fail("install, overrun original").says(&["the len is 4 but the index is 4"]);
}

#[test]
fn stale_code_never_runs() {
    let machine = shipped(Vendor::Cuda, "sm_90");
    for edition in ["new_helper", "new_constant", "new_option"] {
        machine.fail(&format!("install, launch {edition}")).says(&[
            "kernel `scale` has no code for sm_90: the export is stale",
            "help: export again",
            "no NVRTC library",
        ]);
    }
}

#[test]
fn the_place_of_the_rust_does_not_matter_and_panics_name_the_new_one() {
    let machine = shipped(Vendor::Cuda, "sm_90");
    machine.run("install, launch moved");
    machine.fail("install, overrun moved").says(&["moved.rs:10:"]);
}

#[test]
fn each_gpu_gets_the_best_code_that_it_can_run() {
    let mut machine = shipped(Vendor::Cuda, "compute_80,SM_80; 8.6 sm_90a");
    for (gpu, code) in
        [("sm_80", "sm_80"), ("sm_89", "sm_86"), ("sm_90", "sm_90a"), ("sm_120", "compute_80")]
    {
        machine = machine.set(Setting::Arch, gpu);
        machine.run(RUN).says(&[&format!("exported code: kernel `scale` for {code}\n")]);
    }
    let machine = machine.set(Setting::Arch, "sm_75");
    machine.fail(RUN).says(&["no NVRTC library", "for sm_80 does not run on sm_75"]);
    let machine = machine.set(Setting::Arch, "sm_86").set(Setting::DriverVersion, "12.8");
    machine.fail(RUN).says(&["needs a driver for CUDA 13.0, not 12.8"]).lacks(&["emulator: "]);
}

#[test]
fn code_that_the_driver_rejects_gives_way_to_other_code() {
    let reject = |archs| shipped(Vendor::Cuda, archs).set(Setting::Fail, "cuModuleLoadData=200");
    reject("sm_90 compute_90").run(RUN).says(&["for compute_90\n"]);
    let failed = reject("sm_90").fail("install, precompile original");
    failed.says(&["the driver rejected its exported code", "cuModuleLoadData"]);
}

/// The first release wrote this file, with NVRTC 13.0.
#[test]
fn an_export_of_format_1_opens_whole() {
    let bytes = include_bytes!("format_1.bin");
    let export = Export::from_bytes(bytes).unwrap();
    assert_eq!(export.architectures(), ["sm_90", "compute_80"]);
    assert_eq!(export.to_bytes(), bytes);
}

#[test]
fn damage_of_any_kind_is_an_error() {
    let machine = shipped(Vendor::Cuda, "sm_90");
    let path = machine.path("out/kernels.bin");
    let whole = fs::read(&path).unwrap();
    assert_eq!(Export::from_bytes(&whole).unwrap().to_bytes(), whole);
    assert_eq!(Export::read(&path).unwrap().architectures(), ["sm_90"]);
    let refusal = |bytes: &[u8]| {
        let error = Export::from_bytes(bytes).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Export);
        error.to_string()
    };
    let flipped = |at: usize| [&whole[..at], &[whole[at] ^ 2], &whole[at + 1..]].concat();
    for at in (0..100).chain([whole.len() / 2, whole.len() - 1]) {
        refusal(&whole[..at]);
        refusal(&flipped(at));
    }
    assert!(refusal(b"").contains("empty"));
    assert!(refusal(&flipped(16)).contains("have format 3"));
    assert!(refusal(&whole[..200]).contains("cut short"));
    assert!(refusal(&[&whole[..], b"\n"].concat()).contains("damaged"));
    for wrong in [machine.path("absent"), machine.path("out"), "/dev/zero".into()] {
        let message = Export::read(&wrong).unwrap_err().to_string();
        assert!(message.contains(wrong.to_str().unwrap()), "{message}");
    }
}

#[test]
fn verifying_finds_what_is_stale_or_absent() {
    Emulator::cuda().isolate(|| {
        let chosen = || Precompile::of([kernel!(original::scale), kernel!(fill::<1>)]);
        let export = chosen().export(["sm_90", "gfx90a"]).unwrap();
        chosen().and([kernel!(crate::moved::scale)]).verify(&export).unwrap();
        let more = [kernel!(new_helper::scale), kernel!(fill::<2>), kernel!(reverse)];
        let message = chosen().and(more).verify(&export).unwrap_err().to_string();
        for part in [
            "6 of 10 kernels failed",
            "new_helper::scale for gfx90a: the export is stale",
            "reverse for sm_90: it is not in the export",
        ] {
            assert!(message.contains(part), "no {part:?} in: {message}");
        }
    });
}

#[test]
fn the_device_wide_functions_can_be_shipped() {
    Emulator::cuda().isolate(|| {
        let export = Precompile::of(device_wide::kernels::<u32>()).export(["sm_90"]).unwrap();
        // SAFETY: it was made just now.
        unsafe { export.install() };
        let compiles = kernel_emulator::calls_to("nvrtcCompileProgram");
        let device = Device::best().unwrap();
        let (input, mut output) = (device.upload(&[2_u32, 5]).unwrap(), device.zeros(2).unwrap());
        device_wide::inclusive_scan(&input, &mut output).unwrap();
        let all = [device_wide::sum(&input), device_wide::min(&input), device_wide::max(&input)];
        assert_eq!(all.map(|one| one.unwrap().to_vec().unwrap()[0]), [7, 2, 5]);
        assert_eq!(output.to_vec().unwrap(), [2, 7]);
        assert_eq!(kernel_emulator::calls_to("nvrtcCompileProgram"), compiles);
    });
}

#[test]
fn a_kernel_that_includes_a_file_is_refused() {
    Emulator::cuda().isolate(|| {
        let error = Precompile::of([kernel!(including::<0>)]).export(["sm_90"]).unwrap_err();
        assert!(error.to_string().contains("has an `#include`"), "{error}");
    });
}

#[test]
fn wrong_architectures_are_refused_before_any_work() {
    Emulator::cuda().isolate(|| {
        for (typed, part) in [
            ("", "at least one"),
            ("sm_90 H100", "`H100` is not"),
            ("compute_90a", "`compute_90a` is not"),
            ("sm_90,sm_20", "does not know sm_20"),
        ] {
            let message = Precompile::all().export([typed]).unwrap_err().to_string();
            assert!(message.contains(part), "{message}");
        }
        assert_eq!(kernel_emulator::calls_to("nvrtcCompileProgram"), 0);
    });
}

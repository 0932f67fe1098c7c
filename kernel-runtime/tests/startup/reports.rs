//! Dumps, resources and the doctor.

use std::fs;

use kernel_emulator::{Emulator, Setting, Vendor};
use kernel_runtime::ErrorKind;
use kernel_runtime::prelude::*;

use crate::kernels::*;
use crate::machine::Machine;

#[test]
fn a_cache_hit_dumps_what_a_compile_does() {
    let cuda = (Vendor::Cuda, &["cu", "cubin", "ptx", "options", "log"][..]);
    for (vendor, extensions) in [cuda, (Vendor::Hip, &["hip", "hsaco", "options"])] {
        let machine = Machine::new(vendor).env("GPU_KERNEL_DUMP", "my dumps/");
        let take = || {
            let read = |extension| fs::read(&machine.files(extension)[0]).unwrap();
            let contents: Vec<_> = extensions.iter().copied().map(read).collect();
            fs::remove_dir_all(machine.path("my dumps")).unwrap();
            contents
        };
        machine.run("launch original").assert_cold();
        let cold = take();
        assert!(String::from_utf8_lossy(&cold[0]).contains("scale_kernel"));
        assert!(cold[1].starts_with(b"\x7fELF"));
        machine.run("launch original").assert_warm();
        assert!(take() == cold);
    }
}

#[test]
fn namesakes_and_failures_are_dumped_too() {
    let machine = Machine::cuda().env("GPU_KERNEL_DUMP", "1");
    machine.fail("launch original, launch new_helper, compile broken sm_90");
    assert_eq!((machine.files("cu").len(), machine.files("cubin").len()), (3, 2));
    assert!(machine.files("cu")[0].starts_with(machine.path("gpu-kernel-dump")));
    let run = machine.env("GPU_KERNEL_DUMP", "/dev/null/x").run("launch original");
    assert_eq!(run.0.matches("warning: GPU_KERNEL_DUMP").count(), 1, "{}", run.0);
}

#[test]
fn a_handle_reports_resources_and_occupancy() {
    for (vendor, arch, warp, by_memory) in
        [(Vendor::Cuda, "sm_90", 32, 14), (Vendor::Hip, "gfx90a", 64, 4)]
    {
        Emulator::new(vendor).isolate(|| {
            let (device, kernel) = (Device::best().unwrap(), kernel!(reverse));
            let resources = kernel.resources(&device).unwrap();
            let text = "64 registers, 16384 bytes shared, 0 bytes local, 0 bytes spilled";
            assert_eq!(resources.to_string(), text);
            assert_eq!(kernel.compile(arch).unwrap().resources().unwrap(), resources);

            let occupancy = |threads, bytes| kernel.occupancy(&device, threads, bytes).unwrap();
            let full = occupancy(1024, 0);
            assert_eq!((full.blocks, full.warps, full.fraction()), (2, 2048 / warp, 1.0));
            assert_eq!(occupancy(64, 0).blocks, by_memory);
            assert_eq!(occupancy(64, device.max_shared_bytes() - 16384).blocks, 1);
            for (threads, bytes) in [(0, 0), (1025, 0), (usize::MAX, 0), (64, usize::MAX)] {
                assert_eq!(occupancy(threads, bytes).blocks, 0);
            }
        });
    }
    let cpu = Device::select(&[Backend::Cpu]).unwrap();
    assert_eq!(kernel!(reverse).resources(&cpu).unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn the_doctor_lists_libraries_devices_and_the_cache() {
    let machine = Machine::cuda().set(Setting::Devices, "2").set(Setting::Arch, "sm_90,sm_50");
    machine.run("launch original, doctor").says(&[
        "best device: cuda:0",
        "GPU_KERNEL_BACKENDS=cuda",
        "cuda is usable",
        "library: CUDA driver 13.0 (/",
        "library: NVRTC 13.0 (/",
        "lib/libnvrtc.so.13), for ",
        "NVRTC 13.0 compiles to sm_90",
        "cuda:1 (Emulated sm_50 GPU), sm_50",
        "nothing compiles for it",
        "library: HIP runtime 6.3 (/",
        "cpu is usable",
        "checked is usable",
        "the disk cache is usable",
        "MB of 1000.0 MB",
    ]);
}

#[test]
fn the_doctor_gives_each_reason_and_fix() {
    let machine = Machine::cuda().env("GPU_KERNEL_CACHE_DIR", "off");
    machine.remove_compiler();
    let machine = machine.env("GPU_KERNEL_HIP_RUNTIME", "/nowhere.so");
    machine.run("doctor").says(&[
        "best device: none",
        "cuda is unavailable: found an Emulated sm_90 GPU but no NVRTC library",
        "pip install nvidia-cuda-nvrtc",
        "hip is unavailable: no HIP runtime library",
        "help: correct GPU_KERNEL_HIP_RUNTIME",
        "the disk cache is off: GPU_KERNEL_CACHE_DIR",
    ]);
    let machine = machine.set(Setting::Devices, "0").env("GPU_KERNEL_BACKENDS", "cdua");
    machine.run("doctor").says(&["`cdua` is no backend", "found no GPU", "CUDA driver 13.0"]);
}

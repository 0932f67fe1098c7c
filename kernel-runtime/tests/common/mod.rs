//! What the test programs share. Declaring `mod common;` also adds the tests that compile each of
//! the program's kernels with the real compilers.
#![allow(dead_code)]

use kernel_emulator::{Emulator, Setting, counters};
use kernel_runtime::{Backend, Device, Error, Kernel, Result};
use std::fmt::Display;

pub fn device() -> Device {
    Device::best().expect("a device")
}

pub fn cpu() -> Device {
    Device::select(&[Backend::Cpu]).expect("the CPU")
}

/// The best device, but never `Checked`: for a kernel that does on purpose what it would report.
pub fn unchecked_device() -> Device {
    if device().backend() == Backend::Checked { cpu() } else { device() }
}

/// The best device at each of its widths. Only the CPU has two.
pub fn devices() -> Vec<Device> {
    widths_of(&device())
}

pub fn widths_of(device: &Device) -> Vec<Device> {
    let devices = [32, 64].map(|width| device.with_warp_size(width));
    let devices: Vec<_> = devices.into_iter().flatten().collect();
    assert!(!devices.is_empty());
    devices
}

/// Runs `body` on each of these machines, in a process of its own. It must not misuse the driver.
#[track_caller]
pub fn on_each(emulators: impl IntoIterator<Item = Emulator>, body: impl Fn()) {
    for emulator in emulators {
        emulator.isolate(|| {
            body();
            assert_eq!(counters().misuses, 0);
        });
    }
}

#[track_caller]
pub fn on_both(body: impl Fn()) {
    on_each([Emulator::cuda(), Emulator::hip()], body);
}

#[track_caller]
pub fn on_both_with(setting: Setting, value: usize, body: impl Fn()) {
    on_each([Emulator::cuda(), Emulator::hip()].map(|it| it.set(setting, value)), body);
}

/// Runs `work` on a new thread, which has a default stream of its own.
pub fn elsewhere<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| scope.spawn(work).join().unwrap())
}

/// The error that a launch gives, at once or at the next synchronisation.
#[track_caller]
pub fn failure(launched: Result<()>) -> Error {
    launched.and_then(|()| device().synchronize()).expect_err("the launch should fail")
}

#[track_caller]
pub fn assert_mentions(text: &impl Display, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "no {part:?} in: {text}");
    }
}

/// An architecture, and the `e_machine` that tells its ELF files from the emulator's.
#[derive(Clone, Copy)]
pub struct Target(pub &'static str, u8);
pub const NVIDIA: Target = Target("sm_90", 190);
pub const AMD: Target = Target("gfx90a", 224);

/// Compiles kernels with the real NVRTC or hipRTC. The registry lacks generic ones, so a test
/// program that has any passes their instances here.
pub fn assert_compile(kernels: impl IntoIterator<Item = Kernel>, Target(arch, machine): Target) {
    let mut compiled = 0;
    for kernel in kernels {
        let code = kernel.compile(arch).unwrap_or_else(|error| panic!("{kernel:?}: {error}"));
        assert!(code.binary().starts_with(b"\x7fELF"), "{kernel:?} gave no machine code");
        assert_eq!(code.binary()[18], machine, "{kernel:?} is not code for {arch}");
        compiled += 1;
    }
    assert!(compiled > 0, "there is no kernel to compile");
}

pub fn assert_both_compile(kernels: &[Kernel]) {
    for target in [NVIDIA, AMD] {
        assert_compile(kernels.iter().copied(), target);
    }
}

/// The registry, without the kernels that are there to be refused, or are written for AMD alone.
fn portable_kernels() -> impl Iterator<Item = Kernel> {
    kernel_runtime::kernels().filter(|kernel| {
        !["compiler::refusals", "gpu::amd"].iter().any(|module| kernel.module().starts_with(module))
    })
}

#[test]
#[ignore = "needs NVRTC"]
fn every_kernel_compiles_for_nvidia() {
    assert_compile(portable_kernels(), NVIDIA);
}

#[test]
#[ignore = "needs hipRTC"]
fn every_kernel_compiles_for_amd() {
    assert_compile(portable_kernels(), AMD);
}

/// A kernel's SASS for `sm_90`, from the real NVRTC and `nvdisasm`.
pub fn disassembly(kernel: Kernel) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, kernel.compile(NVIDIA.0).unwrap().binary()).unwrap();
    let output = std::process::Command::new("nvdisasm").arg("-c").arg(file.path()).output();
    let output = output.expect("nvdisasm runs");
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

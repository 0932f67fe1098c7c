//! Tuning where it takes a process of its own: the disk, settings, a full device, and output.

use super::double;
use crate::common::{assert_mentions, device};
use kernel_emulator::{Emulator, Setting, counters, inject};
use kernel_runtime::prelude::*;
use kernel_runtime::{ErrorKind, Result, Tuned};
use std::fs;
use std::path::Path;

#[gpu_kernel]
fn add<const AMOUNT: u32>(x: &mut [u32]) {
    x[0] += AMOUNT;
}

/// Its text is the same for every `AMOUNT`, as if the kernel had been edited.
fn add_once<const AMOUNT: u32>(n: usize) -> Tuned {
    let mut x = device().zeros(n).unwrap();
    let tuned = tune!(&device(), n, _way in [1, 2] => launch!(add::<AMOUNT>, 1, 1, (&mut x,)));
    assert_eq!(x.get(0).unwrap(), AMOUNT);
    tuned.unwrap()
}

#[test]
fn the_disk_remembers_for_one_device_size_and_code() {
    let folder = tempfile::tempdir().unwrap();
    let machine = || Emulator::cuda().env("GPU_KERNEL_CACHE_DIR", folder.path());
    machine().isolate(|| assert!(add_once::<1>(100).was_timed_now()));
    machine().isolate(|| {
        let tuned = add_once::<1>(100);
        assert!(!tuned.was_timed_now() && tuned.trials().iter().all(|it| it.time().is_some()));
        assert_eq!((counters().launches, counters().compiles), (1, 0));
        assert!(add_once::<1>(200).was_timed_now());
        assert!(add_once::<2>(100).was_timed_now());
    });
    machine().isolate(|| assert!(!add_once::<1>(90).was_timed_now()));
    machine().set(Setting::Arch, "sm_80").isolate(|| assert!(add_once::<1>(100).was_timed_now()));
    machine().env("GPU_KERNEL_TUNING", " Again ").isolate(|| {
        assert!(add_once::<1>(100).was_timed_now());
        assert!(!add_once::<1>(100).was_timed_now());
    });

    let within = |path: &Path| fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
    let files = within(folder.path()).filter(|path| path.is_dir()).flat_map(|path| within(&path));
    for file in files.filter(|file| file.extension().is_some_and(|it| it == "tuning")) {
        fs::write(file, "damaged").unwrap();
    }
    machine().isolate(|| assert!(add_once::<1>(100).was_timed_now()));
}

fn double_once(x: &mut Buffer<f32>) -> Result<Tuned> {
    tune!(x.device(), x.len(), block in [2048, 64, 32] => launch!(double, 1, block, (x,)))
}

#[test]
fn switched_off_it_takes_the_first_that_works() {
    Emulator::cuda().env("GPU_KERNEL_TUNING", "OFF").isolate(|| {
        let tuned = double_once(&mut device().zeros(4).unwrap()).unwrap();
        assert_mentions(&tuned, &["chose block = 64", "is off", "block = 32: not timed"]);
        assert_eq!(counters().compiles, 1);
    });
    Emulator::cuda().env("GPU_KERNEL_TUNING", "fast").isolate(|| {
        let error = double_once(&mut device().zeros(4).unwrap()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidSetting);
        assert_mentions(&error, &["`fast`", "`again`"]);
    });
}

#[test]
fn with_no_room_for_a_copy_the_first_that_launches_runs_once() {
    Emulator::cuda().set(Setting::Memory, 1 << 20).isolate(|| {
        let mut x = device().upload(&vec![1.0; 150_000]).unwrap();
        assert_mentions(&double_once(&mut x).unwrap(), &["chose block = 64", "no room"]);
        assert_eq!(x.to_vec().unwrap(), vec![2.0; 150_000]);
        // Only what a candidate writes is copied.
        let part =
            tune!(&device(), 9, block in [64, 32] => launch!(double, 1, block, (&mut x[..9],)));
        assert!(part.unwrap().was_timed_now());
    });
}

#[gpu_kernel]
fn say(#[specialize] way: u32) {
    println!("way {way} ran");
}

#[test]
fn trials_print_nothing_and_each_has_its_own_variant() {
    for backend in ["cuda", "cpu"] {
        let output = Emulator::cuda().env("GPU_KERNEL_BACKENDS", backend).isolate(|| {
            tune!(&device(), (), way in 0..10 => launch!(say, 1, 1, (way,))).unwrap();
            assert_eq!(counters().compiles, if backend == "cuda" { 10 } else { 0 });
            assert_mentions(&variant!(say, 1, 1, (77,)).unwrap(), &["way = 77"]);
        });
        let printed = output.map(|output| String::from_utf8(output.stdout).unwrap());
        printed.inspect(|printed| assert_eq!(printed.matches(" ran\n").count(), 1, "{printed}"));
    }
}

#[test]
fn a_failure_of_any_driver_call_leaves_one_run_or_none() {
    Emulator::cuda().isolate(|| {
        double_once(&mut device().zeros(4).unwrap()).unwrap();
        for call in 1..150 {
            let mut x = device().upload(&[1.0; 4]).unwrap();
            inject(&call.to_string());
            // Each size is of a new class, so each call tunes.
            let size = [1 << (call % 16), 1 << (call / 16)];
            let tuned =
                tune!(&device(), size, block in [32, 64] => launch!(double, 1, block, (&mut x,)));
            inject("");
            assert_eq!(x.to_vec().unwrap(), [if tuned.is_ok() { 2.0 } else { 1.0 }; 4], "{call}");
        }
        assert!(counters().injected > 100 && counters().misuses == 0, "{:?}", counters());
    });
}

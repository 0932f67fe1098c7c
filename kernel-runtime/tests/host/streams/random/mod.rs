//! Random programs of launches, copies, parts, streams, loans, graphs and planted panics, compared
//! with a model that does one thing at a time.
//!
//! `RANDOM_PROGRAMS=100000` runs more of them, and `RANDOM_PROGRAMS=7..8` only the one with that seed.

mod model;
mod program;
mod work;

use crate::common::{cpu, device, on_each};
use kernel_emulator::{Emulator, Setting, Vendor};
use kernel_runtime::prelude::*;
use program::Program;

fn run_programs(devices: &[Device]) {
    let seeds = std::env::var("RANDOM_PROGRAMS").unwrap_or_else(|_| "150".into());
    let (start, end) = seeds.split_once("..").unwrap_or(("0", &seeds));
    let (mut refused, mut read) = (0, 0);
    for seed in start.parse().unwrap()..end.parse().unwrap() {
        let reads = Program::new(seed, devices).run();
        (refused, read) = (refused + reads.refused, read + reads.allowed);
    }
    println!("{read} reads gave values, and {refused} met poison");
    assert!(refused > 0 && read > 0);
}

#[test]
fn they_match_the_model() {
    run_programs(&[device()]);
}

#[test]
fn they_match_it_across_two_gpus_on_the_emulator_and_the_cpu() {
    for (vendor, backends) in [(Vendor::Cuda, "cuda,cpu"), (Vendor::Hip, "hip,cpu")] {
        let emulator = Emulator::new(vendor).set(Setting::Devices, 2);
        on_each([emulator.env("GPU_KERNEL_BACKENDS", backends)], || {
            let mut devices = device().backend().devices().unwrap();
            devices.push(cpu());
            run_programs(&devices);
        });
    }
}

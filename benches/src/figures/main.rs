//! Measures kernel-runtime beside its peers, in turns, and prints each ratio with its target.

mod abstraction;
mod allocations;
mod barriers;
mod builds;
mod checked;
mod cpu;
mod debugging;
mod device_wide;
mod gpt2;
mod graph;
mod huge_grid;
mod kernels;
mod launch;
mod memory;
mod null_driver;
mod pocl;
mod runner;
mod session;
mod startup;
mod suite;
mod tuning;

use std::process::ExitCode;

use runner::{Benchmark, Needs};

const BENCHMARKS: &[Benchmark] = &[
    Benchmark::new("sass", Needs::RealCompilers, suite::instructions::run),
    Benchmark::new("speed", Needs::Gpu, suite::speed::run),
    Benchmark::new("compile", Needs::RealCompilers, suite::compile::for_nvidia),
    Benchmark::new("hip-compile", Needs::RealCompilers, suite::compile::for_amd),
    Benchmark::new("warm-start", Needs::RealCompilers, suite::compile::warm_start),
    Benchmark::new("abstraction", Needs::Tools, abstraction::run),
    Benchmark::new("launch", Needs::NullDriver, launch::on_null_driver),
    Benchmark::new("launch-ways", Needs::NullDriver, tuning::on_null_driver),
    Benchmark::new("tuning", Needs::Nothing, tuning::choice),
    Benchmark::new("startup", Needs::Nothing, startup::run),
    Benchmark::new("debugging", Needs::Nothing, debugging::run),
    Benchmark::new("gpu-launch", Needs::Gpu, launch::on_gpu),
    Benchmark::new("memory", Needs::NullDriver, memory::on_null_driver),
    Benchmark::new("gpu-memory", Needs::Gpu, memory::on_gpu),
    Benchmark::new("graph", Needs::NullDriver, graph::on_null_driver),
    Benchmark::new("gpu-graph", Needs::Gpu, graph::on_gpu),
    Benchmark::new("huge-grid", Needs::Nothing, huge_grid::run),
    Benchmark::new("device-wide", Needs::Gpu, device_wide::run),
    Benchmark::new("cpu", Needs::Nothing, cpu::run),
    Benchmark::new("barriers", Needs::Nothing, barriers::run),
    Benchmark::new("pocl", Needs::Tools, pocl::run),
    Benchmark::new("checked", Needs::Nothing, checked::run),
    Benchmark::new("gpt2", Needs::Nothing, gpt2::beside_eager),
    Benchmark::new("gpt2-compiled", Needs::Gpu, gpt2::beside_compiled),
    Benchmark::new("check-time", Needs::Tools, builds::check::run),
    Benchmark::new("growth", Needs::Tools, builds::growth::run),
    Benchmark::new("build-time", Needs::Tools, builds::release::run),
];

/// What the name `suite` stands for.
const SUITE: [&str; 4] = ["sass", "speed", "compile", "hip-compile"];

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    // Some benchmarks start this program again, to take a sample in a fresh process.
    let status = match arguments[..] {
        ["--compile-once", arch, who, ref kernels @ ..] => {
            suite::compile::once(arch, who, kernels).map(|()| 0)
        }
        _ => runner::run(&arguments),
    };
    ExitCode::from(status.inspect_err(|error| eprintln!("error: {error}")).unwrap_or(1))
}

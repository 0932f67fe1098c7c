//! Measures kernel-runtime beside its peers, in turns, and prints each ratio with its target.

mod abstraction;
mod allocations;
mod bandwidth;
mod barriers;
mod check_time;
mod checked;
mod compile;
mod cpu;
mod device_wide;
mod kernels;
mod launch;
mod session;
mod startup;

use std::process::ExitCode;

use benches::Result;
use benches::peer::{run_with_driver, this_program};
use kernel_runtime::{Backend, Device};
use session::Session;

const USAGE: &str = "usage: figures [--quick] [launch] [compile] [startup] [abstraction] [cpu] [barriers]
               [checked] [check-time] [gpu-launch] [bandwidth] [device-wide]
With no name it runs them all, and says so if the last three have no GPU to run on.
--quick checks results at small sizes, and judges no time.
The status is 1 for a wrong result or a failure, and 3 for a missed target.";

const MISSED: u8 = 3;

struct Benchmark {
    name: &'static str,
    needs_gpu: bool,
    run: fn(&mut Session) -> Result,
}

const BENCHMARKS: [Benchmark; 11] = [
    Benchmark { name: "launch", needs_gpu: false, run: launch::on_null_driver },
    Benchmark { name: "compile", needs_gpu: false, run: compile::run },
    Benchmark { name: "startup", needs_gpu: false, run: startup::run },
    Benchmark { name: "abstraction", needs_gpu: false, run: abstraction::run },
    Benchmark { name: "cpu", needs_gpu: false, run: cpu::run },
    Benchmark { name: "barriers", needs_gpu: false, run: barriers::run },
    Benchmark { name: "checked", needs_gpu: false, run: checked::run },
    Benchmark { name: "check-time", needs_gpu: false, run: check_time::run },
    Benchmark { name: "gpu-launch", needs_gpu: true, run: launch::on_gpu },
    Benchmark { name: "bandwidth", needs_gpu: true, run: bandwidth::run },
    Benchmark { name: "device-wide", needs_gpu: true, run: device_wide::run },
];

fn find(name: &str) -> Result<&'static Benchmark> {
    let found = BENCHMARKS.iter().find(|benchmark| benchmark.name == name);
    Ok(found.ok_or_else(|| format!("there is no benchmark `{name}`\n{USAGE}"))?)
}

/// A process can load only one driver, so each benchmark gets its own. Gives the exit status.
fn in_child(benchmark: &Benchmark, is_quick: bool) -> Result<u8> {
    let (mut child, folder) = (this_program()?, tempfile::tempdir()?);
    child.args(["--child", benchmark.name]).args(is_quick.then_some("--quick"));
    let mut driver = None;
    if benchmark.name == "launch" {
        let library = launch::write_null_driver(folder.path())?;
        child.env("GPU_KERNEL_NVRTC", &library).env("GPU_KERNEL_CACHE_DIR", folder.path());
        driver = Some(library);
    }
    let status = run_with_driver(&mut child, driver.as_deref())?;
    Ok(status.code().map_or(1, |code| code as u8))
}

fn run_all(names: &[&str], is_quick: bool) -> Result<u8> {
    let mut statuses = Vec::new();
    for benchmark in names.iter().map(|name| find(name)).collect::<Result<Vec<_>>>()? {
        statuses.push(in_child(benchmark, is_quick)?);
    }
    for benchmark in BENCHMARKS.iter().filter(|_| names.is_empty()) {
        if benchmark.needs_gpu && Device::select(&[Backend::Cuda]).is_err() {
            println!("{}: not measured, for want of a usable NVIDIA GPU", benchmark.name);
        } else {
            statuses.push(in_child(benchmark, is_quick)?);
        }
    }
    let failed = statuses.iter().any(|status| ![0, MISSED].contains(status));
    Ok(if failed { 1 } else { statuses.into_iter().max().unwrap_or(0) })
}

fn run(arguments: &[&str], is_quick: bool) -> Result<u8> {
    match arguments {
        ["-h" | "--help"] => println!("{USAGE}"),
        ["--compile-once", kernel, who] => compile::once(kernel, who)?,
        ["--child", name] => {
            let mut session = Session { is_quick, missed: false };
            (find(name)?.run)(&mut session)?;
            return Ok(if session.missed { MISSED } else { 0 });
        }
        names => return run_all(names, is_quick),
    }
    Ok(0)
}

fn main() -> ExitCode {
    let all: Vec<String> = std::env::args().skip(1).collect();
    let rest: Vec<&str> =
        all.iter().map(String::as_str).filter(|&word| word != "--quick").collect();
    let status = run(&rest, rest.len() < all.len());
    ExitCode::from(status.inspect_err(|error| eprintln!("error: {error}")).unwrap_or(1))
}

//! Checks, in hand-written CUDA C++, what the design assumes and only a real GPU can confirm.

mod early_exit;

use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use benches::Result;
use benches::compiler::Compiler;
use benches::peer::{Gpu, run_with_driver, this_program};
use early_exit::Probe;

const USAGE: &str = "usage: probes [--compile-only] [PART-OF-A-NAME]";

/// A kernel's own watchdog acts well before this.
const PATIENCE: Duration = Duration::from_secs(10);
/// A child whose probe failed exits with this plus the probe's index.
const FAILED_AT: usize = 10;

fn matching(part: &str) -> Result<Vec<Probe>> {
    let chosen: Vec<_> = Probe::all().filter(|probe| probe.name().contains(part)).collect();
    if chosen.is_empty() {
        return Err(format!("no probe has `{part}` in its name\n{USAGE}").into());
    }
    Ok(chosen)
}

/// Stops at the first failure, which may have cost the context. Gives the exit status.
fn run_from(probes: &[Probe], first: usize) -> Result<usize> {
    let gpu = Gpu::open()?;
    if first == 0 {
        println!("Probes on {}", gpu.device);
    }
    for (index, probe) in probes.iter().enumerate().skip(first) {
        let outcome = std::thread::scope(|scope| {
            let (_running, ended) = mpsc::channel::<()>();
            scope.spawn(move || {
                if ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                    probe.print("FAILED: it hangs");
                    // SAFETY: it has no precondition. Exit handlers might wait for the GPU.
                    unsafe { libc::_exit((FAILED_AT + index) as i32) };
                }
            });
            probe.run(&gpu)
        });
        match outcome {
            Ok(remark) => probe.print(&format!("holds: {remark}")),
            Err(error) => {
                probe.print(&format!("FAILED: {error}"));
                return Ok(FAILED_AT + index);
            }
        }
    }
    Ok(0)
}

/// Runs the probes in a child, and those after a failure in a new one.
fn run_all(part: &str) -> Result<usize> {
    let (count, mut next) = (matching(part)?.len(), 0);
    while next < count {
        let status =
            run_with_driver(this_program()?.args(["--from", &next.to_string(), part]), None)?;
        match status.code().map(|code| code as usize) {
            Some(0) => break,
            Some(code) if (FAILED_AT + next..FAILED_AT + count).contains(&code) => {
                next = code - FAILED_AT + 1;
            }
            _ => return Err(format!("the probes ended with {status}").into()),
        }
    }
    Ok(usize::from(next > 0))
}

fn compile_all(part: &str) -> Result<usize> {
    let nvrtc = Compiler::load("sm_90")?;
    for probe in matching(part)? {
        nvrtc.compile(&probe.source())?;
        probe.print("compiles");
    }
    Ok(0)
}

fn run(arguments: &[&str]) -> Result<usize> {
    match arguments {
        ["--from", first, part] => run_from(&matching(part)?, first.parse()?),
        ["--compile-only"] => compile_all(""),
        ["--compile-only", part] => compile_all(part),
        [] => run_all(""),
        [part] => run_all(part),
        _ => Err(USAGE.into()),
    }
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let status = run(&arguments.iter().map(String::as_str).collect::<Vec<_>>());
    ExitCode::from(status.inspect_err(|error| eprintln!("error: {error}")).unwrap_or(1) as u8)
}

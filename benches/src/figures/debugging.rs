//! What printing, line info and full debug info cost.
//!
//! Each sample is a new process, whose settings are its own and whose output goes to a pipe.

use benches::Result;
use benches::peer::this_program;
use kernel_runtime::prelude::*;

use crate::session::{Session, time};

/// Tells a child what to measure.
const TASK: &str = "FIGURES_DEBUGGING_TASK";
const LINES: usize = 1 << 16;
const BLOCK: usize = 256;

#[gpu_kernel]
fn report(values: &[f32]) {
    let i = global_idx().x;
    println!("{i}: {:.3}", values[i]);
}

#[gpu_device]
fn smooth(x: f32) -> f32 {
    (1..8).map(|k| (x * k as f32).sin() / k as f32).sum()
}

#[gpu_kernel]
fn update<const WARNS: bool>(values: &mut [f32]) {
    let i = global_idx().x;
    values[i] = smooth(values[i]);
    if WARNS && values[i].is_nan() {
        eprintln!("element {i} is NaN");
    }
}

pub fn run(session: &mut Session) -> Result {
    if let Ok(task) = std::env::var(TASK) {
        eprintln!("{}", measure(&task)?);
        return Ok(());
    }
    let mut compare = |title: &str, peer: &str, rows: &[(&str, [&str; 2])]| -> Result {
        session.heading(title, peer);
        for &(label, [ours, peer]) in rows {
            let figures = session.in_turns(7, || sample(ours), || sample(peer))?;
            session.row(label, figures, None);
        }
        Ok(())
    };
    let on = Device::best()?.backend();
    compare(&format!("Printing on {on}"), "host", &[("a line, ns", ["print", "print-on-host"])])?;
    let rows = [("a launch, µs", ["launch-with-print", "launch"])];
    compare(&format!("A print that is never reached, on {on}"), "no print", &rows)?;
    let rows = [
        ("lines: compile, ms", ["compile lines", "compile none"]),
        ("lines: cubin, KiB", ["size lines", "size none"]),
        ("full: compile, ms", ["compile full", "compile none"]),
        ("full: cubin, KiB", ["size full", "size none"]),
    ];
    compare("Debug info for sm_90", "none", &rows)
}

/// Runs a task, which may have a level of debug info after it.
fn sample(task: &str) -> Result<f64> {
    let (task, level) = task.split_once(' ').unwrap_or((task, "lines"));
    let mut child = this_program()?;
    child.args(["--child", "debugging"]).env(TASK, task).env("GPU_KERNEL_DEBUG_INFO", level);
    let output = child.env("GPU_KERNEL_CACHE_DIR", "off").output()?;
    let said = String::from_utf8_lossy(&output.stderr);
    let mut lines: Vec<_> = str::from_utf8(&output.stdout)?.lines().collect();
    let mut expected = Vec::new();
    if task.starts_with("print") {
        expected.extend((0..2 * LINES).map(|i| format!("{}: 0.500", i % LINES)));
    }
    lines.sort_unstable();
    expected.sort_unstable();
    if !output.status.success() || lines != expected {
        return Err(format!("`{task}` failed, or printed the wrong lines: {said}").into());
    }
    Ok(said.trim().parse()?)
}

fn measure(task: &str) -> Result<f64> {
    let compile =
        || -> Result<usize> { Ok(kernel!(update::<false>).compile("sm_90")?.binary().len()) };
    let values = vec![0.5_f32; LINES];
    Ok(match task {
        "size" => compile()? as f64 / 1024.0,
        "compile" => {
            // Another kernel starts NVRTC.
            kernel!(report).compile("sm_90")?;
            time(|| compile().map(drop))? * 1e3
        }
        "print-on-host" => {
            let print = || {
                values.iter().enumerate().for_each(|(i, value)| println!("{i}: {value:.3}"));
                Ok(())
            };
            second_time(print)? * 1e9 / LINES as f64
        }
        "print" => {
            let values = Device::best()?.upload(&values)?;
            let print = || Ok(launch!(report, cover(LINES), BLOCK, (&values,))?);
            second_time(print)? * 1e9 / LINES as f64
        }
        _ => {
            const LAUNCHES: usize = 1000;
            let mut values = Device::best()?.upload(&values[..BLOCK])?;
            let launches = || {
                for _ in 0..LAUNCHES {
                    match task {
                        "launch" => launch!(update::<false>, 1, BLOCK, (&mut values,))?,
                        _ => launch!(update::<true>, 1, BLOCK, (&mut values,))?,
                    }
                }
                Ok(values.device().synchronize()?)
            };
            second_time(launches)? * 1e6 / LAUNCHES as f64
        }
    })
}

/// The first run compiles.
fn second_time(mut work: impl FnMut() -> Result) -> Result<f64> {
    work()?;
    time(work)
}

//! The time from source to cubin, beside hand-written CUDA C that includes no header.
//!
//! Each sample is a new process, so nothing is cached and our side links its source too. Loading
//! and starting NVRTC would add the same time to both sides and flatter the ratio, so it is left out.

use benches::Result;
use benches::nvrtc::Nvrtc;
use benches::peer::this_program;
use kernel_runtime::prelude::*;

use crate::kernels::{MANDELBROT_CU, SAXPY_CU, mandelbrot, saxpy};
use crate::session::{Session, Target, time};

const ARCH: &str = "sm_90";

pub fn run(session: &mut Session) -> Result {
    session.heading(&format!("Cold compile to a cubin for {ARCH}"), "CUDA C");
    for kernel in ["saxpy", "mandelbrot"] {
        let times = session.in_turns(11, || sample(kernel, "ours"), || sample(kernel, "peer"))?;
        session.row(&format!("{kernel}, ms"), times, Some(Target::AtMost(1.25)));
    }
    Ok(())
}

fn sample(kernel: &str, who: &str) -> Result<f64> {
    let (mut child, empty_cache) = (this_program()?, tempfile::tempdir()?);
    child.args(["--compile-once", kernel, who]).env("GPU_KERNEL_CACHE_DIR", empty_cache.path());
    let output = child.output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).trim_start_matches("error: ").into());
    }
    Ok(String::from_utf8(output.stdout)?.trim().parse()?)
}

/// Prints the milliseconds that one compile takes.
pub fn once(kernel: &str, who: &str) -> Result {
    let nvrtc = Nvrtc::load(ARCH)?;
    let (ours, peer) = match kernel {
        "saxpy" => (kernel!(saxpy), SAXPY_CU),
        _ => (kernel!(mandelbrot), MANDELBROT_CU),
    };
    let seconds = time(|| {
        let cubin = match who {
            "ours" => ours.compile(ARCH)?.binary().to_vec(),
            _ => nvrtc.compile(peer, ARCH)?,
        };
        if cubin.starts_with(b"\x7fELF") { Ok(()) } else { Err("the output is no cubin".into()) }
    })?;
    println!("{}", seconds * 1e3);
    Ok(())
}

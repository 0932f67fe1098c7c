//! The time from source to machine code, beside the counterparts', and that of a warm start.
//!
//! Each sample is a new process with no cache, so our side writes its C++ too. Loading and starting
//! the compiler would add the same time to both sides and flatter the ratio, so it is left out.

use benches::Result;
use benches::compiler::Compiler;
use benches::peer::{Gpu, this_program};
use kernel_runtime::{gpu_kernel, launch};

use super::case::{Case, Size};
use super::kernels::CASES;
use super::problem::{Side, Variant};
use super::{chosen, geometric_mean};
use crate::session::{Session, Target, median, time};

const NVIDIA: &str = "sm_90";
const AMD: &str = "gfx90a";
/// HIP's shuffles take no mask.
const FOR_HIP: &str = "\
#define __shfl_xor_sync(mask, value, step) __shfl_xor(value, step, 32)
#define __shfl_up_sync(mask, value, step) __shfl_up(value, step, 32)
";

#[gpu_kernel]
fn nothing() {}

pub fn for_nvidia(session: &mut Session) -> Result {
    session.heading("Cold compile to a cubin for sm_90, ms", "CUDA C++");
    compare(session, NVIDIA, &chosen(session)?, 1.25)
}

/// The counterpart on tensor cores is written in PTX.
pub fn for_amd(session: &mut Session) -> Result {
    let mut cases = chosen(session)?;
    cases.retain(|case| !case.cuda.contains("asm volatile"));
    session.heading("Cold compile with hipRTC for gfx90a, ms", "HIP C++");
    compare(session, AMD, &cases, 0.5)
}

fn compare(session: &mut Session, arch: &str, cases: &[Case], most: f64) -> Result {
    let mut samples = [Vec::new(), Vec::new()];
    for round in 0..session.size(7, 1) {
        for side in [round % 2, 1 - round % 2] {
            samples[side].push(sample(arch, ["ours", "peer"][side], cases)?);
        }
    }
    let mut ratios = Vec::new();
    for (number, case) in cases.iter().enumerate() {
        let times = samples
            .each_ref()
            .map(|side| median(side.iter().map(|sample| sample[number]).collect()));
        session.row(case.name(), times, None);
        ratios.push(times[0] / times[1]);
    }
    session.verdict("geometric mean", geometric_mean(&ratios), Target::AtMost(most));
    Ok(())
}

/// The first launch of each kernel in a new process, whose cache has all that it needs.
pub fn warm_start(session: &mut Session) -> Result {
    let cases = chosen(session)?;
    session.heading("A first launch from a warm cache, µs", "limit");
    let samples = (0..=session.size(21, 1)).map(|_| sample(NVIDIA, "warm", &cases));
    let samples = samples.collect::<Result<Vec<_>>>()?;
    for (number, case) in cases.iter().enumerate() {
        let time = median(samples[1..].iter().map(|sample| sample[number]).collect());
        session.row(case.name(), [time * 1e3, 200.0], Some(Target::AtMost(1.0)));
    }
    Ok(())
}

fn sample(arch: &str, who: &str, cases: &[Case]) -> Result<Vec<f64>> {
    let mut child = this_program()?;
    child.args(["--compile-once", arch, who]).args(cases.iter().map(Case::name));
    let output = child.envs((who != "warm").then_some(("GPU_KERNEL_CACHE_DIR", "off"))).output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).trim_start_matches("error: ").into());
    }
    String::from_utf8(output.stdout)?.lines().map(|line| Ok(line.parse()?)).collect()
}

/// Prints the milliseconds that each kernel takes. Ours is the code that its launch would run.
pub fn once(arch: &str, who: &str, kernels: &[&str]) -> Result {
    let arch = [NVIDIA, AMD].into_iter().find(|&known| known == arch).ok_or("no such target")?;
    let (gpu, mut compiler) = (Gpu::open()?, Compiler::load(arch)?);
    compiler.fuses = true;
    let preamble = if arch == AMD { FOR_HIP } else { "" };
    if who == "warm" {
        // What a process does only once is in `startup`'s whole start.
        launch!(nothing, 1, 1, (), device = &gpu.device)?;
    }
    for case in CASES.iter().filter(|case| kernels.contains(&case.name())) {
        let ours = Side::Ours(Variant::CompiledFor(arch));
        // Both sides follow the same set-up, which leaves the heap and the processor's caches cold.
        let seconds = case.hold(&gpu, Size::Small, |contest| match who {
            "ours" => time(|| contest.run(ours, 1)),
            "warm" => time(|| contest.run(Side::Ours(Variant::Plain), 1)),
            _ => time(|| compiler.compile(&format!("{preamble}{}", case.cuda)).map(drop)),
        })?;
        println!("{}", seconds * 1e3);
    }
    Ok(())
}

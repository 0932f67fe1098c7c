//! The CPU backend beside PoCL, with whichever of its methods is the fastest for each row.

mod kernels;
mod opencl;

use std::path::PathBuf;

use benches::Result;
use benches::peer::this_program;
use kernel_runtime::prelude::*;

use crate::barriers::{BLOCK, TILE, tiled_matmul, tree_sum};
use crate::kernels::{A, mandelbrot as mandelbrot_by_helper, saxpy};
use crate::session::{Session, Target, time};
use kernels::{attraction, bitonic_sort, block_scan, mandelbrot, stencil, transpose};
use opencl::Program;

/// PoCL reads it once, so each method needs a process of its own.
const METHOD: &str = "POCL_WORK_GROUP_METHOD";
const METHODS: [&str; 3] = ["loopvec", "cbs", "loops"];
/// A sample is as many launches as fill this many seconds.
const SAMPLE: f64 = 0.002;

type Pair = (usize, usize);
type Launch =
    fn(usize, Pair, Pair, [&Buffer<f32>; 2], &mut Buffer<f32>) -> kernel_runtime::Result<()>;

struct Case {
    name: &'static str,
    is_square: bool,
    /// Small, odd and large.
    sizes: [usize; 3],
    launch: Launch,
}

macro_rules! cases {
    (|$n:ident, $a:ident, $b:ident, $out:ident| $($name:ident, $is_square:literal, $sizes:expr, $arguments:tt;)*) => {
        [$(Case {
            name: stringify!($name),
            is_square: $is_square,
            sizes: $sizes,
            #[allow(unused_variables)]
            launch: |$n, grid, block, [$a, $b], $out| launch!($name, grid, block, $arguments),
        }),*]
    };
}

/// The large sizes of so many of the first have a target.
const JUDGED: usize = 4;
const CASES: [Case; 10] = cases! {
    |n, a, b, out|
    saxpy, false, [1 << 14, 1_000_003, 1 << 24], (A, a, out);
    mandelbrot, true, [64, 501, 2048], (n, out.cast_mut::<u32>()?);
    tree_sum, false, [1 << 14, 1_000_003, 1 << 24], (a, out);
    tiled_matmul, true, [64, 333, 512], (n, a, b, out);
    mandelbrot_by_helper, true, [64, 501, 2048], (n, out.cast_mut::<u32>()?);
    transpose, true, [128, 1001, 4096], (n, a, out);
    block_scan, false, [1 << 14, 1_000_003, 1 << 22], (a, out);
    bitonic_sort, false, [1 << 12, 100_003, 1 << 19], (a, out);
    attraction, false, [512, 3001, 8192], (a, b, out);
    stencil, true, [128, 1001, 4096], (n, a, out);
};

fn loader() -> Result<PathBuf> {
    let root = std::env::var_os("GPU_KERNEL_TOOLCHAINS").map(PathBuf::from);
    let loader = root.map(|root| root.join("pocl/lib/libOpenCL.so.1")).filter(|path| path.exists());
    Ok(loader
        .ok_or("run `scripts/toolchains pocl` once, and this under `scripts/toolchains run`")?)
}

pub fn run(session: &mut Session) -> Result {
    if let Err(help) = loader() {
        println!("pocl: not measured, for want of PoCL: {help}");
        return Ok(());
    }
    let rows = CASES.iter().flat_map(|case| case.sizes.map(|size| (case, size)));
    let rows =
        Vec::from_iter(rows.enumerate().filter(|(row, _)| !session.is_quick || row % 3 == 0));
    if std::env::var_os(METHOD).is_some() {
        let program = Program::build(&loader()?, include_str!("kernels.cl"))?;
        return rows.into_iter().try_for_each(|(_, (case, size))| {
            let [ours, peer] = measure(session, &program, case, size)?;
            println!("{ours} {peer}");
            Ok(())
        });
    }
    let methods = METHODS.map(|method| in_child(method, session.is_quick));
    let methods = methods.into_iter().collect::<Result<Vec<_>>>()?;
    session.heading(&format!("On the CPU, {} threads, us", rayon::current_num_threads()), "PoCL");
    for (line, (row, (case, size))) in rows.into_iter().enumerate() {
        let samples = methods.iter().map(|seconds| seconds[line]).zip(METHODS);
        let (seconds, method) =
            samples.min_by(|a, b| a.0[1].total_cmp(&b.0[1])).ok_or("no method")?;
        let target = (row / 3 < JUDGED && row % 3 == 2).then_some(Target::AtMost(1.0));
        session.row(
            &format!("{}, {size} ({method})", case.name),
            seconds.map(|time| time * 1e6),
            target,
        );
    }
    Ok(())
}

/// Our seconds and PoCL's for each row.
fn in_child(method: &str, is_quick: bool) -> Result<Vec<[f64; 2]>> {
    let (mut child, cache) = (this_program()?, tempfile::tempdir()?);
    child.args(["--child", "pocl"]).args(is_quick.then_some("--quick"));
    let output = child.env(METHOD, method).env("POCL_CACHE_DIR", cache.path()).output()?;
    if !output.status.success() {
        return Err(format!("with {method}: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    let words = String::from_utf8(output.stdout)?;
    let seconds =
        words.split_whitespace().map(str::parse).collect::<std::result::Result<Vec<f64>, _>>()?;
    Ok(seconds.as_chunks().0.to_vec())
}

fn measure(session: &Session, program: &Program, case: &Case, size: usize) -> Result<[f64; 2]> {
    let (extent, block) =
        if case.is_square { ([size; 2], [TILE; 2]) } else { ([size, 1], [BLOCK, 1]) };
    let (len, grid) =
        (extent[0] * extent[1], [0, 1].map(|axis| extent[axis].div_ceil(block[axis])));
    let mut random = fastrand::Rng::with_seed(1);
    let [a, b, mut expected] = [(); 3].map(|()| Vec::from_iter((0..len).map(|_| random.f32())));
    let (device, job) =
        (Device::select(&[Backend::Cpu])?, program.job(case.name, size, [&a, &b, &expected])?);
    let (a, b, mut out) = (device.upload(&a)?, device.upload(&b)?, device.upload(&expected)?);
    let mut ours = |times| {
        let launch = |_| (case.launch)(size, grid.into(), block.into(), [&a, &b], &mut out);
        Ok((0..times).try_for_each(launch)?)
    };
    ours(1).and(job.run(grid, block, 1))?;
    let times = (SAMPLE / time(|| ours(1).and(job.run(grid, block, 1)))?).ceil() as usize;
    let seconds =
        session.in_turns(7, || time(|| ours(times)), || time(|| job.run(grid, block, times)))?;
    job.finish(&mut expected)?;
    match out
        .to_vec()?
        .iter()
        .zip(&expected)
        .position(|(ours, peer)| ours.to_bits() != peer.to_bits())
    {
        Some(index) => Err(format!("{} of size {size} differs at {index}", case.name).into()),
        None => Ok(seconds.map(|time| time / times as f64)),
    }
}

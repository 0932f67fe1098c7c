//! Launches a generated kernel on the CPU and on the best device, and compares each with `Checked`,
//! which runs rustc's build of the body as it is written.

use crate::harness::report;
use fastrand::Rng;
use kernel_runtime::prelude::*;
use kernel_runtime::{Arg, Kernel, KernelPanic};

const SHAPES: usize = 8;
/// For each launch of the shape that a GPU runs, the odds against an index being out of bounds.
const ODDS: [u32; 6] = [u32::MAX, u32::MAX, 30, 8, 4, 2];

/// A generated kernel.
pub struct Subject {
    /// Its seed.
    pub seed: u64,
    /// The one block for which it is free of races.
    pub block: (usize, usize),
    /// It takes `n`, `big`, `a`, `x`, `sums` and `out`.
    pub kernel: fn() -> Kernel,
}

/// All that chooses a launch's code, so that each costs a GPU a run of its compiler.
#[derive(Debug)]
struct Shape {
    grid: (usize, usize),
    n: usize,
    big: usize,
    a_len: usize,
    x_len: usize,
}

/// `sums` and then `out`, or the panic.
type Outcome = Result<Vec<usize>, Box<KernelPanic>>;

impl Shape {
    fn random(rng: &mut Rng, block: (usize, usize)) -> Self {
        let edge = [0, 0, 0, 1 << 31, 1 << 32, 1 << 63, 40][rng.usize(..7)];
        Self {
            grid: (rng.usize(1..3), rng.usize(1..=block.1.min(2))),
            n: if rng.bool() { rng.usize(..8) } else { rng.usize(..70) },
            big: usize::wrapping_sub(edge, if rng.bool() { 1 } else { rng.usize(..40) }),
            a_len: if rng.u32(..8) == 0 { rng.usize(1..100) } else { 800 },
            x_len: rng.usize(8..50),
        }
    }

    /// `a` holds indices into `x`, of which some may be out of bounds. So does `x`, but each of its
    /// own leads further on, so that following them ends in a panic.
    fn contents(&self, rng: &mut Rng, odds: u32) -> [Vec<u32>; 2] {
        let len = self.x_len as u32;
        let wild = [len, len + 50, 4_000_000_000, u32::MAX][rng.usize(..4)];
        let a = (0..self.a_len).map(|_| if rng.u32(..odds) == 0 { wild } else { rng.u32(..len) });
        [a.collect(), (0..len).map(|at| at + rng.u32(1..9)).collect()]
    }
}

impl Subject {
    /// The outer error is anything but a panic, such as a race or a kernel that does not compile.
    fn launch(
        &self,
        device: &Device,
        shape: &Shape,
        [a, x]: &[Vec<u32>; 2],
    ) -> kernel_runtime::Result<Outcome> {
        let Shape { grid, n, big, .. } = shape;
        let threads = grid.0 * grid.1 * self.block.0 * self.block.1;
        let (a, x) = (device.upload(a)?, device.upload(x)?);
        let (mut sums, mut out) = (device.zeros::<usize>(12)?, device.zeros::<usize>(threads + n)?);
        let (numbers, inputs) = ([n, big].map(Arg::value), [&a, &x].map(Arg::from));
        let outputs = [&mut sums, &mut out].map(Arg::from);
        let mut args = Vec::from_iter(numbers.into_iter().chain(inputs).chain(outputs));
        let launched = (self.kernel)().launch(device, *grid, self.block, &mut args);
        drop(args);
        match launched.and_then(|()| device.synchronize()) {
            Ok(()) => Ok(Ok([sums.to_vec()?, out.to_vec()?].concat())),
            Err(error) => Ok(Err(Box::new(error.panic().cloned().ok_or(error)?))),
        }
    }

    /// How many launches returned and how many panicked, or else how one differed.
    fn examine(&self) -> kernel_runtime::Result<Result<[usize; 2], String>> {
        let gpu = Device::best()?;
        assert_ne!(gpu.backend(), Backend::Cpu, "the CPU backend runs no C++");
        let like_gpu = |backend| Device::select(&[backend])?.with_warp_size(gpu.warp_size());
        let (checked, cpu) = (like_gpu(Backend::Checked)?, like_gpu(Backend::Cpu)?);
        let (rng, mut counts) = (&mut Rng::with_seed(self.seed), [0; 2]);
        let mut is_compiled = false;
        for left in (0..SHAPES).rev() {
            let (shape, mut is_chosen) = (Shape::random(rng, self.block), false);
            for odds in ODDS {
                let contents = shape.contents(rng, odds);
                let expected = self.launch(&checked, &shape, &contents)?;
                counts[usize::from(expected.is_err())] += 1;
                // The GPU gets one shape. A launch that returns shows more than one that panics.
                is_chosen |= !is_compiled && (expected.is_ok() || left == 0 || rng.u32(..3) == 0);
                is_compiled |= is_chosen;
                for device in [&cpu].into_iter().chain(is_chosen.then_some(&gpu)) {
                    let got = self.launch(device, &shape, &contents)?;
                    if let Some(how) = difference(&expected, &got) {
                        return Ok(Err(format!("on {} {how}, for {shape:?}", device.backend())));
                    }
                }
                if !is_chosen {
                    break;
                }
            }
        }
        Ok(Ok(counts))
    }
}

fn difference(expected: &Outcome, got: &Outcome) -> Option<String> {
    match (expected, got) {
        (Ok(expected), Ok(got)) => {
            let at = expected.iter().zip(got).position(|(expected, got)| expected != got)?;
            Some(format!("number {at} of the outputs is {}, not {}", got[at], expected[at]))
        }
        (Ok(_), Err(got)) => Some(format!("it gives {got:?}, but should return")),
        (Err(expected), Ok(_)) => Some(format!("it returns, but should give {expected:?}")),
        (Err(expected), Err(got)) => {
            // Of several threads that panic, any may be reported.
            let is_same_thread = (expected.block, expected.thread) == (got.block, got.thread);
            // Where rustc names `core`'s source, a GPU names the user's expression.
            let has_moved = expected.file == got.file && expected.line != got.line;
            (is_same_thread && (has_moved || expected.message != got.message))
                .then(|| format!("it gives {got:?}, not {expected:?}"))
        }
    }
}

/// Checks that a kernel gives the same results, or panics, on every backend.
pub fn compare(name: &str, subject: &Subject) {
    // An error is no verdict, since an earlier kernel may have lost the device.
    let counts = subject.examine().unwrap_or_else(|error| panic!("{error}"));
    let path = (subject.kernel)().cpu_path().map(|path| format!("{path:?}"));
    assert!(report(name, counts, &path.unwrap_or_default()), "{name} differs from `Checked`");
}

/// Checks that the real compilers accept a kernel.
pub fn compile(name: &str, subject: &Subject) {
    crate::harness::compile(&[], (subject.kernel)());
    report(name, Ok([0, 0]), "");
}

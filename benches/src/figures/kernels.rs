//! The kernels that are measured, and their hand-written counterparts.

use benches::Result;
use benches::peer::Gpu;
use cudarc::driver::{CudaFunction, CudaSlice, LaunchConfig, PushKernelArg};
use kernel_runtime::prelude::*;

pub use crate::suite::kernels::saxpy::plain::saxpy;

pub const SAXPY_CU: &str = include_str!("suite/kernels/saxpy.cu");

pub const A: f32 = 0.5;
const BLOCK: u32 = 256;

#[gpu_device]
pub fn escape_steps(column: usize, row: usize, side: usize) -> u32 {
    let re = 3.0 * column as f32 / side as f32 - 2.0;
    let im = 3.0 * row as f32 / side as f32 - 1.5;
    let (mut x, mut y, mut step) = (0.0, 0.0, 0);
    while step < 256 && x * x + y * y <= 4.0 {
        let next_x = x * x - y * y + re;
        y = 2.0 * x * y + im;
        x = next_x;
        step += 1;
    }
    step
}

#[gpu_kernel]
pub fn mandelbrot(side: usize, steps: &mut [u32]) {
    let (column, row) = (global_idx().x, global_idx().y);
    if column < side && row < side {
        steps[row * side + column] = escape_steps(column, row, side);
    }
}

/// Small whole numbers, so that any number of runs here adds up exactly.
pub fn saxpy_input(len: usize) -> Vec<f32> {
    (0..len).map(|i| (i % 61) as f32).collect()
}

pub fn check_saxpy(who: &str, y: &[f32], runs: usize) -> Result {
    let mut pairs = y.iter().zip(saxpy_input(y.len()));
    match pairs.position(|(&y, x)| y != runs as f32 * A * x) {
        Some(i) => Err(format!("{who} saxpy is wrong at {i} after {runs} runs: {}", y[i]).into()),
        None => Ok(()),
    }
}

/// Saxpy with its data on a device, however it is launched.
pub trait Saxpy {
    fn launch(&mut self) -> Result;
    fn synchronize(&self) -> Result;
    /// Checks the result of all launches so far.
    fn check(&self) -> Result;

    fn launch_many(&mut self, count: usize) -> Result {
        (0..count).try_for_each(|_| self.launch())
    }

    /// The seconds for each of a batch of launches, from the first call to the last result.
    fn time_batch(&mut self, count: usize) -> Result<f64> {
        let batch = || self.launch_many(count).and_then(|()| self.synchronize());
        Ok(crate::session::time(batch)? / count as f64)
    }
}

pub struct Ours {
    x: Buffer<f32>,
    y: Buffer<f32>,
    runs: usize,
}

impl Ours {
    pub fn new(device: &Device, len: usize) -> Result<Self> {
        Ok(Self { x: device.upload(&saxpy_input(len))?, y: device.zeros(len)?, runs: 0 })
    }
}

impl Saxpy for Ours {
    fn launch(&mut self) -> Result {
        self.runs += 1;
        Ok(launch!(saxpy, cover(self.y.len()), BLOCK, (A, &self.x, &mut self.y))?)
    }

    fn synchronize(&self) -> Result {
        Ok(self.y.device().synchronize()?)
    }

    fn check(&self) -> Result {
        check_saxpy("our", &self.y.to_vec()?, self.runs)
    }
}

pub struct HandWritten<'a> {
    gpu: &'a Gpu,
    function: CudaFunction,
    x: CudaSlice<f32>,
    y: CudaSlice<f32>,
    runs: usize,
}

impl<'a> HandWritten<'a> {
    pub fn new(gpu: &'a Gpu, len: usize) -> Result<Self> {
        let (x, y) = (gpu.stream.clone_htod(&saxpy_input(len))?, gpu.stream.alloc_zeros(len)?);
        Ok(Self { gpu, function: gpu.kernel(SAXPY_CU, "saxpy")?, x, y, runs: 0 })
    }
}

impl Saxpy for HandWritten<'_> {
    fn launch(&mut self) -> Result {
        self.runs += 1;
        let len = self.y.len() as u32;
        let (grid_dim, block_dim) = ((len.div_ceil(BLOCK), 1, 1), (BLOCK, 1, 1));
        let mut launch = self.gpu.stream.launch_builder(&self.function);
        launch.arg(&A).arg(&self.x).arg(&mut self.y).arg(&len);
        // SAFETY: these are the kernel's parameters, and it stays within `len`.
        unsafe { launch.launch(LaunchConfig { grid_dim, block_dim, shared_mem_bytes: 0 }) }?;
        Ok(())
    }

    fn synchronize(&self) -> Result {
        Ok(self.gpu.stream.synchronize()?)
    }

    fn check(&self) -> Result {
        let y = self.gpu.stream.clone_dtoh(&self.y)?;
        self.synchronize()?;
        check_saxpy("the hand-written", &y, self.runs)
    }
}

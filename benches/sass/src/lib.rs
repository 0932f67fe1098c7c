//! Interprets NVIDIA's machine code for sm_90, to count the instructions that a launch runs.
//!
//! A listing cannot say which of two loops is the fallback, or how often an unrolled one turns.
//! Running the code settles both, and its results show whether it was understood. It models no time,
//! and knows only the instructions that the benchmarks need: any other is an error that names it.

mod block;
mod collective;
mod float;
mod instruction;
mod integer;
mod kernel;
mod memory;
mod thread;
mod trace;
mod warp;

pub use kernel::Kernel;
pub use memory::Global;
pub use trace::Trace;

/// What went wrong, in words.
pub type Result<T = ()> = std::result::Result<T, String>;

/// The arguments of `cuLaunchKernel`.
pub struct Launch<'a> {
    /// Blocks along x, y and z.
    pub grid: [u32; 3],
    /// Threads along x, y and z.
    pub block: [u32; 3],
    /// The dynamic part of shared memory.
    pub shared_bytes: u32,
    /// Laid out as [`Kernel::parameters`] says.
    pub parameters: &'a [u8],
}

/// Runs every block of the launch, one after another.
pub fn run(kernel: &Kernel, launch: &Launch, global: &mut Global) -> Result<Trace> {
    let mut trace = Trace::new(kernel);
    let [columns, rows, layers] = launch.grid;
    for number in 0..columns * rows * layers {
        let index = [number % columns, number / columns % rows, number / columns / rows];
        block::run(kernel, launch, index, global, &mut trace)?;
    }
    Ok(trace)
}

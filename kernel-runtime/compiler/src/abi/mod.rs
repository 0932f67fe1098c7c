//! What the host and generated code must agree on: limits, layouts, and what a launch promises.

mod fault;
mod launch;
mod print;

pub use fault::*;
pub use launch::*;
pub use print::*;

/// The most threads that any GPU allows in a block.
pub const MOST_BLOCK_THREADS: u32 = 1024;
/// Every shared array starts at a multiple of this, which suits the widest loads.
pub const SHARED_ALIGN: usize = 16;
/// A GPU's parameter block starts at a multiple of this and no more, so a value that needs more
/// travels as `u64`s.
pub const MAX_PARAMETER_ALIGN: usize = 16;
/// CUDA's limit, which is higher than AMD's.
pub const MOST_LOCAL_BYTES: usize = 512 << 10;
/// What to do about locals that are too large.
pub const LOCALS_HELP: &str = "keep large arrays in a buffer, with a part for each thread";

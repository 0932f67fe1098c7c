//! Runs hand-written CUDA C++, for the benchmarks' peers and for the hardware probes.

pub mod compiler;
pub mod peer;

/// Whatever went wrong is printed, and ends the program.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

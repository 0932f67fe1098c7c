//! Devices, and the untyped work that runs on them.
//!
//! `contract` is all that the layers above may ask of a backend, and the only code that chooses between
//! `cpu` and `gpu`. `kernel`, `launch` and `memory` hold what every backend shares.

mod contract;
mod cpu;
mod gpu;
mod kernel;
mod launch;
mod memory;

pub(crate) use contract::Script;
pub use contract::{Backend, Device, Event, MemoryInfo, Stream};
pub use cpu::CpuArguments;
pub use kernel::*;
pub use launch::*;
pub(crate) use memory::*;

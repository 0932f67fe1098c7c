//! What is particular to the GPU backends: their C++, their drivers, and the faults of ROCm.

#[path = "../common/mod.rs"]
mod common;

mod allocator;
mod amd;
mod driver;
mod resilience;
mod source;

//! Threads that work together: in blocks, in warps, through atomics and on matrices.

#[path = "../common/mod.rs"]
mod common;

mod blocks;
mod matrices;
mod warps;

kernel_emulator::also_on_emulator!();

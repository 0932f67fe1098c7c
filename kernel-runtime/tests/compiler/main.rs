//! What the compiler proves about a kernel, and what it refuses.

#[path = "../common/mod.rs"]
mod common;

mod proofs;
mod refusals;

kernel_emulator::also_on_emulator!();

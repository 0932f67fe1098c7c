//! Streaming, dot products, fast math, a kernel's options, hints, and the escape hatches.

#[path = "../common/mod.rs"]
mod common;

#[macro_use]
#[path = "../common/oracle.rs"]
mod oracle;

mod hints;
mod instructions;
mod native;
mod options;

kernel_emulator::also_on_emulator!();

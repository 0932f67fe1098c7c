//! Printing from kernels, and what profilers and debuggers are told about them.

mod child;
#[path = "../common/mod.rs"]
mod common;
mod flooding;
mod formats;
mod line_tables;
mod ordering;

kernel_emulator::also_on_emulator!();

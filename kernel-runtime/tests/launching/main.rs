//! One launch: its signature, its arguments, its grid and its panics.

#[path = "../common/mod.rs"]
mod common;

mod arguments;
mod faults;
mod grids;
mod signatures;

kernel_emulator::also_on_emulator!();

//! Checks that are proved away, those that must stay, and the edges between the two.

#[path = "../common/mod.rs"]
mod common;
mod carried;
mod edges;
mod idioms;
mod machine_code;
mod ranges;
mod remaining;

kernel_emulator::also_on_emulator!();

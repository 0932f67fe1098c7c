//! Checks that are proved away, those that must stay, and the edges between the two.

mod audit_on_emulator;
mod carried;
#[path = "../common/mod.rs"]
mod common;
mod edges;
mod gathers;
mod idioms;
mod large_values;
mod machine_code;
mod ranges;
mod remaining;
mod scale;
mod wide_enums;

kernel_emulator::also_on_emulator!();

//! The threads of a block: shared memory, barriers, reductions and scans.

#[path = "../common/mod.rs"]
mod common;

mod barriers;
mod combining;
mod generic;
mod limits;
mod machine_code;
mod scheduling;
mod shared;

kernel_emulator::also_on_emulator!();

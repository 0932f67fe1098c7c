//! What a kernel can call: `core`'s numbers, containers and iterators, and this crate's additions.

#[path = "../common/mod.rs"]
mod common;
#[macro_use]
#[path = "../common/oracle.rs"]
mod oracle;
#[macro_use]
#[path = "../common/table.rs"]
mod table;

mod containers;
mod digest;
mod halves;
mod hints;
mod iterators;
mod numbers;

kernel_emulator::also_on_emulator!();

//! Every method of the numbers, `bool` and `char`, and the conversions, with rustc as the oracle.
// These tests call on purpose what lints advise against.
#![allow(clippy::all, deprecated)]

#[macro_use]
#[path = "../common/oracle.rs"]
mod oracle;

#[path = "../common/mod.rs"]
mod common;

#[macro_use]
#[path = "../common/table.rs"]
mod table;

mod accuracy;
mod characters;
mod conversions;
mod divisors;
mod floats;
mod integers;
mod operands;
mod resolution;

kernel_emulator::also_on_emulator!();

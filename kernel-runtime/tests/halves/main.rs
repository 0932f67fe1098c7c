//! `f16`, `bf16` and vectors, with the host's `half` crate as the oracle.
// These tests call on purpose what lints advise against.
#![allow(clippy::all)]

#[path = "../common/mod.rs"]
mod common;

#[macro_use]
#[path = "../common/table.rs"]
mod table;

mod methods;
mod uses;
mod vectors;

kernel_emulator::also_on_emulator!();

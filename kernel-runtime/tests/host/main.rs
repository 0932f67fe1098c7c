//! The host's side of many launches: their order, graphs and tuning, and what they print.

#[path = "../common/mod.rs"]
mod common;

mod autotuning;
mod debugging;
mod graphs;
mod streams;
mod threads;

kernel_emulator::also_on_emulator!();

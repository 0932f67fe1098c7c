//! The language of kernels, with rustc's build of each function as the oracle.
// These tests write on purpose what lints advise against.
#![allow(
    clippy::all,
    mixed_script_confusables,
    unused_labels,
    redundant_semicolons,
    unreachable_patterns
)]

#[macro_use]
#[path = "../common/oracle.rs"]
mod oracle;

#[path = "../common/mod.rs"]
mod common;

mod addresses;
mod captures;
mod cells;
mod closures;
mod conditional;
mod constants;
mod control_flow;
mod evaluation_order;
mod fragments;
mod generics;
mod idioms;
mod inference;
mod layouts;
mod lifetimes;
mod lookups;
mod names;
mod operator_methods;
mod operators;
mod other_crates;
mod outputs;
mod panics;
mod patterns;
mod promotion;
mod references;
mod regressions;

kernel_emulator::also_on_emulator!();

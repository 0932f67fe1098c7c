//! The CPU backend's split copy of a kernel, against `Checked`, which runs the body as written.

#[path = "../common/mod.rs"]
mod common;

mod collectives;
mod control;
mod fallbacks;
mod harness;
mod names;
mod neighbours;
mod ownership;
mod panics;
mod variables;

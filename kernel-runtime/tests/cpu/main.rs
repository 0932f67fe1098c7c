//! The two backends that run on the host: `Cpu`, with its split copy of a kernel, and `Checked`.

#[path = "../common/mod.rs"]
mod common;

mod backend;
mod checked;
mod splitting;

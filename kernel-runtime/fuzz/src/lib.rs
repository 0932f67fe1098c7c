//! What a batch of generated functions links to. The generator is this package's program, which
//! `scripts/fuzz` runs.

pub mod harness;
pub mod launches;
pub mod sample;
pub mod support;

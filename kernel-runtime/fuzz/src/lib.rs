//! What a batch of generated functions or kernels links to. The generator is this package's
//! program, which `scripts/fuzz` runs.
//!
//! Layers, lowest first: `sample`, `support`, `impostors`, `harness`, `backends`, `launches`.

pub mod backends;
pub mod harness;
pub mod impostors;
pub mod launches;
pub mod sample;
pub mod support;

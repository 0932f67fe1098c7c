//! `f16` and `bf16`. The CPU runs the `half` crate, and GPUs run these twins of it.

mod format;
mod functions;
mod methods;
mod operators;

pub use functions::HalfFunctions;
pub use methods::HalfTwins;

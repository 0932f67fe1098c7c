//! The macros for host code, which translate nothing.

mod launch;
mod lend;
mod pod;
mod tune;

pub use launch::{kernel, launch};
pub use lend::lend;
pub use pod::derive_pod;
pub use tune::tune;

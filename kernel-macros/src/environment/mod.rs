//! What the macros learn about the user's crate from its manifest and from rustc's arguments.

mod manifest;
mod overflow;
mod renamed;

pub use overflow::overflow_checks;
pub use renamed::{for_this_crate, is_runtime};

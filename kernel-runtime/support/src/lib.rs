//! Small tools that know nothing of GPUs, for the other crates of `kernel-runtime`.
//!
//! Layers, lowest first: `sync`, `sort`, `setting`, `digest`, `record`, `identity`, `cache`.

#![allow(missing_docs, reason = "no user depends on this crate")]

pub mod cache;
pub mod digest;
pub mod identity;
pub mod record;
pub mod setting;
mod sort;
mod sync;

pub use sort::sort_by_key;
pub use sync::lock;

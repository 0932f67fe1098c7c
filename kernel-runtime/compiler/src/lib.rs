//! Templates and types in, C++ out. It knows no driver, buffer or backend.
//!
//! Layers, lowest first: `location`, `refusal`, `listing`, `deep_stack`, `abi`, `intrinsic`,
//! `template`, `description`, `types`, `reach`, `ir`, `lower`, `prove`, `opt`, `analysis`, `cpu`,
//! `cpp`, `program`.
//!
//! From a kernel's `description`, `reach` gathers its functions and types. `template` parses each
//! function, and `lower` turns it into a routine of the `ir`. `opt` and `prove` improve those, and
//! `cpp` writes them out. `program` runs those steps for a GPU, and `cpu` runs the first few to learn
//! what the CPU backend must know.

#![allow(missing_docs, reason = "no user depends on this crate")]

pub mod abi;
mod analysis;
mod cpp;
pub mod cpu;
mod deep_stack;
pub mod description;
pub mod intrinsic;
mod ir;
mod listing;
mod location;
mod lower;
mod opt;
mod program;
mod prove;
mod reach;
mod refusal;
mod template;
mod types;

pub use analysis::atomics::AtomicKinds;
pub use cpp::directives;
pub use cpp::prelude::Dialect;
pub use location::Location;
pub use program::{Check, Program};
pub use prove::{Fit, Preconditions};
pub use reach::{NativeOnly, Needs, ParameterField};
pub use refusal::Refusal;

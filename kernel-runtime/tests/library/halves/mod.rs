//! `f16`, `bf16` and vectors, with the host's `half` crate as the oracle.
// These tests call on purpose what lints advise against.
#![allow(clippy::all)]

mod methods;
mod uses;
mod vectors;

//! Iterators in kernels, with rustc's build of each function as the oracle.
// These tests write on purpose what lints advise against.
#![allow(clippy::all, for_loops_over_fallibles, unused_must_use)]

#[macro_use]
mod trace;

mod adaptors;
mod consumers;
mod launch_iterators;
mod overrides;
mod own_iterators;
mod ranges;
mod slices;
mod sources;

//! `Backend::Checked` catches planted bugs, and accepts their correct counterparts.

#[macro_use]
mod harness;

mod accepted;
mod collectives;
mod global;
mod handovers;
mod reports;
mod shared;

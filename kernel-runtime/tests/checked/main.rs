//! `Backend::Checked` catches planted bugs, and accepts their correct counterparts.

#[macro_use]
mod harness;

mod accepted;
#[path = "../common/mod.rs"]
mod common;
mod global;
mod handovers;
mod meetings;
mod reports;
mod shared;

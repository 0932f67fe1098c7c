//! `Backend::Checked` catches planted bugs, and accepts their correct counterparts.

#[macro_use]
mod harness;

mod accepted;
mod global;
mod handovers;
mod meetings;
mod reports;
mod shared;

//! Every method of the numbers, `bool` and `char`, and the conversions, with rustc as the oracle.
// These tests call on purpose what lints advise against.
#![allow(clippy::all, deprecated)]

mod accuracy;
mod characters;
mod conversions;
mod divisors;
mod floats;
mod integers;
mod operands;
mod resolution;

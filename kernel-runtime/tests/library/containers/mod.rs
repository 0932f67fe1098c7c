//! `Option`, `Result`, slices, arrays, comparisons, pointers and derives, against rustc.
// These tests call each method by name, where lints would advise another.
#![allow(clippy::all)]

mod arrays;
mod comparison_calls;
mod comparisons;
mod derives;
mod indexing;
mod memory;
mod slices;
mod sorting;
mod variants;

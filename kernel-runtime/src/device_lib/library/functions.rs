//! The twins of `core`'s free functions, which the macros find by name.

pub use super::array::{array_repeat, from_fn, from_mut, from_ref};
pub use super::compare::ordering::{max, max_by, max_by_key, min, min_by, min_by_key};
pub use super::iterator::functions::{
    chain, empty, iter_from_fn, once, once_with, repeat, repeat_n, repeat_with, successors, zip,
};
pub use super::memory::hint::*;
pub use super::memory::mem::*;
pub use super::memory::ptr::*;
pub use super::number::{from_digit, from_u32};
pub use super::slice::functions::*;

//! Raw pointers, and the functions of `core::{ptr, mem, hint}`.

pub mod hint;
pub mod mem;
pub mod pointer;
pub mod ptr;

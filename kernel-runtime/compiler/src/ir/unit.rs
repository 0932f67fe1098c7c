//! A kernel's routines, and all that they refer to by number or by name.

use super::{Routine, Site, Term};
use crate::description::Native;
use crate::template::Location;
use crate::types::Type;
use std::any::TypeId;

/// A lowered kernel.
#[derive(Default)]
pub struct Unit {
    /// The name of the entry point.
    pub entry: String,
    /// For each of its parameters, the buffer that it points to, if any.
    pub buffers: Vec<Option<BufferParameter>>,
    /// Each comes after those that it calls, so the kernel is the last.
    pub routines: Vec<Routine>,
    pub externs: Vec<Extern>,
    /// The name and the initialiser of each constant in global memory.
    pub statics: Vec<(String, Term)>,
    pub sites: Vec<Site>,
    pub texts: Vec<String>,
    /// Whether any code looks at the bytes of a string.
    pub reads_texts: bool,
    /// The most words that a panic sends.
    pub payload_words: usize,
    /// Whether it has a `println!` or one of its kin.
    pub prints: bool,
}

pub struct BufferParameter {
    /// The host has laid these out, so the target must agree with rustc about them.
    pub element: TypeId,
    /// Whether nothing writes it while the kernel runs.
    pub is_read_only: bool,
}

/// A function that has no routine, because the emitter writes it. An `Op::Symbol` names it.
pub struct Extern {
    pub symbol: String,
    pub location: Location,
    pub params: Vec<Type>,
    pub result: Type,
    /// The user's forms of it. With none, it writes its parameter's [words](crate::types::wire).
    pub native: Option<Native>,
}

//! The C-like text with holes that the macros embed, and its parser.
//!
//! A template is a small subset of C++ with statement expressions, in which every operator still
//! has Rust's meaning. `$3` is the function's fourth hole, `$name(…)` is an operation that only
//! makes sense once types are known, and `/*7:5*/` gives the expression before it a Rust position.

mod lexer;
mod parser;
mod syntax;

pub(crate) use syntax::*;

use kernel_support::lock;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::sync::Mutex;

/// A template's syntax, unless it is malformed. Kernels share most of theirs, so each is kept.
pub(crate) fn parse(text: &'static str) -> Option<&'static Template> {
    type Parsed = FxHashMap<(usize, usize), Option<&'static Template>>;
    static PARSED: Mutex<Parsed> = Mutex::new(Parsed::with_hasher(FxBuildHasher));
    let key = (text.as_ptr().addr(), text.len());
    *lock(&PARSED).entry(key).or_insert_with(|| Some(Box::leak(Box::new(parser::parse(text)?))))
}

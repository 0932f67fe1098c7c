//! The C++ text with holes that the macros embed, and its parser.
//!
//! A template is a small subset of C++ with statement expressions, in which every operator still
//! has Rust's meaning. `$3` is the function's fourth hole, `$name(…)` is an operation that only
//! makes sense once types are known, and `/*7:5*/` gives the expression before it a Rust position.

mod lexer;
mod parser;
mod syntax;

pub(crate) use parser::parse;
pub(crate) use syntax::*;

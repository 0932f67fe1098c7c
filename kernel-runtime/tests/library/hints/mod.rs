//! Hints to the compiler: streaming, dot products, fast math, options, and the escape hatches.

mod attributes;
mod instructions;
mod native;
mod options;

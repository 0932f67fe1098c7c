//! What the compiler is given: templates, and the holes in them that rustc has filled.

mod facts;
mod function;
mod guess;
mod native;
mod options;
mod privacy;
mod reflect;
mod shape;

pub use facts::*;
pub use function::*;
pub use guess::*;
pub use native::*;
pub use options::Options;
pub use privacy::*;
pub use reflect::*;
pub use shape::*;

/// One instance of a kernel.
#[derive(Clone, Copy)]
pub struct Input {
    pub kernel: fn() -> Function,
    pub options: Options,
    /// Describes the types that a template can use with no hole: the scalars, `&str` and `()`.
    pub primitives: fn(&mut Facts),
    /// The crate that stands in for `core`, whose types have no unmarked methods.
    pub library: Module,
}

//! How expansions describe functions, types and constants to the compiler.
//!
//! Each marked function has a *twin* with the same signature, whose return type carries a closure
//! that yields the function's template and holes. Twins are never called: dead code calls them, so
//! that rustc picks the twin just as it picks the function.

mod batch;
mod builtin;
mod closure;
mod constant;
mod edition;
mod guess;
pub mod hiding;
pub mod hole;
mod hygiene;
pub mod lookup;
pub mod probe;
mod questions;
mod scalar;
mod shaped;
mod slot;
mod twin;

pub(crate) use builtin::for_tuples;
pub use closure::*;
pub use constant::*;
pub use edition::*;
pub use guess::*;
pub use kernel_compiler::description::*;
pub use kernel_compiler::intrinsic::{Effects, Intrinsic};
pub use questions::*;
pub(crate) use scalar::primitives;
pub use shaped::*;
pub use slot::Slot;
pub use twin::*;

/// The one value of a closure type that captures nothing but zero-sized slots.
pub(crate) fn conjure<F: Copy>() -> F {
    const { assert!(size_of::<F>() == 0) };
    // SAFETY: `F` is zero-sized, and only closures that the macros wrote reach here. Such a
    // closure is inhabited and has no invariant.
    unsafe { std::mem::zeroed() }
}

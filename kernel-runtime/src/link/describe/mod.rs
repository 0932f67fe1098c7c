//! How expansions describe functions, types and constants to the linker.
//!
//! Each marked function has a *twin* with the same signature, whose return type carries a closure
//! that yields the function's template and holes. Twins are never called: dead code calls them, so
//! that rustc picks the twin just as it picks the function.

mod batch;
mod builtin;
mod closure;
mod constant;
mod edition;
mod facts;
mod function;
mod guess;
pub mod hiding;
mod hygiene;
pub mod lookup;
mod native;
mod privacy;
pub mod probe;
mod reflect;
mod shape;
mod slot;
mod twin;

pub use super::ir::{Effects, Intrinsic};
pub(crate) use builtin::{for_tuples, plain_record};
pub use closure::*;
pub use constant::*;
pub use edition::*;
pub use facts::*;
pub use function::*;
pub use guess::*;
pub use native::*;
pub use privacy::*;
pub use reflect::*;
pub use shape::*;
pub use slot::Slot;
pub use twin::*;

/// The one value of a closure type that captures nothing but zero-sized slots.
fn conjure<F: Copy>() -> F {
    const { assert!(size_of::<F>() == 0) };
    // SAFETY: `F` is zero-sized, and only closures that the macros wrote reach here. Such a
    // closure is inhabited and has no invariant.
    unsafe { std::mem::zeroed() }
}

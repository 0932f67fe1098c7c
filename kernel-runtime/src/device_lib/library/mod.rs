//! `core` for GPUs, written in Rust and compiled on demand. The CPU runs the real `core`.
//!
//! `#[gpu_library]` is `#[gpu_device]` for code that stands in for another crate's. Such code
//! reports panics at the user's call, checks for overflow if the user's code does, and is inlined.
//! So `#[track_caller]` and `#[inline]` matter only with `(real)`, where they are for the CPU.
//!
//! | on | it emits |
//! | --- | --- |
//! | `fn` | only the twin. `#[stands_for(core::mem::swap::<T>)]` names the real function |
//! | `impl Add for T`, `trait AddTwin` | only the twin trait's impl, or the twin trait |
//! | `impl<T> [T]`, with `(SliceTwins)` | a trait of that name with the twins of inherent methods |
//! | `struct`, `enum` | the type and its shape. `(foreign)` restates one of `core`'s, and `(endless)` marks an iterator that may never end |
//! | anything, with `(real)` | the item and its twins, as `#[gpu_device]` does |
//!
//! A function with `#[intrinsic(FetchAdd)]` is that operation of the compiler's `Intrinsic` on a GPU,
//! whatever its body. If it builds an array or a struct, `#[builds(Type)]` says so, or
//! `#[describes(Type)]` if it builds the parts too.
//!
//! `#[cooperates]` marks a function that may wait for other threads, so that the CPU runs a kernel
//! that reaches it as coroutines. `#[needs(Need::…)]` states anything else that it asks of a device.
//!
//! Since only twins are compiled, a body may call any method that has one, whatever its bounds.

mod array;
mod attempt;
mod borrow;
mod clone;
mod compare;
mod convert;
mod default;
pub mod functions;
pub mod in_scope;
mod index;
mod iterator;
mod memory;
mod missing;
mod model;
mod number;
pub mod operators;
mod range;
mod slice;
mod text;
mod variants;

pub use attempt::attempt;
pub(crate) use number::classes::Integer;
pub use number::rivals;

/// Every twin trait, by name.
pub mod traits {
    pub use super::attempt::*;
    pub use super::borrow::*;
    pub use super::clone::*;
    pub use super::compare::{OrdTwin, PartialEqTwin, PartialOrdTwin};
    pub use super::convert::{FromTwin, IntoTwin, TryFromTwin, TryIntoTwin, calls::*};
    pub use super::default::*;
    pub use super::index::*;
    pub use super::iterator::traits::*;
    pub use super::number::methods::*;
    pub use super::operators::traits::*;
    pub use super::range::*;
    pub use super::slice::{RangeBoundsTwin, SliceIndexTwin};
    pub use crate::device_lib::half::HalfTwins;
}

/// The traits that every probe has in scope: those of `core`'s prelude, and the inherent methods.
pub mod twins {
    pub use super::array::ArrayTwins as _;
    pub use super::borrow::{AsMutTwin as _, AsRefTwin as _};
    pub use super::clone::CloneTwin as _;
    pub use super::compare::ordering::OrderingTwins as _;
    pub use super::compare::{OrdTwin as _, PartialEqTwin as _, PartialOrdTwin as _};
    pub use super::convert::twins::*;
    pub use super::default::DefaultTwin as _;
    pub use super::index::{Indexed as _, MarkedIndexMut as _, UnmarkedIndexMut as _};
    pub use super::iterator::twins::*;
    pub use super::memory::pointer::twins::*;
    pub use super::missing::{
        MissingBoundTwins as _, MissingControlFlowTwins as _, MissingWrappingTwins as _,
    };
    pub use super::number::twins::*;
    pub use super::operators::{OverloadedAssignment as _, PrimitiveAssignment as _};
    pub use super::range::{
        RangeFromTwins as _, RangeInclusiveTwins as _, RangeToInclusiveTwins as _,
        RangeToTwins as _, RangeTwins as _,
    };
    pub use super::slice::twins::*;
    pub use super::text::{MissingTextTwins as _, TextTwins as _};
    pub use super::variants::twins::*;
    pub use crate::describe::{
        ConstructorConstant as _, KnownConstant as _, NotAModule as _, OnOtherType as _,
        OnOwnType as _, OpaqueResult as _, ShapedConstant as _,
    };
    pub use crate::device_lib::half::HalfTwins as _;
}

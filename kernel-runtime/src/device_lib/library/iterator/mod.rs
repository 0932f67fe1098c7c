//! `core::iter`, and the iterators of ranges, slices, arrays and options.
//!
//! Loops here are `for` loops where they can be: the compiler must keep a `while` from being
//! optimised away, in case it never ends.

mod accumulate;
mod adaptors;
mod collect;
mod compare;
mod fallible;
mod forward;
mod into;
mod promise;
mod reference;
mod refinements;
mod sources;

pub use sources::functions;

/// The twin traits.
pub mod traits {
    pub use super::accumulate::{ProductTwin, SumTwin};
    pub use super::adaptors::PeekableTwins;
    pub use super::forward::IteratorTwin;
    pub use super::into::IntoIteratorTwin;
    pub use super::refinements::{DoubleEndedIteratorTwin, ExactSizeIteratorTwin};
    pub use super::sources::traits::*;
}

/// Those that every probe has in scope, which is all but the two that are outside `core`'s prelude.
pub mod twins {
    pub use super::adaptors::PeekableTwins as _;
    pub use super::collect::CollectTwins as _;
    pub use super::forward::IteratorTwin as _;
    pub use super::into::IntoIteratorTwin as _;
    pub use super::refinements::{DoubleEndedIteratorTwin as _, ExactSizeIteratorTwin as _};
    pub use super::sources::traits::*;
}

/// What `size_hint` returns.
type SizeHint = (usize, Option<usize>);

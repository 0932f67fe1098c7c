//! The iterators that wrap another one.
//!
//! `next` and `nth` step the inner iterator at one place where they can. All of it is inlined, so
//! a second place would double the code for each adaptor in a stack.

mod chain;
mod cycle;
mod enumerate;
mod filter;
mod flatten;
mod fuse;
mod map;
mod peekable;
mod rev;
mod skip;
mod step_by;
mod take;
mod until;
mod zip;

pub use chain::Chained;
pub use cycle::Cycling;
pub use flatten::Flattened;
pub use fuse::Fused;
pub use peekable::PeekableTwins;
pub use skip::skipping;
pub use step_by::stepping;
pub use until::While;
pub use zip::zipping;

use super::SizeHint;
use kernel_macros::gpu_library;

/// The model of most adaptors.
#[gpu_library]
pub struct With<I, S> {
    pub(super) inner: I,
    /// A closure, a count, or nothing.
    pub(super) state: S,
}

/// The size hint of two iterators, one after the other.
#[gpu_library]
fn added(first: SizeHint, second: SizeHint) -> SizeHint {
    let upper = match (first.1, second.1) {
        (Some(first), Some(second)) => first.checked_add(second),
        _ => None,
    };
    (first.0.saturating_add(second.0), upper)
}

/// Implements `ExactSizeIterator` for an adaptor that has an item for each of its inner one's.
macro_rules! same_length {
    ([$($generics:tt)*] $type:ty) => {
        #[gpu_library]
        impl<$($generics)*> ExactSizeIterator for $type
        where
            I: ExactSizeIterator,
        {
            fn len(&self) -> usize {
                model(self).inner.len()
            }
        }
    };
}
use same_length;

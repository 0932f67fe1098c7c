//! The iterators that wrap another one.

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

/// The size hint of an iterator that may be gone.
#[gpu_library]
fn hint_of<I: Iterator>(slot: &Option<I>) -> SizeHint {
    if let Some(iterator) = slot { iterator.size_hint() } else { (0, Some(0)) }
}

/// Takes an item from an iterator that may be gone, and lets it go once it has none.
#[gpu_library]
fn take_or_clear<I, T, F: FnOnce(&mut I) -> Option<T>>(slot: &mut Option<I>, step: F) -> Option<T> {
    let Some(iterator) = slot else { return None };
    let item = step(iterator);
    if let None = item {
        *slot = None;
    }
    item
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

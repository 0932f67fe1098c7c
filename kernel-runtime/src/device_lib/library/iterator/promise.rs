//! What `core`'s own iterators guarantee, and users' cannot.
//!
//! `core` takes short cuts on these guarantees, and a closure can tell by how often it is called.
//! The twins take the same ones.

use kernel_macros::gpu_library;

/// The size hint is right: exact, or else without an upper bound.
pub const TRUSTED: u8 = 1;
/// `zip` counts the items, and so never takes one that has no partner.
pub const COUNTED: u8 = 2;
/// The length is exact and yielding an item has no effects, so items may be skipped early.
pub const PURE: u8 = 4;
/// What ranges and slices promise.
pub const ALL: u8 = TRUSTED | COUNTED | PURE;

/// The next item of an iterator that has promised to have one. The optimiser drops the test.
#[gpu_library]
pub fn promised_item<I: Iterator>(iterator: &mut I) -> I::Item {
    // SAFETY: callers stay within a length that the iterator has promised.
    unsafe { iterator.next_unless_spent().unwrap_unchecked() }
}

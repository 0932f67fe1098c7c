//! Slices. The methods that return iterators are with the iterators.

mod ascii;
mod bounds;
mod chunks;
mod disjoint;
pub mod functions;
mod index;
mod modify;
mod parts;
mod search;
mod sort;
mod split_off;
pub mod unchecked;

pub use bounds::RangeBoundsTwin;
pub use index::SliceIndexTwin;

use super::missing::missing_twins;

missing_twins!(MissingSliceTwins for [T] [T] {
    (&self): align_to_on_gpu concat_on_gpu escape_ascii_on_gpu to_ascii_lowercase_on_gpu
        to_ascii_uppercase_on_gpu to_vec_on_gpu utf8_chunks_on_gpu;
    (&self, _: impl Sized): connect_on_gpu element_offset_on_gpu join_on_gpu repeat_on_gpu;
    (&mut self): align_to_mut_on_gpu;
    (&mut self, _: impl Sized): sort_by_cached_key_on_gpu;
});

/// The traits that hold their inherent methods.
pub mod twins {
    pub use super::MissingSliceTwins as _;
    pub use super::ascii::AsciiSliceTwins as _;
    pub use super::chunks::{NestedSliceTwins as _, SliceChunkTwins as _};
    pub use super::disjoint::DisjointTwins as _;
    pub use super::modify::SliceModifyTwins as _;
    pub use super::parts::SliceTwins as _;
    pub use super::search::SliceSearchTwins as _;
    pub use super::sort::SliceSortTwins as _;
    pub use super::split_off::{SplitOffMutTwins as _, SplitOffTwins as _};
}

//! Slices. The methods that return iterators are with the iterators.

mod bounds;
mod chunks;
pub mod functions;
mod index;
mod modify;
mod parts;
mod search;
mod sort;
pub mod unchecked;

pub use bounds::RangeBoundsTwin;
pub use index::SliceIndexTwin;

use super::missing::missing_twins;

missing_twins!(MissingSliceTwins for [T] [T] {
    &Self: align_to_on_gpu concat_on_gpu connect_on_gpu element_offset_on_gpu escape_ascii_on_gpu
        join_on_gpu repeat_on_gpu to_ascii_lowercase_on_gpu to_ascii_uppercase_on_gpu
        utf8_chunks_on_gpu;
    &mut Self: align_to_mut_on_gpu get_disjoint_mut_on_gpu get_disjoint_unchecked_mut_on_gpu
        sort_by_cached_key_on_gpu;
    &mut &Self: split_off_on_gpu split_off_first_on_gpu split_off_last_on_gpu;
    &mut &mut Self: split_off_mut_on_gpu split_off_first_mut_on_gpu split_off_last_mut_on_gpu;
});

/// The traits that hold their inherent methods.
pub mod twins {
    pub use super::MissingSliceTwins as _;
    pub use super::chunks::{NestedSliceTwins as _, SliceChunkTwins as _};
    pub use super::modify::SliceModifyTwins as _;
    pub use super::parts::SliceTwins as _;
    pub use super::search::SliceSearchTwins as _;
    pub use super::sort::SliceSortTwins as _;
}

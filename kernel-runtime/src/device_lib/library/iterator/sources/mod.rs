//! The iterators that wrap no other.

mod chunks;
mod endless;
pub mod functions;
mod numbered;
mod option;
mod range;
mod range_inclusive;
mod slice;
mod split;
mod step;

/// The twins of inherent methods.
pub mod traits {
    pub use super::chunks::{
        ChunksExactMutTwins, ChunksExactTwins, RChunksExactMutTwins, RChunksExactTwins,
        SlicePieceTwins,
    };
    pub use super::option::{OptionIteratorTwins, ResultIteratorTwins};
    pub use super::slice::{
        ArrayIntoIterTwins, SliceIterMutTwins, SliceIterTwins, SliceIteratorTwins,
    };
    pub use super::split::SliceSplitTwins;
}

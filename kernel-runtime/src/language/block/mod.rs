//! What the threads of a block do together.
//!
//! Each function here is a meeting of all the block's threads that have not returned or panicked.
//! If they do not all come to the same one, results are unspecified, and a GPU may hang.

mod barrier;
pub(crate) mod shared;

pub use barrier::{sync_threads, sync_threads_all, sync_threads_any, sync_threads_count};
pub use shared::SharedElement;

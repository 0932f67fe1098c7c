//! Reductions and scans over the threads of a block.
//!
//! ```
//! use kernel_runtime::prelude::*;
//!
//! /// Each block moves its even numbers to the front of its part of `kept`.
//! #[gpu_kernel]
//! fn keep_even(values: &[u32], kept: &mut [u32]) {
//!     let value = values[global_idx().x];
//!     let place = block::exclusive_sum(usize::from(value % 2 == 0));
//!     if value % 2 == 0 {
//!         kept[block_idx().x * block_dim().x + place] = value;
//!     }
//! }
//!
//! let device = Device::best()?;
//! let (values, mut kept) = (device.upload(&[1_u32, 4, 7, 6])?, device.zeros(4)?);
//! launch!(keep_even, 1, 4, (&values, &mut kept))?;
//! assert_eq!(kept.to_vec()?, [4, 6, 0, 0]);
//! # Ok::<(), kernel_runtime::Error>(())
//! ```
//!
//! Threads are in the order x, then y, then z. Those that have returned or panicked are left out.
//!
//! **Every other thread of the block must come to the same call,** as for [`sync_threads`], which
//! each of these includes. Where only some do, results are unspecified, and a GPU may hang.
//!
//! Every function here panics outside a launch.

pub(crate) mod barrier;
mod on_cpu;
mod on_gpu;
pub(crate) mod shared;
mod slots;

// The functions come from one, and their twins of the same names from the other.
pub use on_cpu::{
    exclusive_scan, exclusive_sum, inclusive_scan, inclusive_sum, max, min, reduce, sum,
};
pub use on_gpu::{
    exclusive_scan, exclusive_sum, inclusive_scan, inclusive_sum, max, min, reduce, sum,
};

#[cfg(doc)]
use barrier::sync_threads;

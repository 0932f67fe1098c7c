//! Barriers, with and without a vote.

use super::on_cpu::voting;
use crate::describe::Need;
use crate::executor;
use kernel_macros::gpu_library;

/// Waits until every thread of the block has come here, returned or panicked.
///
/// What any of them wrote before it, to shared memory or to a buffer, all of them see after it.
/// [`shared!`](crate::shared) has an example.
///
/// # Panics
/// Outside a launch.
#[gpu_library(real)]
#[inline(always)]
#[track_caller]
#[cooperates]
#[intrinsic(SyncThreads)]
pub fn sync_threads() {
    executor::barrier();
}

/// Like [`sync_threads`], and counts the threads that came with `true`.
///
/// ```
/// use kernel_runtime::prelude::*;
///
/// #[gpu_kernel]
/// fn count_negative(values: &[f32], counts: &mut [usize]) {
///     let count = sync_threads_count(values[global_idx().x] < 0.0);
///     if thread_idx().x == 0 {
///         counts[block_idx().x] = count;
///     }
/// }
///
/// let device = Device::best()?;
/// let values = device.upload(&[1.0_f32, -2.0, -3.0, -4.0])?;
/// let mut counts = device.zeros::<usize>(2)?;
/// launch!(count_negative, 2, 2, (&values, &mut counts))?;
/// assert_eq!(counts.to_vec()?, [1, 2]);
/// # Ok::<(), kernel_runtime::Error>(())
/// ```
#[gpu_library(real)]
#[track_caller]
#[cooperates]
#[needs(TALLY)]
#[intrinsic(SyncCount)]
pub fn sync_threads_count(vote: bool) -> usize {
    voting(vote, |ayes, _| ayes)
}

/// Like [`sync_threads`], and says whether any thread came with `true`.
#[track_caller]
pub fn sync_threads_any(vote: bool) -> bool {
    voting(vote, |ayes, _| ayes != 0)
}

#[gpu_library]
#[stands_for(sync_threads_any)]
pub fn sync_threads_any(vote: bool) -> bool {
    sync_threads_count(vote) != 0
}

/// Like [`sync_threads`], and says whether every thread that came did so with `true`.
#[track_caller]
pub fn sync_threads_all(vote: bool) -> bool {
    voting(vote, |ayes, came| ayes == came)
}

#[gpu_library]
#[stands_for(sync_threads_all)]
pub fn sync_threads_all(vote: bool) -> bool {
    sync_threads_count(!vote) == 0
}

/// The word in which a block adds up votes, where the hardware's barrier cannot.
pub(super) const TALLY: Need = {
    struct Tally;
    Need::Shared { site: std::any::TypeId::of::<Tally>(), len: 1, bytes: 4 }
};

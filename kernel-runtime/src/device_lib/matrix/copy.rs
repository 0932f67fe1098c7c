//! Copies to shared memory that run while the thread goes on.

use super::checks::{Layout, Rows, VECTOR};
use crate::{DeviceCell, Element};
use kernel_macros::gpu_library;

/// Starts to copy the 16 bytes at `from[from_index]` to `to[to_index]`: eight halves, or four `f32`.
///
/// Those cells have unspecified values until [`commit_copies`] and [`wait_for_copies`] have been
/// called, and other threads also need a barrier after that. Only a copy from a buffer to shared
/// memory, on a device with `cp.async`, is in fact delayed.
///
/// ```
/// use kernel_runtime::matrix::{commit_copies, copy_async, wait_for_copies};
/// use kernel_runtime::prelude::*;
///
/// #[gpu_kernel]
/// fn reverse(from: &[u32], to: &mut [u32]) {
///     let (staged, me) = (shared!([u32; 8]), thread_idx().x);
///     copy_async(staged, 4 * me, from, 4 * me);
///     commit_copies();
///     wait_for_copies::<0>();
///     sync_threads();
///     for i in grid_stride(8) {
///         to[i] = staged[7 - i];
///     }
/// }
///
/// let device = Device::best()?;
/// let (from, mut to) = (device.upload(&[1_u32, 2, 3, 4, 5, 6, 7, 8])?, device.zeros(8)?);
/// launch!(reverse, 1, 2, (&from, &mut to))?;
/// assert_eq!(to.to_vec()?, [8, 7, 6, 5, 4, 3, 2, 1]);
/// # Ok::<(), kernel_runtime::Error>(())
/// ```
///
/// # Panics
/// If either run of elements is out of bounds, or does not start at a multiple of 16 bytes.
#[gpu_library(real)]
#[inline]
#[track_caller]
pub fn copy_async<T: Element>(
    to: &[DeviceCell<T>],
    to_index: usize,
    from: &[T],
    from_index: usize,
) {
    copy_rows_async(1, (to, to_index, 0), (from, from_index, 0));
}

/// As [`copy_async`], for 16 bytes of each of `count` rows, with one check for all of them.
///
/// Each side is `(slice, start, stride)`, so its row `n` starts at `slice[start + n * stride]`.
///
/// # Panics
/// If any row is out of bounds, or does not start at a multiple of 16 bytes.
#[gpu_library(real)]
#[inline]
#[track_caller]
pub fn copy_rows_async<T: Element>(
    count: usize,
    to: (&[DeviceCell<T>], usize, usize),
    from: (&[T], usize, usize),
) {
    let len = const { elements_in_vector(size_of::<T>()) };
    let (to, to_rows) = (to.0, Rows { start: to.1, stride: to.2, count, len });
    let (from, from_rows) = (from.0, Rows { start: from.1, stride: from.2, count, len });
    to_rows.check(to);
    from_rows.check(from);
    #[unroll]
    for row in 0..count {
        // SAFETY: both rows were just checked.
        unsafe { copy_vector(to, to_rows.index(row, 0), from, from_rows.index(row, 0)) };
    }
}

/// Closes a group of the copies that this thread has started since its last group.
#[gpu_library(real)]
#[inline]
#[intrinsic(CommitCopies)]
pub fn commit_copies() {}

/// Waits for all of this thread's groups of copies but the latest `PENDING`.
#[gpu_library(real)]
#[inline]
pub fn wait_for_copies<const PENDING: usize>() {
    wait_for_all_but([0_u8; PENDING]);
}

/// The instruction takes a constant, which travels as the array's length.
#[gpu_library(real)]
#[inline]
#[intrinsic(WaitForCopies)]
fn wait_for_all_but<const PENDING: usize>(_groups: [u8; PENDING]) {}

const fn elements_in_vector(size: usize) -> usize {
    assert!(VECTOR.is_multiple_of(size), "`copy_async` takes elements of 1, 2, 4, 8 or 16 bytes");
    VECTOR / size
}

/// # Safety
/// 16 aligned bytes lie at each index.
#[gpu_library(real)]
#[inline]
#[track_caller]
#[intrinsic(CopyAsync)]
unsafe fn copy_vector<T: Element>(
    to: &[DeviceCell<T>],
    to_index: usize,
    from: &[T],
    from_index: usize,
) {
    for offset in 0..VECTOR / size_of::<T>() {
        to[to_index + offset].set(from[from_index + offset]);
    }
}

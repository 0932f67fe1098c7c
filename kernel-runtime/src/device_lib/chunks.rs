//! An output that is cut into pieces, each of which belongs to one thread.

use super::{block_dim, block_idx, grid_dim, thread_idx};
use crate::DeviceCell;
use crate::describe::{DeviceType, made_of};
use kernel_macros::gpu_library;

/// A thread's share of an output that the host has cut up with
/// [`chunks_mut`](crate::DeviceSlice::chunks_mut) or [`rows_mut`](crate::DeviceSlice::rows_mut).
///
/// A loop over it gives each chunk's number, and the chunk as a real `&mut [T]`. Chunks are dealt
/// out in turn to all the threads of the launch, so any grid covers each of them exactly once.
///
/// ```
/// use kernel_runtime::prelude::*;
///
/// #[gpu_kernel]
/// fn sort_rows(rows: OwnedChunks<u32>) {
///     for (_, row) in rows {
///         row.sort_unstable();
///     }
/// }
///
/// let mut table = Device::best()?.upload(&[3_u32, 1, 2, 9, 8, 7])?;
/// launch!(sort_rows, cover(2), 64, (table.rows_mut((2, 3))?,))?;
/// assert_eq!(table.to_vec()?, [1, 2, 3, 7, 8, 9]);
/// # Ok::<(), kernel_runtime::Error>(())
/// ```
// It must never be `Clone`: that each thread has just one, which the loop uses up, makes it sound.
#[gpu_library]
pub struct OwnedChunks<'a, T> {
    /// The number of chunks, and the length of a full one. Each starts inside `cells` or at its end.
    pub(crate) cut: [usize; 2],
    pub(crate) cells: &'a [DeviceCell<T>],
}

made_of!([T: DeviceType] OwnedChunks<'_, T>: [usize; 2], [DeviceCell<T>]);

#[gpu_library(real)]
impl<T> OwnedChunks<'_, T> {
    /// The number of chunks of all threads together.
    #[inline]
    pub fn total(&self) -> usize {
        self.cut[0]
    }

    /// The length of a chunk. Only the last can be shorter.
    #[inline]
    pub fn chunk_len(&self) -> usize {
        self.cut[1]
    }
}

#[gpu_library(real)]
impl<'a, T> IntoIterator for OwnedChunks<'a, T> {
    type Item = (usize, &'a mut [T]);
    type IntoIter = OwnedChunksIter<'a, T>;

    #[inline]
    fn into_iter(self) -> OwnedChunksIter<'a, T> {
        let (thread, size) = (thread_idx(), block_dim());
        let (block, grid) = (block_idx(), grid_dim());
        let in_block = flatten(flatten(thread.z, size.y, thread.y), size.x, thread.x);
        let in_grid = flatten(flatten(block.z, grid.y, block.y), grid.x, block.x);
        let threads = size.x.wrapping_mul(size.y).wrapping_mul(size.z);
        let blocks = grid.x.saturating_mul(grid.y).saturating_mul(grid.z);
        OwnedChunksIter {
            next: flatten(in_grid, threads, in_block),
            step: blocks.saturating_mul(threads),
            chunks: self,
        }
    }
}

/// A grid can have more than 2⁶⁴ threads. If this wrapped, two of them would share a number.
#[gpu_library(real)]
#[inline]
fn flatten(outer: usize, extent: usize, inner: usize) -> usize {
    outer.saturating_mul(extent).saturating_add(inner)
}

/// The iterator over one thread's [`OwnedChunks`].
#[gpu_library]
pub struct OwnedChunksIter<'a, T> {
    chunks: OwnedChunks<'a, T>,
    next: usize,
    step: usize,
}

#[gpu_library(real)]
impl<'a, T> Iterator for OwnedChunksIter<'a, T> {
    type Item = (usize, &'a mut [T]);

    #[inline]
    fn next(&mut self) -> Option<(usize, &'a mut [T])> {
        let (number, cells, full) = (self.next, self.chunks.cells, self.chunks.chunk_len());
        if number >= self.chunks.total() {
            return None;
        }
        self.next = number.saturating_add(self.step);
        let start = number.wrapping_mul(full);
        // SAFETY: the chunk is inside the cells. No other thread comes to this number, and this one
        // has just passed it.
        Some((number, unsafe { own(cells, start, full.min(cells.len().wrapping_sub(start))) }))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.chunks.total().saturating_sub(self.next).div_ceil(self.step);
        (len, Some(len))
    }
}

#[gpu_library(real)]
impl<T> ExactSizeIterator for OwnedChunksIter<'_, T> {}

impl<T> std::iter::FusedIterator for OwnedChunksIter<'_, T> {}

/// # Safety
/// The `len` cells from `start` on are inside the slice, and nothing else will touch them.
#[gpu_library(real)]
#[inline]
#[allow(clippy::mut_from_ref)]
#[intrinsic(SlicePart)]
#[builds(&[T])]
unsafe fn own<T>(cells: &[DeviceCell<T>], start: usize, len: usize) -> &mut [T] {
    // SAFETY: a cell is laid out as its element and may be written; the caller vouches for the rest.
    unsafe { std::slice::from_raw_parts_mut(cells.as_ptr().add(start).cast_mut().cast(), len) }
}

//! What is checked once for a whole load, store, copy or product.

use super::LANES;
use crate::warp;
use kernel_macros::gpu_library;

/// The bytes that `ldmatrix` and `cp.async` move for one lane, and the alignment that they need.
pub const VECTOR: usize = 16;

/// A lane that fails another check leaves, so this one must come after all the others.
#[gpu_library(real)]
#[inline(always)]
#[track_caller]
pub fn check_lanes() {
    if warp::is_whole() {
        return;
    }
    let present = warp::part(LANES).ballot(true) as u32;
    assert!(
        present == u32::MAX,
        "a matrix fragment needs all of its 32 threads, but only {} are here: make the block a \
         multiple of 32 threads, and let none of the 32 return or panic before the others",
        present.count_ones()
    );
}

/// Where the elements of a matrix lie in a slice.
#[gpu_library(real)]
pub trait Layout: Copy {
    /// The index at which a row starts. Nothing here can overflow inside a matrix that was checked.
    fn row_start(self, row: usize) -> usize;

    /// How far an element is from the start of its row. It is the same every eight rows.
    fn along(self, row: usize, column: usize) -> usize;

    #[inline]
    fn index(self, row: usize, column: usize) -> usize {
        self.row_start(row).wrapping_add(self.along(row, column))
    }

    /// Panics unless the matrix is inside `memory`, with its rows aligned.
    #[track_caller]
    fn check<E>(self, memory: &[E]);
}

/// `count` rows of `len` elements in a slice, which start at `start` and lie `stride` apart.
#[gpu_library]
#[derive(Clone, Copy)]
pub struct Rows {
    pub start: usize,
    pub stride: usize,
    pub count: usize,
    pub len: usize,
}

#[gpu_library(real)]
impl Layout for Rows {
    #[inline]
    fn row_start(self, row: usize) -> usize {
        self.start.wrapping_add(row.wrapping_mul(self.stride))
    }

    #[inline]
    fn along(self, _row: usize, column: usize) -> usize {
        column
    }

    #[inline]
    #[track_caller]
    fn check<E>(self, memory: &[E]) {
        let (Self { start, stride, count, len }, room) = (self, memory.len());
        assert!(
            self.fit(room),
            "out of bounds: {count} × {len} elements from index {start} with a stride of {stride} \
             do not fit in a slice of {room}"
        );
        assert!(
            self.are_aligned(memory),
            "misaligned: each row must start at a multiple of 16 bytes, but those from index \
             {start} with a stride of {stride} do not"
        );
    }
}

#[gpu_library(real)]
impl Rows {
    #[inline]
    fn fit(self, room: usize) -> bool {
        let span = self.stride.wrapping_mul(self.count.saturating_sub(1)).wrapping_add(self.len);
        // Where the size is a constant, this division costs nothing.
        let widest = (usize::MAX - self.len) / self.count.max(1);
        (self.stride <= widest) & (span <= room) & (self.start <= room.wrapping_sub(span))
    }

    #[inline]
    fn are_aligned<E>(self, memory: &[E]) -> bool {
        let first = address(memory).wrapping_add(self.start.wrapping_mul(size_of::<E>()));
        (first & (VECTOR - 1) == 0) & (self.stride.wrapping_mul(size_of::<E>()) & (VECTOR - 1) == 0)
    }
}

/// Only its lowest bits are right.
#[gpu_library(real)]
#[inline]
#[intrinsic(LowAddress)]
pub fn address<E>(memory: &[E]) -> usize {
    memory.as_ptr().addr()
}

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
    let present = warp::part(LANES).ballot(true) as u32;
    assert!(
        present == u32::MAX,
        "a matrix fragment needs all of its 32 threads, but only {} are here: make the block a \
         multiple of 32 threads, and let none of the 32 return or panic before the others",
        present.count_ones()
    );
}

/// Checks `rows` rows of `columns` elements, which start at `start` and lie `stride` apart.
#[gpu_library(real)]
#[inline]
#[track_caller]
pub fn check_rows<E>(memory: &[E], start: usize, stride: usize, rows: usize, columns: usize) {
    let span = stride.wrapping_mul(rows.saturating_sub(1)).wrapping_add(columns);
    // The size is a constant, so this division costs nothing.
    let (len, widest) = (memory.len(), (usize::MAX - columns) / rows.max(1));
    assert!(
        stride <= widest && span <= len && start <= len.wrapping_sub(span),
        "out of bounds: {rows} × {columns} elements from index {start} with a stride of {stride} \
         do not fit in a slice of {len}"
    );
    assert!(
        is_aligned(memory, start) && stride.wrapping_mul(size_of::<E>()) % VECTOR == 0,
        "misaligned: each row must start at a multiple of 16 bytes, but those from index {start} \
         with a stride of {stride} do not"
    );
}

/// Whether the element at `index` starts a vector.
#[gpu_library(real)]
#[inline]
#[cpp("(((u32)(usize)$1.ptr + (u32)$2 * (u32)sizeof(*$1.ptr)) % 16 == 0)")]
pub fn is_aligned<E>(memory: &[E], index: usize) -> bool {
    memory.as_ptr().wrapping_add(index).addr().is_multiple_of(VECTOR)
}

//! A block computes 128 × 128 sums, a quarter in each of its warps. While they multiply one slab of
//! the factors from shared memory, the next two are on their way there.

use kernel_runtime::matrix::{Accumulator, FragmentA, FragmentB, LANES, TILE};
use kernel_runtime::matrix::{commit_copies, copy_rows_async, wait_for_copies};
use kernel_runtime::prelude::*;

pub const THREADS: usize = 4 * LANES;
/// The side of a block's square of sums, and of a warp's.
pub const BLOCK: usize = 128;
const QUARTER: usize = BLOCK / 2;
const TILES: usize = QUARTER / TILE;
/// The terms in a slab, and the slabs that shared memory holds.
const DEPTH: usize = 32;
const STAGES: usize = 3;
/// The halves in one copy. Rows are padded by as many, so that any eight lie in different banks.
const VECTOR: usize = 8;
const A_STRIDE: usize = DEPTH + VECTOR;
const B_STRIDE: usize = BLOCK + VECTOR;
const A_SLAB: usize = BLOCK * A_STRIDE;
const B_SLAB: usize = DEPTH * B_STRIDE;

/// Starts to copy `ROWS` × `COLUMNS` elements to padded rows, with all the threads of the block.
#[gpu_device]
fn copy_slab<const ROWS: usize, const COLUMNS: usize>(
    to: &[DeviceCell<f16>],
    to_start: usize,
    from: &[f16],
    from_start: usize,
    stride: usize,
) {
    let (me, across) = (thread_idx().x % THREADS, COLUMNS / VECTOR);
    let (row, column, rows_at_once) = (me / across, me % across * VECTOR, THREADS / across);
    copy_rows_async(
        ROWS / rows_at_once,
        (to, to_start + row * (COLUMNS + VECTOR) + column, rows_at_once * (COLUMNS + VECTOR)),
        (from, from_start + row * stride + column, rows_at_once * stride),
    );
}

#[gpu_device]
#[inline(always)]
pub fn multiply(n: usize, k: usize, a: &[f16], b: &[f16], c: &[DeviceCell<f32>]) {
    let (near_a, near_b) = (shared!([f16; STAGES * A_SLAB]), shared!([f16; STAGES * B_SLAB]));
    let (top, left, slabs) = (block_idx().y * BLOCK, block_idx().x * BLOCK, k / DEPTH);
    let warp = thread_idx().x / LANES;
    let (down, across) = (warp / 2 % 2 * QUARTER, warp % 2 * QUARTER);

    // Past the last slab the groups are empty, which keeps the count of pending ones the same.
    let fetch = |slab: usize, stage: usize| {
        if slab < slabs {
            let first = slab * DEPTH;
            copy_slab::<BLOCK, DEPTH>(near_a, stage * A_SLAB, a, top * k + first, k);
            copy_slab::<DEPTH, BLOCK>(near_b, stage * B_SLAB, b, first * n + left, n);
        }
        commit_copies();
    };
    for slab in 0..STAGES - 1 {
        fetch(slab, slab);
    }

    let mut sums = Accumulator::<TILES, TILES>::fill(0.0);
    let (mut stage, mut spent) = (0, STAGES - 1);
    for slab in 0..slabs {
        wait_for_copies::<{ STAGES - 2 }>();
        // Now all of this slab has come, and every warp is done with the one before.
        sync_threads();
        let (a_start, b_start) = (stage * A_SLAB + down * A_STRIDE, stage * B_SLAB + across);
        let a = FragmentA::<f16, TILES, { DEPTH / TILE }>::load(near_a, a_start, A_STRIDE);
        let b = FragmentB::load(near_b, b_start, B_STRIDE);
        fetch(slab + STAGES - 1, spent);
        sums.add_product(&a, &b);
        (stage, spent) = (if stage == STAGES - 1 { 0 } else { stage + 1 }, stage);
    }
    sums.store(c, (top + down) * n + left + across, n);
}

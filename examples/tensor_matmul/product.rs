//! One block's part of the product: 128 rows of sums, with a square of 64 × 64 in each warp.
//!
//! The factors come in slabs of 64 terms. While the warps multiply one from shared memory, later ones
//! are on their way there; and while they multiply one pair of fragments, the next is being loaded.

use kernel_runtime::matrix::{Accumulator, FragmentA, FragmentB, LANES, LINE, TILE, swizzle};
use kernel_runtime::matrix::{commit_copies, copy_rows_async, wait_for_copies};
use kernel_runtime::prelude::*;

pub const HEIGHT: usize = 128;
/// The terms in a slab, and the side of a warp's square.
pub const DEPTH: usize = LINE;
const TILES: usize = DEPTH / TILE;
/// The halves in one copy, and the copies in a line.
const RUN: usize = 8;

/// Starts to copy `COUNT` rows of 64 halves to lines of `to`, with all `THREADS` of the block.
#[gpu_device]
#[inline(always)]
fn copy_lines<const COUNT: usize, const THREADS: usize>(
    (to, line): (&[DeviceCell<f16>], usize),
    (from, start, stride): (&[f16], usize, usize),
) {
    let (row, column) = (thread_idx().x / RUN, thread_idx().x % RUN * RUN);
    let at_once = THREADS / RUN;
    copy_rows_async(
        COUNT / at_once,
        (to, line * LINE + swizzle(row, column), at_once * LINE),
        (from, start + row * stride + column, at_once * stride),
    );
}

/// Computes `WIDTH` columns of `c = a × b`, with as many threads. `a` has `k` columns and `b` has `n`.
///
/// Shared memory holds two slabs more than `AHEAD`, the number that a wait leaves on their way.
#[gpu_device]
#[inline(always)]
pub fn multiply<const WIDTH: usize, const AHEAD: usize>(
    n: usize,
    k: usize,
    a: &[f16],
    b: &[f16],
    c: &[DeviceCell<f32>],
) {
    // A slab of `b` is cut into squares, one under another.
    let near_a = shared!([f16; (AHEAD + 2) * HEIGHT * LINE]);
    let near_b = shared!([f16; (AHEAD + 2) * WIDTH * LINE]);
    let (stages, slabs, squares) = (AHEAD + 2, k / DEPTH, WIDTH / DEPTH);
    let (top, left, warp) = (block_idx().y * HEIGHT, block_idx().x * WIDTH, thread_idx().x / LANES);
    let (down, across) = (warp / squares * DEPTH, warp % squares * DEPTH);

    // A slab is fetched in three parts, so that the copies are spread among the products.
    let fetch = |slab: usize, part: usize| {
        let (stage, first) = (slab % stages, slab * DEPTH);
        if slab < slabs && part == 0 {
            copy_lines::<HEIGHT, WIDTH>((near_a, stage * HEIGHT), (a, top * k + first, k));
        } else if slab < slabs {
            #[unroll]
            for square in (part - 1) * squares / 2..part * squares / 2 {
                let from = (b, first * n + left + square * DEPTH, n);
                copy_lines::<DEPTH, WIDTH>((near_b, stage * WIDTH + square * DEPTH), from);
            }
        }
    };
    let load = |slab: usize, step: usize| {
        let (stage, first) = (slab % stages, step * TILE);
        (
            FragmentA::<f16, TILES, 1>::load_swizzled(near_a, stage * HEIGHT + down, first),
            FragmentB::<f16, 1, TILES>::load_swizzled(near_b, stage * WIDTH + across + first, 0),
        )
    };
    // Past the last slab the groups are empty, which keeps the count of pending ones the same.
    #[unroll]
    for slab in 0..stages - 1 {
        #[unroll]
        for part in 0..TILES - 1 {
            fetch(slab, part);
        }
        commit_copies();
    }
    wait_for_copies::<AHEAD>();
    sync_threads();

    let (mut sums, mut next) = (Accumulator::<TILES, TILES>::fill(0.0), load(0, 0));
    for slab in 0..slabs {
        #[unroll]
        for step in 0..TILES {
            let (a, b) = next;
            if step < TILES - 1 {
                next = load(slab, step + 1);
                fetch(slab + stages - 1, step);
            } else {
                commit_copies();
                wait_for_copies::<AHEAD>();
                // Now all of the next slab has come, and every warp has this one in its registers.
                sync_threads();
                next = load((slab + 1).min(slabs - 1), 0);
            }
            sums.add_product(&a, &b);
        }
    }
    sums.store(c, (top + down) * n + left + across, n);
}

//! Warp operations, atomics and device-wide algorithms, at every width that the device has.

mod abandoned;
mod atomics;
mod combining;
mod machine_code;
mod overflow;
mod shuffles;
mod spinning;
mod spoiled_locks;
mod whole_buffers;

use crate::common::{devices, widths_of};

/// Blocks of one, two and three dimensions, whole and with a partial last warp.
const BLOCKS: [(usize, usize, usize); 4] = [(128, 1, 1), (77, 1, 1), (10, 7, 1), (3, 5, 7)];

/// For each of several blocks of `threads`, which threads stay: all, a few, one, and random sets.
fn stayers(threads: usize) -> Vec<u8> {
    let random = |block: usize, thread: usize| {
        ((block * 1009 + thread) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(23) % 97
    };
    let stays = |block, thread| match block {
        0 => true,
        1 => thread % 32 != 0,
        2 => thread % 64 == 63,
        3 => thread % 64 >= 17,
        4 => thread % 2 == 1,
        _ => random(block, thread) < 24 * (block as u64 - 4),
    };
    (0..8 * threads).map(|i| u8::from(stays(i / threads, i % threads))).collect()
}

/// The threads that stay in the aligned group of `width` that thread `i` of the grid is in.
fn group_of(i: usize, width: usize, threads: usize, stays: &[u8]) -> Vec<usize> {
    let (block, first) = (i - i % threads, i - i % threads % width);
    (first..(first + width).min(block + threads)).filter(|&other| stays[other] == 1).collect()
}

/// This thread's number in the grid, counting as warps do.
#[kernel_runtime::gpu_device]
fn rank() -> usize {
    let (thread, size) = (kernel_runtime::thread_idx(), kernel_runtime::block_dim());
    ((kernel_runtime::block_idx().x * size.z + thread.z) * size.y + thread.y) * size.x + thread.x
}

//! The block of a launch that leaves it to the runtime.

use super::refuse;
use super::{Axes, GridSize};
use crate::{Device, Kernel, Result};

/// Of the sizes that keep equally many threads resident, the first is taken. The middling ones
/// leave the least of a GPU idle while its last blocks run.
const SIZES: [u32; 6] = [256, 128, 512, 64, 1024, 32];
#[inline(never)]
pub(super) fn block(
    device: &Device,
    kernel: Kernel,
    grid: &GridSize,
    shared_bytes: u32,
) -> Result<Axes> {
    let GridSize::Threads(extent) = grid else {
        let why = "`auto_block()` needs to know the threads, not the blocks: \
                   make the grid `cover(extent)`, or give the block's size";
        return Err(refuse(kernel, why));
    };
    if extent.iter().any(|&size| size <= 0) {
        return Ok([1; 3]);
    }
    let extent = extent.map(i64::unsigned_abs);
    let limits = &device.0.limits;
    let marked = kernel.0.options.max_threads.map_or(u32::MAX, |most| most.get() as u32);
    let (most, warp) = (marked.min(limits.block_threads), device.warp_size() as u32);
    let (mut threads, enough_blocks) = device.fullest_block(kernel, shared_bytes, &SIZES, most)?;
    // A small problem is better spread over the whole device.
    let points = extent.into_iter().fold(1, u64::saturating_mul);
    while threads >= 2 * warp && points < u64::from(threads) * u64::from(enough_blocks) {
        threads /= 2;
    }
    Ok(shape(threads, extent, warp, limits.block, limits.grid).map(i64::from))
}

/// A block of at most `threads` that is a warp wide where it can be, so that neighbouring threads
/// touch neighbouring memory, and otherwise as near to a cube as the extent allows.
fn shape(threads: u32, extent: [u64; 3], warp: u32, most: [u32; 3], grid: [u32; 3]) -> [u32; 3] {
    if extent[1..] == [1, 1] {
        return [threads, 1, 1];
    }
    let mut block = [1; 3];
    for _ in 0..threads.ilog2() {
        let can_grow =
            |&axis: &usize| u64::from(block[axis]) < extent[axis] && 2 * block[axis] <= most[axis];
        let urgency = |&axis: &usize| {
            let overflows = extent[axis].div_ceil(block[axis].into()) > grid[axis].into();
            (!overflows, axis != 0 || block[0] >= warp, block[axis])
        };
        let Some(axis) = (0..3).filter(can_grow).min_by_key(urgency) else { break };
        block[axis] *= 2;
    }
    block
}

//! A device's limits on the sizes of a grid and of its blocks.

use super::{Axes, GridSize};
use crate::error::Triple;
use crate::executor::MAX_SHARED_BYTES;
use kernel_compiler::abi::{Geometry, MOST_BLOCK_THREADS};

pub(crate) struct Limits {
    pub block_threads: u32,
    pub block: [u32; 3],
    pub grid: [u32; 3],
    /// The most threads that a grid can have along one axis.
    pub axis_threads: u64,
    pub shared_bytes: usize,
}

impl Limits {
    /// An H100's, which the CPU shares, so that what launches in a test launches on a GPU.
    pub const PORTABLE: Self = Self {
        block_threads: MOST_BLOCK_THREADS,
        block: [1024, 1024, 64],
        grid: [i32::MAX as u32, 65_535, 65_535],
        axis_threads: u64::MAX,
        shared_bytes: MAX_SHARED_BYTES,
    };

    /// `None` if there is nothing to launch, for a reason that [`Self::check_empty`] gives.
    #[inline(always)]
    pub fn fit(&self, grid: &GridSize, block: &Axes, shared_bytes: u32) -> Option<Geometry> {
        let block = checked_block(block, self)?;
        let along = |axis| {
            let blocks = blocks_along(axis, grid, block[axis]);
            let fits = is_within(blocks, self.grid[axis])
                && blocks as u64 * u64::from(block[axis]) <= self.axis_threads;
            fits.then_some(blocks as u32)
        };
        Some(Geometry { grid: [along(0)?, along(1)?, along(2)?], block, shared_bytes })
    }

    /// For sizes that have no geometry: succeeds if the grid is just empty, or else says why.
    #[cold]
    pub fn check_empty(&self, grid: &GridSize, block: &Axes) -> Result<(), String> {
        let block = checked_block(block, self).ok_or_else(|| bad_block(block, self))?;
        let (GridSize::Blocks(sizes) | GridSize::Threads(sizes)) = grid;
        if sizes.iter().any(|&size| size < 0) {
            return Err(format!("its grid is {}, but a size cannot be negative", Triple(*sizes)));
        }
        for axis in (0..3).filter(|_| !sizes.contains(&0)) {
            let blocks = blocks_along(axis, grid, block[axis]);
            let most = self.axis_threads / u64::from(block[axis]);
            let most = most.min(self.grid[axis].into());
            if blocks as u64 > most {
                let bound = if sizes[axis] == i64::MAX { "at least " } else { "" };
                return Err(format!(
                    "its grid has {bound}{blocks} blocks along {}, and the limit is {most}: \
                     launch fewer, and let each thread loop, as with `grid_stride`",
                    ['x', 'y', 'z'][axis]
                ));
            }
        }
        Ok(())
    }
}

/// Whether it is from 1 to `most`.
#[inline(always)]
fn is_within(size: i64, most: u32) -> bool {
    (size as u64).wrapping_sub(1) < most.into()
}

#[inline(always)]
fn blocks_along(axis: usize, grid: &GridSize, width: u32) -> i64 {
    match grid {
        GridSize::Threads(sizes) if sizes[axis] > 1 => {
            ((sizes[axis] as u64 - 1) / u64::from(width)) as i64 + 1
        }
        GridSize::Blocks(sizes) | GridSize::Threads(sizes) => sizes[axis],
    }
}

#[inline(always)]
fn checked_block(block: &Axes, limits: &Limits) -> Option<[u32; 3]> {
    let ([x, y, z], [most_x, most_y, most_z]) = (*block, limits.block);
    let fits = is_within(x, most_x) && is_within(y, most_y) && is_within(z, most_z);
    (fits && x * y * z <= limits.block_threads.into()).then_some([x as u32, y as u32, z as u32])
}

#[cold]
fn bad_block(block: &Axes, limits: &Limits) -> String {
    let (shown, most) = (Triple(*block), limits.block_threads);
    let threads = block.iter().fold(1_i64, |product, &size| product.saturating_mul(size));
    if block.iter().any(|&size| size < 1) {
        format!("its block is {shown}, but a block needs at least 1 thread along each axis")
    } else if threads > most.into() {
        format!("its block of {shown} has {threads} threads, and the limit is {most}")
    } else {
        format!(
            "its block is {shown}, and the limits along x, y and z are {}",
            Triple(limits.block)
        )
    }
}

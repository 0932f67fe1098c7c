//! A launch's grid and block as they were given, and the geometry that they come to on a device.

use super::geometry::{Axes, GridSize};
use super::{BlockSize, Geometry, automatic, refuse, support};
use crate::{Device, Kernel, Result};

#[derive(Clone, Copy)]
pub(crate) struct Sizes {
    pub(super) grid: GridSize,
    pub(super) block: BlockSize,
}

impl Sizes {
    /// Sizes that come to this geometry again.
    pub fn of(kernel: Kernel, geometry: &Geometry) -> Self {
        let dynamic = geometry.shared_bytes as usize - kernel.needs().static_shared_bytes;
        let threads = Some(geometry.block.map(i64::from));
        let block = BlockSize { threads, shared_bytes: Some(dynamic) };
        Self { grid: GridSize::Blocks(geometry.grid.map(i64::from)), block }
    }

    /// Checks that the device can run the kernel so. An empty grid has no geometry.
    pub fn fit(&self, kernel: Kernel, device: &Device) -> Result<Option<Geometry>> {
        let Self { grid, block } = self;
        let shared_bytes = support::shared_bytes(device, kernel, block.shared_bytes)?;
        let threads = match block.threads {
            Some(threads) => threads,
            None => automatic::block(device, kernel, grid, shared_bytes)?,
        };
        let limits = &device.0.limits;
        let geometry = Geometry::new(grid, &threads, shared_bytes, limits);
        match geometry {
            Some(geometry) => support::check_block(kernel, geometry.block)?,
            None => {
                Geometry::check_empty(grid, &threads, limits).map_err(|why| refuse(kernel, why))?
            }
        }
        Ok(geometry)
    }

    /// Compares a word at a time. A wider load would wait for the stores that have just made `other`.
    #[inline(always)]
    pub fn is(&self, other: &Self) -> bool {
        use GridSize::{Blocks, Threads};
        let same = |[a, b, c]: &Axes, [x, y, z]: &Axes| (a ^ x) | (b ^ y) | (c ^ z) == 0;
        let grid = match (&self.grid, &other.grid) {
            (Blocks(own), Blocks(theirs)) | (Threads(own), Threads(theirs)) => same(own, theirs),
            _ => false,
        };
        let block = match (&self.block.threads, &other.block.threads) {
            (Some(own), Some(theirs)) => same(own, theirs),
            (own, theirs) => own.is_none() && theirs.is_none(),
        };
        grid && block && self.block.shared_bytes == other.block.shared_bytes
    }

    /// A number that tends to differ between the sizes that a program launches one kernel with.
    #[inline]
    pub fn hint(&self) -> u64 {
        let (GridSize::Blocks([x, y, _]) | GridSize::Threads([x, y, _])) = self.grid;
        (x ^ y << 20) as u64
    }
}

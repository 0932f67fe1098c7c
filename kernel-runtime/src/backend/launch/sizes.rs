//! A launch's grid and block as they were given, and the geometry that they come to on a device.

use super::{automatic, needs, refuse};
use crate::{Device, Kernel, Result};
use kernel_compiler::abi::Geometry;

/// Sizes along x, y and z as the user gave them.
pub type Axes = [i64; 3];

#[derive(Clone, Copy, Debug)]
pub enum GridSize {
    Blocks(Axes),
    Threads(Axes),
}

/// What [`auto_block`](crate::auto_block) and
/// [`with_shared_bytes`](crate::with_shared_bytes) return.
#[derive(Clone, Copy, Debug)]
pub struct BlockSize {
    /// `None` leaves them to the runtime.
    pub(crate) threads: Option<Axes>,
    pub(crate) shared_bytes: Option<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct Sizes {
    pub grid: GridSize,
    pub block: BlockSize,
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
        let shared_bytes = needs::shared_bytes(device, kernel, block.shared_bytes)?;
        let threads = match block.threads {
            Some(threads) => threads,
            None => automatic::block(device, kernel, grid, shared_bytes)?,
        };
        let limits = &device.0.limits;
        let geometry = limits.fit(grid, &threads, shared_bytes);
        match geometry {
            Some(geometry) => needs::check_block(kernel, geometry.block)?,
            None => limits.check_empty(grid, &threads).map_err(|why| refuse(kernel, why))?,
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

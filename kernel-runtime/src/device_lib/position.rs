//! Where a thread is in its launch.

use crate::executor;
use kernel_macros::{gpu_device, gpu_library};

/// A position or an extent in a launch.
#[gpu_device]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dim3 {
    /// The dimension whose neighbouring threads should touch neighbouring memory.
    pub x: usize,
    /// The second dimension.
    pub y: usize,
    /// The third dimension.
    pub z: usize,
}

macro_rules! positions {
    ($($(#[$doc:meta])* $name:ident: $intrinsic:ident)*) => {$(
        $(#[$doc])*
        ///
        /// # Panics
        /// Outside a launch.
        #[gpu_library(real)]
        #[inline]
        #[track_caller]
        #[intrinsic($intrinsic)]
        #[describes(Dim3)]
        pub fn $name() -> Dim3 {
            let [x, y, z] = executor::$name();
            Dim3 { x, y, z }
        }
    )*};
}

positions! {
    /// This thread's position in its block.
    thread_idx: ThreadIdx
    /// This block's position in the grid.
    block_idx: BlockIdx
    /// The number of threads in a block.
    block_dim: BlockDim
    /// The number of blocks in the grid.
    grid_dim: GridDim
    /// This thread's position among all threads: `block_idx() * block_dim() + thread_idx()`.
    global_idx: GlobalIdx
}

/// This thread's share of `0..len`, along x. Together, the threads of any grid cover it once.
///
/// # Panics
/// Outside a launch.
#[gpu_library(real)]
#[inline]
#[track_caller]
pub fn grid_stride(len: usize) -> GridStride {
    GridStride { next: global_idx().x, end: len, step: grid_dim().x.wrapping_mul(block_dim().x) }
}

/// No grid gets through 2⁶³ indices, and below that a step cannot wrap.
const LONGEST: usize = usize::MAX / 2 + 1;

/// The iterator that [`grid_stride`] returns.
#[gpu_library]
#[derive(Clone, Debug)]
pub struct GridStride {
    next: usize,
    end: usize,
    step: usize,
}

#[gpu_library(real)]
impl GridStride {
    #[inline]
    fn is_past_end(&self) -> bool {
        // Testing the length itself lets the optimiser drop the loop's bounds checks.
        self.next >= self.end || self.next >= LONGEST
    }

    #[inline]
    fn advance(&mut self) -> usize {
        let index = self.next;
        self.next = index.wrapping_add(self.step);
        index
    }

    #[inline]
    fn exact_size_hint(&self) -> (usize, Option<usize>) {
        let len = self.end.min(LONGEST).saturating_sub(self.next).div_ceil(self.step);
        (len, Some(len))
    }
}

impl Iterator for GridStride {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        if self.is_past_end() { None } else { Some(self.advance()) }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.exact_size_hint()
    }
}

#[gpu_library]
impl Iterator for GridStride {
    fn is_spent(&self) -> bool {
        self.is_past_end()
    }

    fn next_unless_spent(&mut self) -> Option<usize> {
        Some(self.advance())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.exact_size_hint()
    }
}

#[gpu_library(real)]
impl ExactSizeIterator for GridStride {}

impl std::iter::FusedIterator for GridStride {}

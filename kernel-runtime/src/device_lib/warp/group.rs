//! An aligned group of a warp's lanes.

use super::intrinsics::{own_lane, warp_size};
use kernel_macros::gpu_library;

/// The caller's group of neighbouring lanes, from [`part`]. It has every operation of a warp.
///
/// Lanes are numbered from the start of the group. Each group meets on its own, so the groups of a
/// warp may take different branches.
#[gpu_library]
#[derive(Clone, Copy, Debug)]
pub struct Part {
    /// The logarithm of its size.
    pub(super) levels: u32,
}

/// Splits the warp into groups of `size` lanes, and gives the caller's.
///
/// ```
/// # use kernel_runtime::prelude::*;
/// #[gpu_kernel]
/// fn row_sums(rows_of_8: &[u32], sums: &mut [u32]) {
///     let (i, row) = (global_idx().x, warp::part(8));
///     let sum = row.sum(rows_of_8[i]);
///     if row.lane() == 0 {
///         sums[i / 8] = sum;
///     }
/// }
/// ```
///
/// # Panics
/// Unless `size` is a power of two and at most [`size()`](super::size).
#[gpu_library(real)]
#[inline]
#[track_caller]
pub fn part(size: usize) -> Part {
    assert!(
        size.is_power_of_two() && size <= warp_size() as usize,
        "a warp cannot be split into parts of {} lanes: use a power of two up to {}",
        size,
        warp_size()
    );
    Part { levels: size.trailing_zeros() }
}

#[gpu_library(real)]
#[inline]
#[track_caller]
pub(in crate::device_lib) fn whole() -> Part {
    // NVRTC folds a count of zeros too late to unroll by it.
    Part { levels: if warp_size() == 32 { 5 } else { 6 } }
}

#[gpu_library(real)]
impl Part {
    /// The number of lanes, absent ones included.
    #[inline]
    pub fn size(self) -> usize {
        self.width() as usize
    }

    /// As [`lane`](super::lane).
    #[inline]
    #[track_caller]
    pub fn lane(self) -> usize {
        self.rank() as usize
    }

    #[inline]
    pub(super) fn width(self) -> u32 {
        1_u32.wrapping_shl(self.levels)
    }

    #[inline]
    #[track_caller]
    pub(super) fn rank(self) -> u32 {
        own_lane() & self.width().wrapping_sub(1)
    }
}

//! Votes and shuffles, among an aligned group of a warp's lanes.

use super::leaves::{self, BY_NUMBER, can_read, lanes_around, own_lane, warp_size};
use crate::DeviceValue;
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
pub(super) fn whole() -> Part {
    Part { levels: warp_size().trailing_zeros() }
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

    /// As [`sync`](super::sync).
    #[inline(always)]
    #[track_caller]
    pub fn sync(self) {
        leaves::wait(self.width(), self.lanes());
    }

    /// As [`ballot`](super::ballot). Bit 0 is the first lane of the part.
    #[inline(always)]
    #[track_caller]
    pub fn ballot(self, vote: bool) -> u64 {
        leaves::ayes(self.width(), self.lanes(), vote).wrapping_shr(self.first())
    }

    /// As [`any`](super::any).
    #[inline(always)]
    #[track_caller]
    pub fn any(self, vote: bool) -> bool {
        leaves::ayes(self.width(), self.lanes(), vote) != 0
    }

    /// As [`all`](super::all).
    #[inline(always)]
    #[track_caller]
    pub fn all(self, vote: bool) -> bool {
        !self.any(!vote)
    }

    /// As [`shuffle`](super::shuffle).
    #[inline(always)]
    #[track_caller]
    pub fn shuffle<T: DeviceValue>(self, value: T, lane: usize) -> T {
        let (present, source) = (self.present(), self.first().wrapping_add(lane as u32));
        self.read(value, source, can_read(present, source, lane < self.size()))
    }

    /// As [`shuffle_up`](super::shuffle_up).
    #[inline(always)]
    #[track_caller]
    pub fn shuffle_up<T: DeviceValue>(self, value: T, by: usize) -> T {
        self.shuffle(value, self.lane().wrapping_sub(by.min(super::MAX_SIZE)))
    }

    /// As [`shuffle_down`](super::shuffle_down).
    #[inline(always)]
    #[track_caller]
    pub fn shuffle_down<T: DeviceValue>(self, value: T, by: usize) -> T {
        self.shuffle(value, self.lane().wrapping_add(by.min(super::MAX_SIZE)))
    }

    /// As [`shuffle_xor`](super::shuffle_xor).
    #[inline(always)]
    #[track_caller]
    pub fn shuffle_xor<T: DeviceValue>(self, value: T, mask: usize) -> T {
        self.shuffle(value, self.lane() ^ mask)
    }

    /// As [`broadcast`](super::broadcast).
    #[inline(always)]
    #[track_caller]
    pub fn broadcast<T: DeviceValue>(self, value: T) -> T {
        self.read(value, self.present().trailing_zeros(), true)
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

    #[inline]
    #[track_caller]
    fn first(self) -> u32 {
        own_lane() & self.width().wrapping_neg()
    }

    /// Its lanes, numbered within the warp, as they are from here on.
    #[inline]
    #[track_caller]
    pub(super) fn lanes(self) -> u64 {
        lanes_around(own_lane(), self.width())
    }

    #[inline(always)]
    #[track_caller]
    pub(super) fn present(self) -> u64 {
        leaves::roll_call(self.width(), self.lanes())
    }

    #[inline(always)]
    #[track_caller]
    pub(super) fn read<T: DeviceValue>(self, value: T, source: u32, is_wanted: bool) -> T {
        // NVIDIA is quickest with a constant mask, and does not wait for lanes that have left.
        leaves::fetch(self.width(), self.lanes(), value, BY_NUMBER, 0, source, is_wanted)
    }
}

//! Votes and shuffles on a GPU.

use super::Part;
use super::intrinsics::{self, BY_NUMBER, can_read, is_whole, lanes_around, own_lane};
use crate::DeviceValue;
use kernel_macros::gpu_library;

#[gpu_library]
impl Part {
    pub fn sync(self) {
        intrinsics::wait(self.awaited());
    }

    pub fn ballot(self, vote: bool) -> u64 {
        self.ayes(vote).wrapping_shr(self.first())
    }

    pub fn any(self, vote: bool) -> bool {
        self.ayes(vote) != 0
    }

    pub fn all(self, vote: bool) -> bool {
        !self.any(!vote)
    }

    pub fn shuffle<T: DeviceValue>(self, value: T, lane: usize) -> T {
        let (source, exists) = (self.first().wrapping_add(lane as u32), lane < self.size());
        let is_there = if is_whole() { exists } else { can_read(self.present(), source, exists) };
        self.read(value, source, is_there)
    }

    pub fn shuffle_up<T: DeviceValue>(self, value: T, by: usize) -> T {
        self.shuffle(value, self.lane().wrapping_sub(by.min(super::MAX_SIZE)))
    }

    pub fn shuffle_down<T: DeviceValue>(self, value: T, by: usize) -> T {
        self.shuffle(value, self.lane().wrapping_add(by.min(super::MAX_SIZE)))
    }

    pub fn shuffle_xor<T: DeviceValue>(self, value: T, mask: usize) -> T {
        self.shuffle(value, self.lane() ^ mask)
    }

    pub fn broadcast<T: DeviceValue>(self, value: T) -> T {
        self.read(value, self.present().trailing_zeros(), true)
    }

    fn ayes(self, vote: bool) -> u64 {
        intrinsics::ayes(self.awaited(), vote) & self.lanes()
    }

    fn first(self) -> u32 {
        own_lane() & self.width().wrapping_neg()
    }

    /// Its lanes, numbered within the warp, as they are from here on.
    pub(super) fn lanes(self) -> u64 {
        lanes_around(own_lane(), self.width())
    }

    pub(super) fn present(self) -> u64 {
        if is_whole() { self.lanes() } else { intrinsics::roll_call(self.lanes()) }
    }

    /// The lanes that an exchange waits for. NVIDIA is quickest with a constant mask, and does not
    /// wait for lanes that have left.
    pub(super) fn awaited(self) -> u64 {
        if is_whole() { u64::MAX } else { self.lanes() }
    }

    pub(super) fn read<T: DeviceValue>(self, value: T, source: u32, is_wanted: bool) -> T {
        intrinsics::fetch(self.awaited(), value, BY_NUMBER, 0, source, is_wanted)
    }
}

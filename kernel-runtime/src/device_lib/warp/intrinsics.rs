//! The few operations that each vendor does in its own way. Lanes are numbered within the warp.

use crate::{DeviceValue, executor};
use kernel_macros::gpu_library;

// How a shuffle finds its source. NVIDIA has an instruction for each, which takes a constant.
pub const BY_NUMBER: u32 = 0;
pub const BY_XOR: u32 = 1;
pub const FROM_BELOW: u32 = 2;

// What `reduce_in_hardware` computes.
pub const SUM: u32 = 0;
pub const MIN: u32 = 1;
pub const MAX: u32 = 2;

#[gpu_library(real)]
#[inline]
#[track_caller]
#[intrinsic(WarpSize)]
pub fn warp_size() -> u32 {
    executor::warp_size() as u32
}

#[gpu_library(real)]
#[inline]
#[track_caller]
#[intrinsic(Lane)]
pub fn own_lane() -> u32 {
    executor::lane() as u32
}

/// Whether the compiler knows that all of a warp's lanes come to this place together. As the whole
/// condition of an `if`, it drops the other arm.
#[gpu_library(real)]
#[inline]
#[intrinsic(WarpIsWhole)]
pub fn is_whole() -> bool {
    false
}

#[gpu_library]
#[cooperates]
#[intrinsic(WarpSync)]
pub fn wait(lanes: u64);

/// The lanes that have not left.
#[gpu_library]
#[cooperates]
#[intrinsic(RollCall)]
pub fn roll_call(lanes: u64) -> u64;

#[gpu_library]
#[cooperates]
#[intrinsic(Ballot)]
pub fn ayes(lanes: u64, vote: bool) -> u64;

#[gpu_library]
#[intrinsic(ReducesInHardware)]
pub fn has_hardware_reduction<T>(_: T) -> bool;

/// Covers the whole warp.
#[gpu_library]
#[intrinsic(ReduceInHardware)]
pub fn reduce_in_hardware<T>(value: T, operation: u32) -> T;

/// The value of the lane `source` if it `is_wanted`, and otherwise the caller's own. `route` and
/// `step` say the same as `source`.
///
/// A lane in diverged code may be paired with one that sends another type, or with none. That is
/// harmless for numbers. For other types, the lanes first find out who else is in this function.
#[gpu_library]
#[cooperates]
pub fn fetch<T: DeviceValue>(
    lanes: u64,
    value: T,
    route: u32,
    step: u32,
    source: u32,
    is_wanted: bool,
) -> T {
    if intrinsic!(takes_any_bits, value) {
        return shuffle_words(lanes, value, route, step, source, is_wanted);
    }
    let peers = lanes_at(lanes, intrinsic!(unique_number));
    shuffle_words(peers, value, route, step, source, is_wanted & holds(peers, source))
}

#[gpu_library]
#[intrinsic(LanesAt)]
fn lanes_at(lanes: u64, place: u32) -> u64;

#[gpu_library]
#[intrinsic(Shuffle)]
fn shuffle_words<T>(lanes: u64, value: T, route: u32, step: u32, source: u32, is_wanted: bool)
-> T;

#[gpu_library]
#[intrinsic(HoldsLane)]
pub fn holds(lanes: u64, lane: u32) -> bool;

/// Whether the lane that a user's shuffle names is there. If it `exists`, it ought to be.
#[gpu_library]
#[intrinsic(CanReadLane)]
pub fn can_read(present: u64, lane: u32, exists: bool) -> bool;

/// The mask of the aligned group of `width` lanes that `lane` is in.
#[gpu_library]
#[intrinsic(LanesAround)]
pub fn lanes_around(lane: u32, width: u32) -> u64;

//! The shared memory through which warps pass values of any type, and the barrier that goes with it.

use super::barrier::TALLY;
use crate::backend::cpu;
use crate::link::SHARED_ALIGN;
use crate::link::describe::Need;
use crate::{DeviceValue, warp};
use kernel_macros::gpu_library;
use std::any::TypeId;

/// The most warps that a block has on any device.
pub const MAX_WARPS: usize = 1024 / warp::MIN_SIZE;
/// One for what each warp gives, then one for what each gets.
const SLOTS: usize = 2 * MAX_WARPS;

/// On the CPU a block stays on one OS thread, so a slot is never torn.
struct Slots<T>([Option<T>; SLOTS]);

impl<T: DeviceValue> Slots<T> {
    const NEED: Need = {
        let fits = T::ALIGN <= SHARED_ALIGN;
        assert!(fits, "a block cannot combine values that are aligned to more than 16 bytes");
        Need::Shared { site: TypeId::of::<Self>(), bytes: SLOTS * T::SIZE }
    };
}

impl<T: Copy> Default for Slots<T> {
    fn default() -> Self {
        Self([None; SLOTS])
    }
}

#[gpu_library(real)]
#[inline]
#[needs(Slots::<T>::NEED)]
#[cpp_ordered("rs_write_slot($S, $B, $1, $2)")]
pub fn write_slot<T: DeviceValue>(slot: usize, value: T) {
    cpu::with_block_state(|slots: &mut Slots<T>| slots.0[slot] = Some(value));
}

/// If the thread that was to write the slot has panicked, it gives `stand_in` or any other value.
#[gpu_library(real)]
#[inline]
#[needs(Slots::<T>::NEED)]
#[cpp_ordered("rs_read_slot($S, $B, $1, $2)")]
pub fn read_slot<T: DeviceValue>(slot: usize, stand_in: T) -> T {
    cpu::with_block_state(|slots: &mut Slots<T>| slots.0[slot]).unwrap_or(stand_in)
}

/// A barrier that gives the mask of the warps that came. One lane of each brings its warp's `bit`,
/// and the others zero. `all` is the mask of a block of `threads` from which none has left.
#[gpu_library(real)]
#[inline(always)]
#[track_caller]
#[needs(Need::Barrier)]
#[needs(TALLY)]
#[cpp_ordered("rs_sync_warps($1, $2, $3, $S)")]
pub fn sync_warps(_bit: u32, _all: u32, _threads: u32) -> u32 {
    cpu::barrier(false).warps
}

//! The shared memory through which warps pass values of any type, and the barrier that goes with it.

use super::barrier::TALLY;
use crate::describe::Need;
use crate::{DeviceValue, warp};
use kernel_compiler::abi::SHARED_ALIGN;
use kernel_macros::gpu_library;
use std::any::TypeId;
use std::marker::PhantomData;

/// The most warps that a block has on any device.
pub const MAX_WARPS: usize = 1024 / warp::MIN_SIZE;
/// One for what each warp gives, then one for what each gets.
const SLOTS: usize = 2 * MAX_WARPS;

struct Slots<T>(PhantomData<T>);

impl<T: DeviceValue> Slots<T> {
    const NEED: Need = {
        let fits = T::ALIGN <= SHARED_ALIGN;
        assert!(fits, "a block cannot combine values that are aligned to more than 16 bytes");
        Need::Shared { site: TypeId::of::<Self>(), len: SLOTS, bytes: SLOTS * T::SIZE }
    };
}

/// Whether the compiler knows that the block is of whole warps, and all of them come to this place.
#[gpu_library]
#[intrinsic(BlockIsWhole)]
pub fn is_whole() -> bool;

#[gpu_library]
#[needs(Slots::<T>::NEED)]
#[intrinsic(WriteSlot)]
pub fn write_slot<T: DeviceValue>(slot: usize, value: T);

/// If the thread that was to write the slot has panicked, it gives `stand_in` or any other value.
#[gpu_library]
#[needs(Slots::<T>::NEED)]
#[intrinsic(ReadSlot)]
pub fn read_slot<T: DeviceValue>(slot: usize, stand_in: T) -> T;

/// A barrier that gives the mask of the warps that came. One lane of each brings its warp's `bit`,
/// and the others zero. `all` is the mask of a block of `threads` from which none has left.
#[gpu_library]
#[cooperates]
#[needs(TALLY)]
#[intrinsic(SyncWarps)]
pub fn sync_warps(bit: u32, all: u32, threads: u32) -> u32;

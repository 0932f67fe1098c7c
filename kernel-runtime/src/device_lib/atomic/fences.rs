//! Fences, which order a thread's accesses to memory as other threads see them.

use crate::executor::checked::{self, Fence};
use kernel_macros::gpu_library;
use std::sync::atomic::{Ordering, fence};

macro_rules! fences {
    ($($(#[$doc:meta])* $visibility:vis fn $name:ident = $intrinsic:ident, $ordering:ident, $fence:ident;)*) => {$(
        $(#[$doc])*
        #[gpu_library(real)]
        #[inline]
        #[track_caller]
        #[intrinsic($intrinsic)]
        $visibility fn $name() {
            checked::fence(Fence::$fence);
            fence(Ordering::$ordering);
        }
    )*};
}

fences! {
    /// As [`fence_device`], for the threads of this block only.
    pub fn fence_block = FenceBlock, SeqCst, Block;
    /// Makes every thread of the device see this thread's earlier accesses before its later ones.
    ///
    /// It is sequentially consistent, and waits for no thread. To publish data, write it, fence,
    /// and store to an [`Atomic`](super::Atomic). To receive it, load that atomic, fence, and read.
    pub fn fence_device = FenceDevice, SeqCst, Device;
    /// As [`fence_device`], for the host and other devices too.
    pub fn fence_system = FenceSystem, SeqCst, Device;
    pub(super) fn acquire = Acquire, Acquire, Acquire;
    pub(super) fn release = Release, Release, Release;
}

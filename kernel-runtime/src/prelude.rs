//! What most programs need: `use kernel_runtime::prelude::*;`.

pub use crate::auto_block;
pub use crate::{AsVectors, HalfFunctions, Vector, bf16, f16};
pub use crate::{Atomic, device_wide, fence_block, fence_device, fence_system, warp};
pub use crate::{Backend, Buffer, Device, DeviceCell, ReadSlice, SpecialFunctions, cover};
pub use crate::{DeviceSlice, Event, Graph, PinnedBuffer, Stream};
pub use crate::{FastMath, LoadStreaming, StoreStreaming, dot4_i8, dot4_u8, gpu_native};
pub use crate::{Lent, OwnedChunks, View2, View3, ViewMut2, ViewMut3};
pub use crate::{
    block, shared, sync_threads, sync_threads_all, sync_threads_any, sync_threads_count,
};
pub use crate::{block_dim, block_idx, global_idx, grid_dim, grid_stride, thread_idx};
pub use kernel_macros::{gpu_device, gpu_kernel, kernel, launch, lend, tune, variant};

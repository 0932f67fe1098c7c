#![doc = include_str!("front_page.md")]

// The macros name this crate by its absolute path, and the device library uses them too.
extern crate self as kernel_runtime;

mod autotune;
mod backend;
mod cache;
mod deploy;
mod device;
pub mod device_wide;
mod divert;
mod doctor;
mod error;
mod graph;
mod kernel;
mod language;
mod launch;
mod link;
mod machine_code;
mod memory;
pub mod prelude;
mod printing;
mod stream;
mod support;
mod vendor;

pub use autotune::{ProblemSize, Trial, Tuned};
pub use backend::Backend;
pub use backend::cpu::CpuPath;
pub use deploy::{Export, Precompile, Progress};
pub use device::{Device, MemoryInfo};
pub use doctor::{BackendDiagnosis, Diagnosis, doctor};
pub use error::{Error, ErrorKind, KernelPanic, Result};
pub use graph::{Graph, Recording};
pub use half::{bf16, f16};
pub use kernel::{
    Check, Compiled, Kernel, Location, Occupancy, Param, ParamKind, Resources, Variant,
    find_kernel, kernels,
};
pub use kernel_macros::{
    Pod, gpu_device, gpu_kernel, gpu_native, kernel, launch, lend, tune, variant,
};
pub use language::HalfFunctions;
pub use language::block::barrier::{
    sync_threads, sync_threads_all, sync_threads_any, sync_threads_count,
};
pub use language::block::{self, shared::SharedElement};
pub use language::{AsVectors, FloatLane, Lane, Vector};
pub use language::{Atomic, AtomicInteger, AtomicNumber, fence_block, fence_device, fence_system};
pub use language::{
    DeviceCell, DeviceValue, Dim3, Element, GridStride, ReadSlice, SpecialFunctions, block_dim,
    block_idx, global_idx, grid_dim, grid_stride, thread_idx,
};
pub use language::{FastMath, LoadStreaming, StoreStreaming, dot4_i8, dot4_u8};
pub use language::{Number, warp};
pub use language::{OwnedChunks, OwnedChunksIter, matrix};
pub use language::{View, View2, View3, ViewMut2, ViewMut3};
pub use launch::{Arg, Call, Cover, Domain, Extent, Grid, KernelParameter, Launch, Lent, cover};
pub use launch::{Block, BlockSize, auto_block, with_shared_bytes};
pub use memory::{Buffer, DeviceSlice, PinnedBuffer};
pub use stream::{Event, Loan, Stream};
pub use vendor::Unavailable;

// Through a glob, so that our derive hides the one that `bytemuck` may export beside its trait.
pub use pod_trait::*;
mod pod_trait {
    #[doc(no_inline)]
    pub use bytemuck::Pod;
}

/// What the macros' expansions refer to. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::autotune::{Tuner, Walk};
    pub use crate::backend::cpu::{CpuArguments, Threads, split};
    pub use crate::kernel::{BROKEN_KERNEL, Descriptor, Instances, KernelType, Options};
    pub use crate::language::private::*;
    pub use crate::launch::call::{KernelFunction, Prepared, SafeKernel, UnsafeKernel, kernel_of};
    pub use crate::launch::{Arguments, Target, lent, literal};
    pub use crate::link::private::*;
    pub use inventory;
    /// What `println!` and its kin expand to.
    pub mod printing {
        pub use crate::printing::private::*;
        /// The same, under the name of the macro that the user wrote, for the probe to confirm.
        pub mod instead_of {
            pub use crate::__private::printing::{
                self as print, self as println, self as eprint, self as eprintln, self as dbg,
            };
        }
    }
}

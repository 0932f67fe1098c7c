#![doc = include_str!("front_page.md")]

// The macros name this crate by its absolute path, and the device library uses them too.
extern crate self as kernel_runtime;

// Layers, lowest first: `append_map`, `cell`, `error`, `poison`, `printing`, `executor`, `describe`,
// `device_lib`, `jit`, `backend`, `host`, `graph`, `deploy`, `doctor`, `autotune`, `device_wide`, `prelude`.
mod append_map;
mod autotune;
mod backend;
mod cell;
mod deploy;
mod describe;
mod device_lib;
pub mod device_wide;
mod doctor;
mod error;
mod executor;
mod graph;
mod host;
mod jit;
mod poison;
pub mod prelude;
mod printing;

pub use autotune::{ProblemSize, Trial, Tuned};
pub use backend::{
    Backend, BlockSize, Device, Event, Kernel, MemoryInfo, Param, ParamKind, Stream,
};
pub use cell::DeviceCell;
pub use deploy::{Export, Precompile, Progress};
pub use device_lib::HalfFunctions;
pub use device_lib::block::barrier::{
    sync_threads, sync_threads_all, sync_threads_any, sync_threads_count,
};
pub use device_lib::block::{self, shared::SharedElement};
pub use device_lib::{AsVectors, FloatLane, Lane, Vector};
pub use device_lib::{
    Atomic, AtomicInteger, AtomicNumber, fence_block, fence_device, fence_system,
};
pub use device_lib::{
    DeviceValue, Dim3, Element, GridStride, ReadSlice, SpecialFunctions, block_dim, block_idx,
    global_idx, grid_dim, grid_stride, thread_idx,
};
pub use device_lib::{FastMath, LoadStreaming, StoreStreaming, dot4_i8, dot4_u8};
pub use device_lib::{Number, warp};
pub use device_lib::{OwnedChunks, OwnedChunksIter, matrix};
pub use device_lib::{View, View2, View3, ViewMut2, ViewMut3};
pub use doctor::{BackendDiagnosis, Diagnosis, doctor};
pub use error::{Error, ErrorKind, KernelPanic, Result};
pub use executor::CpuPath;
pub use graph::{Graph, Recording};
pub use half::{bf16, f16};
pub use host::launch::{
    Arg, Block, Call, Cover, Domain, Extent, Grid, KernelParameter, Launch, Lent,
};
pub use host::launch::{auto_block, cover, with_shared_bytes};
pub use host::{Buffer, Compiled, DeviceSlice, Loan, Occupancy, PinnedBuffer, Resources, Variant};
pub use host::{find_kernel, kernels};
pub use kernel_compiler::{Check, Location};
pub use kernel_driver::Unavailable;
pub use kernel_macros::{
    Pod, gpu_device, gpu_kernel, gpu_native, kernel, launch, lend, tune, variant,
};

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
    pub use crate::backend::{
        Arguments, BROKEN_KERNEL, CpuArguments, Descriptor, Instances, KernelType,
    };
    pub use crate::describe::*;
    pub use crate::device_lib::private::*;
    pub use crate::executor::Threads;
    pub use crate::host::launch::call::{
        KernelFunction, Prepared, SafeKernel, UnsafeKernel, kernel_of,
    };
    pub use crate::host::launch::{Target, lent, literal};
    pub use inventory;
    /// What a kernel's split copy calls.
    pub mod split {
        pub use crate::device_lib::private::plain;
        pub use crate::executor::split::*;
    }
    /// What `println!` and its kin expand to.
    pub mod printing {
        pub use crate::device_lib::printing::*;
        pub use crate::executor::print_from_kernel;
        pub use kernel_compiler::abi::Outlet;
        /// The same, under the name of the macro that the user wrote, for the probe to confirm.
        pub mod instead_of {
            pub use crate::__private::printing::{
                self as print, self as println, self as eprint, self as eprintln, self as dbg,
            };
        }
    }
}

//! What code inside a kernel can use.

mod atomic;
pub mod block;
mod cell;
mod chunks;
mod half;
mod library;
pub mod matrix;
mod number;
mod position;
pub mod printing;
mod special;
mod split_position;
mod tuning;
mod value;
mod vector;
mod view;
pub mod warp;

pub use atomic::{Atomic, AtomicInteger, AtomicNumber, fence_block, fence_device, fence_system};
pub use cell::{Element, ReadSlice};
pub use chunks::{OwnedChunks, OwnedChunksIter};
pub use half::HalfFunctions;
pub use number::Number;
pub use position::{
    Dim3, GridStride, block_dim, block_idx, global_idx, grid_dim, grid_stride, thread_idx,
};
pub use special::SpecialFunctions;
pub use tuning::{FastMath, LoadStreaming, StoreStreaming, dot4_i8, dot4_u8};
pub use value::DeviceValue;
pub use vector::{AsVectors, FloatLane, Lane, Vector};
pub(crate) use view::check_shape;
pub use view::{View, View2, View3, ViewMut2, ViewMut3};

pub(crate) mod private {
    /// What `shared!` expands to.
    pub mod shared {
        pub use super::super::block::shared::{array, dynamic};
    }
    pub use super::cell::{access as cell, plain};
    pub use super::library::{attempt, functions, in_scope, operators, rivals, traits, twins};
    pub use super::tuning::unroll;
    pub use super::value::{Encoder, FieldLayout, PodField, StructLayout, has_gpu_layout};
    pub use bytemuck::{self, Pod};
}

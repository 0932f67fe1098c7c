//! Safe and portable ways to the instructions and hints that fast kernels use.

mod dot;
mod fast_math;
mod streaming;

pub use dot::{dot4_i8, dot4_u8};
pub use fast_math::FastMath;
pub use streaming::{LoadStreaming, StoreStreaming};

use kernel_macros::gpu_library;

/// What `#[unroll(times)]` puts at the top of a loop's body. Zero stands for a bare `#[unroll]`.
#[gpu_library(real)]
#[inline(always)]
#[intrinsic(Unroll)]
pub fn unroll(_times: usize) {}

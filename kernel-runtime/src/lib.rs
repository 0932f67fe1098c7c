//! GPU kernels in ordinary Rust, for NVIDIA, AMD and the CPU.

// The macros name this crate by its absolute path, and the device library uses them too.
extern crate self as kernel_runtime;

mod language;
mod link;
mod vendor;

pub use kernel_macros::gpu_device;
pub use language::{DeviceCell, DeviceValue, Element};
pub use vendor::Unavailable;

/// What the macros' expansions refer to. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::language::private::*;
    pub use crate::link::private::*;
}

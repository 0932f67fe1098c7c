//! What most programs need: `use kernel_runtime::prelude::*;`.

pub use crate::{Backend, Buffer, Device, DeviceCell, cover};
pub use kernel_macros::{gpu_device, gpu_kernel, kernel, launch};

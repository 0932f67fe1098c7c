//! The typed interface that programs call: devices, buffers, streams, launches and kernels' handles.

mod device;
pub(crate) mod intercept;
mod kernel;
pub(crate) mod launch;
mod memory;
mod stream;

pub use kernel::{Compiled, Occupancy, Resources, Variant, find_kernel, kernels};
pub use memory::{Buffer, DeviceSlice, PinnedBuffer};
pub use stream::Loan;

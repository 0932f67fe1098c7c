//! GPUs and what lives on them.
//!
//! - Every call first makes its GPU current on the calling thread, so any thread may use any
//!   handle, whatever other code did to that thread's context.
//! - A call that may do more than queue work is made in relaxed capture mode. See `capture`.
//! - Every handle frees what it owns when dropped, and ignores failure: the context may be lost,
//!   or the process on its way out.

mod capture;
mod device;
mod error;
mod event;
mod function;
mod graph;
mod load;
mod memory;
mod occupancy;
mod pool;
mod stream;
#[cfg(all(test, target_os = "linux"))]
mod tests;

pub use device::Gpu;
pub use error::DriverError;
pub use event::Event;
pub use function::Function;
pub use graph::{Graph, Node, Transfer};
pub use load::{describe_driver, gpus, wants_audits};
pub use memory::{DeviceMemory, MappedMemory};
pub use pool::Pool;
pub use stream::Stream;

use super::Vendor;
use super::sys::Call;
use super::sys::driver::DriverApi;

type Result<T> = std::result::Result<T, DriverError>;

/// A driver's functions.
struct Driver {
    vendor: Vendor,
    api: DriverApi,
}

impl Driver {
    #[inline]
    fn check(&self, call: Call) -> Result<()> {
        if call.succeeded() { Ok(()) } else { Err(DriverError::new(self, call)) }
    }

    /// Makes a call that answers through a pointer.
    fn get<T: bytemuck::Zeroable>(
        &self,
        call: impl FnOnce(&DriverApi, &mut T) -> Call,
    ) -> Result<T> {
        let mut value = T::zeroed();
        self.check(call(&self.api, &mut value)).map(|()| value)
    }
}

//! Memory that CUDA allocates and frees in a stream's order.
//!
//! HIP has the same calls, which are not used. Its pool hands a block out while work still uses it:
//! to the stream that allocated it, and to one that waits for an event from before the free. ROCm
//! 6.2 and 6.3 also give a block of any size to the smallest request.

use super::{DeviceMemory, Gpu, Result, Stream};
use crate::Vendor;
use crate::sys::driver::*;

/// A pool of our own, so that other libraries' settings stay as they are.
pub struct Pool {
    gpu: &'static Gpu,
    raw: RawPool,
}

impl Gpu {
    /// `None` if the GPU has no pools that can be trusted.
    pub fn create_pool(&'static self) -> Result<Option<Pool>> {
        let which = CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED;
        // SAFETY: the pointer is to a live integer.
        let has_pools =
            || self.get(|api, to| unsafe { api.device_attribute(to, which, self.device) });
        if self.vendor() == Vendor::Hip || has_pools()? == 0 {
            return Ok(None);
        }
        let properties = PoolProperties::pinned_on(self.device);
        // SAFETY: both pointers are to live values.
        let raw = self.get(|api, to| unsafe { api.create_pool(to, &properties) })?;
        let pool = Pool { gpu: self, raw };
        // By default a pool gives its memory back at every wait, and must then map it again.
        let (which, mut keep) = (CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, u64::MAX);
        // SAFETY: the pool is alive, and this attribute is a `u64`.
        self.call(|api| unsafe { api.set_pool_attribute(raw, which, (&raw mut keep).cast()) })?;
        Ok(Some(pool))
    }
}

impl Pool {
    /// Gives back what it holds unused, as far as the host has waited for its frees.
    pub fn trim(&self) -> Result<()> {
        // SAFETY: the pool is alive.
        self.gpu.call(|api| unsafe { api.trim_pool(self.raw, 0) })
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // SAFETY: this value owns the pool. The driver keeps it while any of its memory is in use.
        self.gpu.dispose(|api| unsafe { api.destroy_pool(self.raw) });
    }
}

impl Stream {
    /// Like [`Gpu::allocate`], for work that comes after this point of the stream. The pool is of
    /// the same GPU, and `bytes` is not zero.
    pub fn allocate(&self, pool: &Pool, bytes: usize) -> Result<DeviceMemory> {
        self.check_not_captured()?;
        let gpu = self.gpu;
        // SAFETY: the pool and the stream are alive, and the pointer is to a live integer.
        let address =
            gpu.get(|api, to| unsafe { api.allocate_pooled(to, bytes, pool.raw, self.raw) })?;
        Ok(DeviceMemory { gpu, address, bytes, is_pooled: true })
    }

    /// Queues freeing pooled memory of this GPU, and leaves it empty if that succeeds.
    ///
    /// # Safety
    /// All work on it is over, or is ordered before this point of the stream.
    pub unsafe fn free(&self, memory: &mut DeviceMemory) -> Result<()> {
        // SAFETY: the caller's promise.
        self.call(|api| unsafe { api.free_pooled(memory.address, self.raw) })?;
        (memory.address, memory.bytes, memory.is_pooled) = (0, 0, false);
        Ok(())
    }
}

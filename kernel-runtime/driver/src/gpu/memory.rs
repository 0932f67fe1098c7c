//! Memory on a GPU, and host memory that a GPU can reach.

use std::ffi::c_void;

use super::{Gpu, Result};
use crate::sys::driver::HOST_MAPPED;

/// An allocation on a GPU. It must outlive the work that uses it.
pub struct DeviceMemory {
    pub(super) gpu: &'static Gpu,
    pub(super) address: u64,
    pub(super) bytes: usize,
    pub(super) is_pooled: bool,
}

/// Page-locked host memory that kernels can reach. It must outlive the work that uses it.
pub struct MappedMemory {
    gpu: &'static Gpu,
    host: *mut c_void,
    address: u64,
}

// SAFETY: it owns its allocation, which any thread may free.
unsafe impl Send for MappedMemory {}
// SAFETY: it hands out only raw addresses.
unsafe impl Sync for MappedMemory {}

impl Gpu {
    /// Allocates uninitialised memory, aligned to 256 bytes. Zero bytes get the address zero.
    pub fn allocate(&'static self, bytes: usize) -> Result<DeviceMemory> {
        let address = match bytes {
            0 => 0,
            // SAFETY: the pointer is to a live integer.
            _ => self.get(|api, address| unsafe { api.allocate(address, bytes) })?,
        };
        Ok(DeviceMemory { gpu: self, address, bytes, is_pooled: false })
    }

    /// Allocates zeroed host memory and maps it into this GPU's address space.
    pub fn allocate_mapped(&'static self, bytes: usize) -> Result<MappedMemory> {
        let flags = HOST_MAPPED[self.vendor()];
        // SAFETY: the pointer is to a live pointer.
        let host = self.get(|api, host| unsafe { api.allocate_host(host, bytes.max(1), flags) })?;
        let mut memory = MappedMemory { gpu: self, host, address: 0 };
        // SAFETY: the allocation is new, and has that many bytes.
        unsafe { memory.host().write_bytes(0, bytes) };
        // SAFETY: `host` was allocated as mapped, and the flags must be zero.
        memory.address = self.get(|api, to| unsafe { api.mapped_address(to, host, 0) })?;
        Ok(memory)
    }

    /// The bytes that are free, and those that there are in all.
    pub fn memory(&self) -> Result<(usize, usize)> {
        // SAFETY: both pointers are to live integers.
        self.get(|api, [free, total]: &mut [usize; 2]| unsafe { api.memory(free, total) })
            .map(Into::into)
    }
}

impl DeviceMemory {
    /// Whether [`Stream::free`](super::Stream::free) can take it.
    pub fn is_pooled(&self) -> bool {
        self.is_pooled
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    #[inline]
    pub fn address(&self) -> u64 {
        self.address
    }
}

impl MappedMemory {
    /// Its address for the host.
    #[inline]
    pub fn host(&self) -> *mut u8 {
        self.host.cast()
    }

    /// Its address for kernels.
    #[inline]
    pub fn address(&self) -> u64 {
        self.address
    }
}

impl Drop for DeviceMemory {
    fn drop(&mut self) {
        if self.address != 0 {
            // SAFETY: this value owns the allocation.
            self.gpu.dispose(|api| unsafe { api.free(self.address) });
        }
    }
}

impl Drop for MappedMemory {
    fn drop(&mut self) {
        // SAFETY: this value owns the allocation.
        self.gpu.dispose(|api| unsafe { api.free_host(self.host) });
    }
}

//! A device, and its properties.

use super::{Backend, Engine};
use crate::backend::{Limits, gpu};
use crate::{Error, ErrorKind, Result};
use kernel_support::record::Writer;
use std::fmt;

/// A GPU, or the CPU. Handles are cheap to clone, and equal if they name the same device.
#[derive(Clone)]
pub struct Device(pub(in crate::backend) &'static DeviceState);

/// There is one for each device, and it lasts as long as the process.
pub(in crate::backend) struct DeviceState {
    pub backend: Backend,
    pub ordinal: usize,
    pub name: String,
    pub warp_size: usize,
    pub limits: Limits,
    pub(super) engine: Engine,
}

impl Device {
    /// The backend that runs this device's kernels.
    pub fn backend(&self) -> Backend {
        self.0.backend
    }

    /// The name that the driver gives the device, such as `NVIDIA H100 80GB HBM3`.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The number of threads in a warp.
    pub fn warp_size(&self) -> usize {
        self.0.warp_size
    }

    /// The most shared memory that a block can have, static and dynamic together.
    pub fn max_shared_bytes(&self) -> usize {
        self.0.limits.shared_bytes
    }

    /// Its number among its vendor's GPUs, as `cuDeviceGet` and `hipSetDevice` take it.
    pub fn ordinal(&self) -> usize {
        self.0.ordinal
    }

    /// Makes the device's primary context current on this thread, for a library that expects that.
    ///
    /// This crate never needs it: each of its calls sets the context, and leaves it set.
    ///
    /// # Errors
    /// If the driver fails.
    pub fn make_current(&self) -> Result<()> {
        self.on_gpu().map_or(Ok(()), gpu::Context::make_current)
    }

    /// The same backend with warps of `warp_size` threads. The CPU has both 32 and 64, as two
    /// devices, of which `GPU_KERNEL_CPU_WARP_SIZE` picks the default.
    ///
    /// # Errors
    /// If the backend has no such width. A GPU has only its own.
    pub fn with_warp_size(&self, warp_size: usize) -> Result<Self> {
        let (found, widths) = match self.0.engine {
            Engine::Cpu(_) => (self.backend().cpu(warp_size), "32 or 64".into()),
            Engine::Gpu(_) => (
                (warp_size == self.warp_size()).then(|| self.clone()),
                self.warp_size().to_string(),
            ),
        };
        found.ok_or_else(|| {
            let message = format!("{self} has no warps of {warp_size} threads, only of {widths}");
            Error::new(ErrorKind::InvalidSetting, message)
        })
    }

    /// How much memory a GPU has, or `None` on the CPU.
    ///
    /// # Errors
    /// If the driver fails.
    pub fn memory_info(&self) -> Result<Option<MemoryInfo>> {
        let measured = self.on_gpu().map(gpu::Context::memory).transpose()?;
        Ok(measured.map(|(free_bytes, total_bytes)| MemoryInfo { free_bytes, total_bytes }))
    }

    /// Waits for all work on the device, and gives the memory of dropped buffers back to the driver,
    /// for other processes to use. Until then it is kept for new buffers.
    ///
    /// # Errors
    /// If the driver fails.
    pub fn release_unused_memory(&self) -> Result<()> {
        self.on_gpu().map_or(Ok(()), gpu::Context::release_unused_memory)
    }

    /// A number that no other device has.
    #[inline]
    pub(crate) fn id(&self) -> usize {
        std::ptr::from_ref(self.0).addr()
    }

    /// Whether a time that is taken on it says anything about a kernel.
    pub(crate) fn is_worth_timing(&self) -> bool {
        self.backend() != Backend::Checked
    }

    /// Adds to a key all that a kernel's speed on it depends on.
    pub(crate) fn identify<'k>(&self, key: &'k mut Writer) -> &'k mut Writer {
        let Some(gpu::Context { gpu, .. }) = self.on_gpu() else {
            key.number(rayon_core::current_num_threads() as u64).number(self.warp_size() as u64);
            return key.number(cfg!(debug_assertions).into());
        };
        key.text(&gpu.arch().to_string()).number(gpu.limits().multiprocessors.into());
        gpu.target().iter().fold(key, |key, target| key.digest(target.identity()))
    }

    #[inline]
    pub(in crate::backend) fn on_gpu(&self) -> Option<&'static gpu::Context> {
        if let Engine::Gpu(context) = &self.0.engine { Some(context) } else { None }
    }
}

/// What [`Device::memory_info`] gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryInfo {
    /// What no process holds. Memory that is kept for new buffers is not among it.
    pub free_bytes: usize,
    /// All that the GPU has.
    pub total_bytes: usize,
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Device {}

/// Prints as `cuda:0 (NVIDIA H100 80GB HBM3)`.
impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{} ({})", self.0.backend, self.0.ordinal, self.0.name)
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

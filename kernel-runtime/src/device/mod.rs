//! Devices, and the choice among them.

mod priority;

use crate::backend::{Backend, Engine, cpu, gpu};
use crate::launch::Limits;
use crate::{Error, ErrorKind, Result};
use once_cell::sync::OnceCell;
use std::fmt;

/// A GPU, or the CPU. Handles are cheap to clone, and equal if they name the same device.
#[derive(Clone)]
pub struct Device(pub(crate) &'static DeviceState);

/// There is one for each device, and it lasts as long as the process.
pub(crate) struct DeviceState {
    pub backend: Backend,
    pub ordinal: usize,
    pub name: String,
    pub warp_size: usize,
    pub limits: Limits,
    pub engine: Engine,
}

impl Device {
    /// The first usable device in the order of `GPU_KERNEL_BACKENDS`, by default `cuda,hip,cpu`.
    /// The choice is made once in a process.
    ///
    /// # Errors
    /// If the variable holds an unknown name, or only backends that cannot be used.
    pub fn best() -> Result<Self> {
        static BEST: OnceCell<Result<Device>> = OnceCell::new();
        BEST.get_or_init(|| Self::select(&priority::from_environment()?)).clone()
    }

    /// The first device of the first usable backend in the list.
    ///
    /// # Errors
    /// If none can be used. The message gives each one's reason, and the places tried.
    pub fn select(backends: &[Backend]) -> Result<Self> {
        priority::first_usable(backends)
    }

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

    /// The same backend with warps of `warp_size` threads. The CPU has both 32 and 64, as two
    /// devices, of which `GPU_KERNEL_CPU_WARP_SIZE` picks the default.
    ///
    /// # Errors
    /// If the backend has no such width. A GPU has only its own.
    pub fn with_warp_size(&self, warp_size: usize) -> Result<Self> {
        let (found, widths) = match self.0.engine {
            Engine::Cpu => (cpu::device_of_width(self.backend(), warp_size), "32 or 64".into()),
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

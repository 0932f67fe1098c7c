//! The backends. Each allocates, copies, launches and waits, and trusts what it is given:
//! `launch` has checked the arguments, the limits and the buffers' device.

pub(crate) mod checked;
pub(crate) mod cpu;
pub(crate) mod gpu;

use crate::vendor::Vendor;
use crate::{Device, Error, ErrorKind, Result, Unavailable};
use std::fmt;
use std::str::FromStr;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What runs a device's kernels.
#[expect(clippy::large_enum_variant, reason = "each device has one, and a box would slow a launch")]
pub(crate) enum Engine {
    Cpu,
    Gpu(gpu::Context),
}

/// No lock of a backend guards anything that a panic could leave half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A way to run kernels. It parses from its name, in any case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// NVIDIA GPUs, through NVRTC and the CUDA driver.
    Cuda,
    /// AMD GPUs, through hipRTC and the HIP runtime. `rocm` is another name for it.
    Hip,
    /// The kernel's Rust body, on all cores.
    Cpu,
    /// The CPU on one core, with checks. A launch fails with [`ErrorKind::Check`] if threads race,
    /// read shared memory that nothing wrote, wait at different barriers or shuffle from absent lanes.
    ///
    /// ```
    /// use kernel_runtime::prelude::*;
    ///
    /// #[gpu_kernel]
    /// fn count(total: &mut [u32]) {
    ///     total[0] += 1;
    /// }
    ///
    /// let mut total = Device::select(&[Backend::Checked])?.zeros(1)?;
    /// let error = launch!(count, 1, 2, (&mut total,)).unwrap_err();
    /// assert!(error.to_string().contains("a race on element 0 of `total`"));
    /// # Ok::<(), kernel_runtime::Error>(())
    /// ```
    Checked,
}

impl Backend {
    /// Every backend. The first three are the default order of priority.
    pub const ALL: &[Self] = &[Self::Cuda, Self::Hip, Self::Cpu, Self::Checked];

    /// The backend's status: its devices, with the one that [`Device::select`] picks first.
    ///
    /// Only that one has been opened. The first call loads the backend's libraries.
    ///
    /// # Errors
    /// Why the backend cannot be used, where its libraries were looked for, and what to do.
    pub fn devices(self) -> Result<Vec<Device>, Unavailable> {
        let Some(vendor) = self.vendor() else { return Ok(vec![cpu::device(self)?]) };
        let first = vendor.first_ready_gpu()?.ordinal();
        let mut devices = gpu::devices(self, vendor)?.to_vec();
        devices[..=first].rotate_right(1);
        Ok(devices)
    }

    pub(crate) fn vendor(self) -> Option<Vendor> {
        match self {
            Self::Cuda => Some(Vendor::Cuda),
            Self::Hip => Some(Vendor::Hip),
            Self::Cpu | Self::Checked => None,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        self.vendor().map_or(if self == Self::Cpu { "cpu" } else { "checked" }, Vendor::name)
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let is = |known: &str| known.eq_ignore_ascii_case(name.trim());
        let found = Self::ALL.iter().copied().find(|backend| is(backend.name()));
        found.or(is("rocm").then_some(Self::Hip)).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|backend| backend.name()).collect();
            let message = format!("`{name}` is no backend: the names are {}", names.join(", "));
            Error::new(ErrorKind::InvalidSetting, message)
        })
    }
}

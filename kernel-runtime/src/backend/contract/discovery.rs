//! The backends, and the devices that each has.

use super::device::DeviceState;
use super::{Device, Engine};
use crate::backend::gpu::{self, availability};
use crate::backend::{Limits, cpu};
use crate::{Error, ErrorKind, Result, Unavailable, executor};
use kernel_driver::{Gpu, Target, Vendor};
use once_cell::sync::{Lazy, OnceCell};
use std::fmt;
use std::str::FromStr;

const WARP_VARIABLE: &str = "GPU_KERNEL_CPU_WARP_SIZE";
const CPU_WARP_SIZES: [usize; 2] = [32, 64];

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
        static GPUS: [OnceCell<Vec<Device>>; 2] = [const { OnceCell::new() }; 2];
        let Some(vendor) = self.vendor() else { return Ok(vec![self.default_cpu()?]) };
        let first = availability::first_ready(vendor)?.ordinal();
        let gpus = kernel_driver::gpus(vendor)?;
        let describe = || gpus.iter().map(|gpu| self.gpu(gpu)).collect();
        let mut devices = GPUS[vendor as usize].get_or_init(describe).clone();
        devices[..=first].rotate_right(1);
        Ok(devices)
    }

    /// For the doctor: a line for each library that was found, and for each device, usable or not.
    pub(crate) fn describe(self) -> [Vec<String>; 2] {
        let Some(vendor) = self.vendor() else {
            let line = |cpu: Device| format!("{cpu}, warps of {}", cpu.warp_size());
            return [Vec::new(), Vec::from_iter(self.default_cpu().map(line))];
        };
        let gpus = kernel_driver::gpus(vendor).unwrap_or_default().iter();
        let gpus = gpus.map(availability::describe).collect();
        let driver = kernel_driver::describe_driver(vendor).into_iter();
        [driver.chain(Target::describe_compilers(vendor)).collect(), gpus]
    }

    /// Whose C++ it compiles.
    pub(crate) fn vendor_for_source(self) -> Result<Vendor> {
        self.vendor().ok_or_else(|| {
            let message = format!("{self} runs a kernel's Rust: only cuda and hip have source");
            Error::new(ErrorKind::InvalidSetting, message)
        })
    }

    fn gpu(self, gpu: &'static Gpu) -> Device {
        let limits = gpu.limits();
        Device(Box::leak(Box::new(DeviceState {
            backend: self,
            ordinal: gpu.ordinal(),
            name: gpu.name().to_owned(),
            warp_size: limits.warp_size as usize,
            limits: Limits {
                block_threads: limits.threads_per_block,
                block: limits.block,
                grid: limits.grid,
                axis_threads: limits.threads_per_dimension,
                shared_bytes: limits.shared_bytes as usize,
            },
            engine: Engine::Gpu(gpu::Context::new(gpu)),
        })))
    }

    /// The one whose warps are as wide as the environment says.
    fn default_cpu(self) -> Result<Device, Unavailable> {
        static SETTING: Lazy<String> = Lazy::new(|| {
            std::env::var_os(WARP_VARIABLE).unwrap_or_default().to_string_lossy().into_owned()
        });
        let width = match SETTING.trim() {
            "" => Some(CPU_WARP_SIZES[0]),
            text => text.parse().ok(),
        };
        width.and_then(|width| self.cpu(width)).ok_or_else(|| {
            let reason = format!("{WARP_VARIABLE} is {:?}", *SETTING);
            kernel_driver::misconfigured(self.name(), reason, "set it to 32 or 64, or unset it")
        })
    }

    pub(super) fn cpu(self, warp_size: usize) -> Option<Device> {
        const KINDS: [(Backend, cpu::Runner); 2] =
            [(Backend::Cpu, executor::run), (Backend::Checked, executor::checked::run)];
        static STATES: Lazy<[[DeviceState; 2]; 2]> = Lazy::new(|| {
            KINDS.map(|(backend, runner)| {
                std::array::from_fn(|ordinal| DeviceState {
                    backend,
                    ordinal,
                    name: format!("{} CPU{}", std::env::consts::ARCH, ["", ", 64 lanes"][ordinal]),
                    warp_size: CPU_WARP_SIZES[ordinal],
                    limits: Limits::PORTABLE,
                    engine: Engine::Cpu(runner),
                })
            })
        });
        let mut states = STATES.iter().flatten();
        states.find(|state| state.backend == self && state.warp_size == warp_size).map(Device)
    }

    fn vendor(self) -> Option<Vendor> {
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

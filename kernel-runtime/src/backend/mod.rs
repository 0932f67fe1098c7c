//! The backends. Each allocates, copies, launches and waits, and trusts what it is given:
//! `launch` has checked the arguments, the limits and the buffers' device.

pub(crate) mod cpu;

use crate::{Device, Error, ErrorKind, Result};
use std::fmt;
use std::str::FromStr;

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
}

impl Backend {
    /// Every backend, in the default order of priority.
    pub const ALL: &[Self] = &[Self::Cuda, Self::Hip, Self::Cpu];

    /// The backend's devices, of which there is at least one. The first call looks for them.
    ///
    /// # Errors
    /// Why the backend cannot be used.
    pub fn devices(self) -> Result<&'static [Device]> {
        match self {
            Self::Cpu => Ok(std::slice::from_ref(cpu::device())),
            _ => Err(Error::new(ErrorKind::Unavailable, format_args!("{self} is unavailable"))),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Cuda => "cuda",
            Self::Hip => "hip",
            Self::Cpu => "cpu",
        }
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

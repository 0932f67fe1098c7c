//! Compiling a kernel for a GPU that need not be present.

use crate::backend::gpu::compile_error;
use crate::vendor::{self, Arch};
use crate::{Error, ErrorKind, Kernel, Result};
use std::fmt;

/// A kernel's machine code for one architecture.
#[derive(Clone)]
pub struct Compiled {
    binary: Vec<u8>,
}

impl Compiled {
    /// The ELF file: a cubin for NVIDIA, or a code object for AMD.
    pub fn binary(&self) -> &[u8] {
        &self.binary
    }
}

impl fmt::Debug for Compiled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Compiled({} bytes)", self.binary.len())
    }
}

impl Kernel {
    /// Compiles the kernel for an architecture such as `sm_90` or `gfx90a`. It needs NVRTC or
    /// hipRTC, but no GPU and no driver.
    ///
    /// # Errors
    /// If no installed compiler knows the architecture, or the kernel does not compile.
    pub fn compile(&self, arch: &str) -> Result<Compiled> {
        let arch: Arch = arch.parse().map_err(compile_error)?;
        if let Some(why) = self.needs().missing_form(Some(&arch)) {
            let message = format!("kernel `{}` cannot run on {arch}: {why}", self.name());
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let source = self.program()?.source(arch.vendor().into());
        let binary = vendor::compile(&source, self.name(), &arch).map_err(compile_error)?;
        Ok(Compiled { binary })
    }
}

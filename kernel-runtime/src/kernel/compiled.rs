//! Compiling a kernel for a GPU that need not be present.

use crate::link::Program;
use crate::machine_code::Source;
use crate::vendor::{Arch, CompileError, Target};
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
        self.compile_program(&self.typical()?.program, arch)
    }

    pub(crate) fn compile_program(self, program: &Program, arch: &str) -> Result<Compiled> {
        let arch: Arch = arch.parse()?;
        if let Some(why) = self.needs().missing_form(Some(&arch)) {
            let message = format!("kernel `{}` cannot run on {arch}: {why}", self.name());
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let text = &program.source(arch.vendor().into());
        let target = Target::find(&arch, None).map_err(CompileError::from)?;
        let binary =
            Source { text, name: self.name(), entry: program.entry() }.build(&target)?.code;
        Ok(Compiled { binary })
    }
}

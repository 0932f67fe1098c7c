//! Compiling a kernel for a GPU that need not be present.

use super::{Occupancy, Resources};
use crate::backend::missing_form;
use crate::jit::Listing;
use crate::{Error, ErrorKind, Kernel, Result};
use kernel_driver::{Arch, Image, Multiprocessor, Target};
use std::fmt;

/// A kernel's machine code for one architecture.
#[derive(Clone)]
pub struct Compiled {
    kernel: Kernel,
    arch: Arch,
    image: Image,
}

impl Compiled {
    /// The ELF file: a cubin for NVIDIA, or a code object for AMD.
    pub fn binary(&self) -> &[u8] {
        &self.image.code
    }

    /// The PTX that the cubin was made from. AMD has none.
    pub fn ptx(&self) -> Option<&str> {
        Some(self.image.ptx.as_str()).filter(|ptx| !ptx.is_empty())
    }

    /// The registers and memory that it takes, as its compiler reported them.
    ///
    /// # Errors
    /// If the compiler reported none.
    pub fn resources(&self) -> Result<Resources> {
        let usage = self.image.usage(self.arch.vendor());
        let usage = usage.ok_or_else(|| self.unknown("resources", "its compiler reported none"))?;
        Ok(Resources::new(self.kernel, usage))
    }

    /// As [`Kernel::occupancy`], but worked out from NVIDIA's published limits, with no GPU.
    ///
    /// # Errors
    /// For AMD's architectures, and any other whose limits this release does not have.
    pub fn occupancy(&self, threads: usize, shared_bytes: usize) -> Result<Occupancy> {
        let room = Multiprocessor::of(&self.arch).ok_or_else(|| {
            self.unknown("occupancy", "only a driver has those limits, so use `Kernel::occupancy`")
        })?;
        let used = self.resources()?;
        let shared = used.shared_bytes.saturating_add(shared_bytes);
        let is_allowed = self.kernel.0.options.max_threads.is_none_or(|most| threads <= most.get());
        let blocks =
            if is_allowed { room.resident_blocks(threads, used.registers, shared) } else { 0 };
        Ok(Occupancy::new(blocks, threads, room.threads, Multiprocessor::WARP))
    }

    fn unknown(&self, what: &str, why: &str) -> Error {
        let (name, arch) = (self.kernel.name(), &self.arch);
        Error::new(
            ErrorKind::Unsupported,
            format!("cannot tell the {what} of `{name}` on {arch}: {why}"),
        )
    }
}

impl fmt::Debug for Compiled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Compiled({} for {}, {} bytes)",
            self.kernel.name(),
            self.arch,
            self.binary().len()
        )
    }
}

impl Kernel {
    /// Compiles the kernel for an architecture such as `sm_90` or `gfx90a`. It needs NVRTC or
    /// hipRTC, but no GPU and no driver. The result goes through the disk cache.
    ///
    /// # Errors
    /// If no installed compiler knows the architecture, or the kernel does not compile.
    pub fn compile(&self, arch: &str) -> Result<Compiled> {
        self.compile_listing(self.typical()?, arch)
    }

    pub(super) fn compile_listing(self, listing: &Listing, arch: &str) -> Result<Compiled> {
        let arch: Arch = arch.parse()?;
        self.check_form(&arch)?;
        let target = Target::find(&arch, None)?;
        let image = listing.source(arch.vendor()).build(&target)?;
        Ok(Compiled { kernel: self, arch, image })
    }

    /// Checks that each function that it reaches has a form for this architecture.
    pub(crate) fn check_form(self, arch: &Arch) -> Result<()> {
        missing_form(self.needs(), Some(arch)).map_or(Ok(()), |why| {
            let message = format!("kernel `{}` cannot run on {arch}: {why}", self.name());
            Err(Error::new(ErrorKind::Unsupported, message))
        })
    }
}

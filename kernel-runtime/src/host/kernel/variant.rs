//! The code that one launch would run, to look at or to compile ahead.

use crate::jit::Listing;
use crate::{Backend, Check, Compiled, Kernel, Result};
use kernel_compiler::abi::Sample;
use std::fmt;
use std::sync::Arc;

/// A kernel as a GPU would run it for one launch, from [`variant!`](crate::variant): with that
/// launch's block and `#[specialize]` values as constants, and without the checks that it cannot fail.
///
/// It prints as its name and constants: `matmul with block_dim() = (16, 16, 1), n = 768`.
#[derive(Clone)]
pub struct Variant {
    kernel: Kernel,
    listing: Arc<Listing>,
    constants: String,
}

impl Variant {
    pub(crate) fn of(kernel: Kernel, launch: &Sample<'_>) -> Result<Self> {
        let (listing, constants) = kernel.variants().foresee(launch)?;
        Ok(Self { kernel, listing: Arc::new(listing), constants })
    }

    pub(crate) fn listing(&self) -> &Listing {
        &self.listing
    }

    /// The kernel that it is a variant of.
    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    /// The C++ that a GPU backend compiles. It needs no GPU and no toolkit.
    ///
    /// # Errors
    /// If the backend runs the Rust body.
    pub fn source(&self, backend: Backend) -> Result<String> {
        Ok(self.listing.source(backend.vendor_for_source()?).text().into())
    }

    /// The checks that are left for this launch, in the order of the source.
    pub fn checks(&self) -> Vec<Check> {
        // It has just been compiled, so this cannot fail.
        self.listing.program.checks().unwrap_or_default()
    }

    /// Compiles it for an architecture such as `sm_90` or `gfx90a`, as [`Kernel::compile`] does.
    ///
    /// # Errors
    /// If no installed compiler knows the architecture, or the kernel does not compile.
    pub fn compile(&self, arch: &str) -> Result<Compiled> {
        self.kernel.compile_listing(&self.listing, arch)
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let constants = if self.constants.is_empty() { "no constants" } else { &self.constants };
        write!(f, "{} with {constants}", self.kernel.name())
    }
}

impl fmt::Debug for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Variant({self})")
    }
}

//! What can be learnt from a kernel's handle without launching it.

mod compiled;
mod registry;
mod resources;
mod variant;

pub use compiled::Compiled;
pub use registry::{find_kernel, kernels};
pub use resources::{Occupancy, Resources};
pub use variant::Variant;

use crate::jit::Listing;
use crate::{Backend, Check, Error, ErrorKind, Kernel, Result};

impl Kernel {
    /// The C++ for a GPU backend, with nothing specialised. It needs no GPU and no toolkit.
    /// [`variant!`](crate::variant) gives the code of one launch.
    ///
    /// # Errors
    /// If the backend runs the Rust body, or the kernel reaches code that has no C++ form.
    pub fn source(&self, backend: Backend) -> Result<String> {
        backend
            .vendor_for_source()
            .and_then(|vendor| Ok(self.typical()?.source(vendor).text().into()))
    }

    /// The checks that are left for a usual launch, in the order of the source. For those of one
    /// particular launch, use [`Variant::checks`]. It needs no GPU and no toolkit.
    ///
    /// # Errors
    /// If the kernel reaches code that has no C++ form.
    pub fn checks(&self) -> Result<Vec<Check>> {
        self.typical()?.program.checks().map_err(|it| Error::new(ErrorKind::Compile, it.0))
    }

    fn typical(self) -> Result<&'static Listing> {
        Ok(&self.variants().typical()?.listing)
    }
}

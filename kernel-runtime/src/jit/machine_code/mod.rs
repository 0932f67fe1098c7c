//! From a kernel's C++ to code that runs: shipped with the program, cached, or compiled now.

mod build;
mod dump;
mod load;
pub(crate) mod shipped;

pub(crate) use load::LoadError;
pub(crate) use shipped::{is_shipped, may_have_variant};

use crate::{Error, ErrorKind, Unavailable};
use kernel_driver::{CompileError, Gpu};

/// Checks that code can be had for a GPU: that some was shipped, or that there is a compiler.
pub(crate) fn check_supply(gpu: &Gpu) -> Result<(), Unavailable> {
    if shipped::serves(gpu) {
        return Ok(());
    }
    gpu.target().map(drop).map_err(|why| match shipped::obstacles(gpu) {
        Some(obstacles) => kernel_driver::with_reason(why, &obstacles),
        None => why,
    })
}

impl From<CompileError> for Error {
    fn from(error: CompileError) -> Self {
        let kind = match error {
            CompileError::UnknownArch(_) => ErrorKind::InvalidSetting,
            CompileError::Unavailable(_) => ErrorKind::Unavailable,
            CompileError::Failed(_) => ErrorKind::Compile,
        };
        Self::new(kind, error)
    }
}

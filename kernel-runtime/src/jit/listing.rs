//! One variant of a kernel, as C++.

use super::machine_code::Source;
use crate::{Error, ErrorKind, Result};
use kernel_compiler::abi::{Assumptions, Launches};
use kernel_compiler::description::{Input, Options};
use kernel_compiler::{Dialect, Program};
use kernel_driver::{DebugInfo, Mode, Vendor};
use kernel_support::digest::Digest;

/// One instance of a kernel, as far as compiling it goes.
pub(crate) struct Subject {
    pub name: &'static str,
    pub param_names: Vec<&'static str>,
    pub input: Input,
    /// With none, its programs are not stored.
    pub fingerprint: Option<Digest>,
}

/// A program, with the choices that it makes for a vendor's compiler.
pub(crate) struct Listing {
    /// The kernel's.
    pub name: &'static str,
    pub program: Program,
    mode: Mode,
}

impl Subject {
    pub(super) fn compile(
        &self,
        assumptions: &Assumptions,
        launches: Launches<'_>,
    ) -> Result<Listing> {
        let (name, Options { fuse, fast_math, .. }) = (self.name, self.input.options);
        let refuse = |why| {
            Error::new(ErrorKind::Compile, format!("kernel `{name}` cannot run on a GPU: {why}"))
        };
        let program = self.program(assumptions, launches).map_err(|it| refuse(it.0))?;
        let debug_info = DebugInfo::from_environment().map_err(refuse)?;
        let mode = Mode { fuse, fast_math, whole_language: program.has_raw_cpp, debug_info };
        Ok(Listing { name, program, mode })
    }
}

impl Listing {
    pub fn source(&self, vendor: Vendor) -> Source<'_> {
        let dialect = match vendor {
            Vendor::Cuda => Dialect::Cuda,
            Vendor::Hip => Dialect::Hip,
        };
        let text = self.mode.line() + &self.program.source(dialect);
        Source { text, name: self.name, entry: &self.program.entry }
    }

    pub fn has_source_of(&self, other: &Self) -> bool {
        self.mode == other.mode && self.program.text == other.program.text
    }
}

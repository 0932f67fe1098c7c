//! Links the C++ templates that a kernel reaches into one source text.

mod fault;

pub(crate) use fault::{FaultRecord, FaultSink, LaunchTag};

pub(crate) mod private {
    /// One function's template and holes.
    pub struct Function;
}

/// Which vendor's prelude a source text starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Cuda,
    Hip,
}

/// Why a kernel has no C++ source.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct LinkError(String);

/// What a thread on a GPU panicked with.
pub(crate) struct Panic {
    pub file: &'static str,
    pub line: u32,
    pub column: u32,
    pub message: String,
}

/// A kernel and everything that it reaches, as C++.
pub(crate) struct Program {
    entry: String,
}

impl Program {
    pub fn link(definition: fn() -> private::Function) -> Result<Self, LinkError> {
        let _ = definition;
        Err(LinkError("there is no linker yet".into()))
    }

    /// The name of the `extern "C" __global__` function.
    pub fn entry(&self) -> &str {
        &self.entry
    }

    pub fn source(&self, _dialect: Dialect) -> String {
        String::new()
    }

    /// Decodes a record that this program wrote.
    pub fn panic(&self, _record: &FaultRecord) -> Option<Panic> {
        None
    }
}

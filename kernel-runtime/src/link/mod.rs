//! Links the C++ templates that a kernel reaches into one source text.
//!
//! `describe` gathers templates and types from the expansions, `template` parses them, `lower`
//! turns each into plain C++ now that its types are known, and `prelude` adds what that C++ needs.

mod assumptions;
pub(crate) mod describe;
mod fault;
mod layout;
mod linker;
mod lower;
mod needs;
mod paths;
mod prelude;
mod premises;
mod print;
mod site;
mod template;
mod types;
mod wire;

pub(crate) use assumptions::{Assumptions, Launches, Sample};
pub(crate) use fault::{FaultRecord, FaultSink, LaunchTag};
pub(crate) use layout::Slot;
pub(crate) use needs::{Needs, SHARED_ALIGN};
pub(crate) use prelude::Dialect;
#[allow(unused_imports)]
pub(crate) use premises::{Fit, Premises};
pub(crate) use print::{PrintHeader, PrintSink};

pub(crate) mod private {
    pub use super::describe::*;
}

use crate::kernel::Options;
use crate::vendor::{DebugInfo, Mode};
use describe::Function;
use linker::Linker;
use site::Site;
use types::Types;

/// Lowering recurses through calls and expressions, and must not depend on its caller's stack.
const STACK_BYTES: usize = 64 << 20;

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
    mode: Mode,
    /// The same for every vendor.
    text: String,
    sites: Vec<Site>,
    types: Types,
    texts: Vec<String>,
    prints: bool,
    premises: Premises,
}

impl Program {
    pub fn link(
        definition: fn() -> Function,
        options: Options,
        _assumptions: &Assumptions,
        _launches: Launches<'_>,
    ) -> Result<Self, LinkError> {
        std::thread::Builder::new()
            .name("kernel linker".into())
            .stack_size(STACK_BYTES)
            .spawn(move || Self::link_here(&definition(), &options))
            .map_err(|error| LinkError(format!("cannot start a thread to link on: {error}")))?
            .join()
            .map_err(|_| LinkError("the linker failed, which is a bug in kernel-runtime".into()))?
    }

    fn link_here(kernel: &Function, options: &Options) -> Result<Self, LinkError> {
        let mut linker = Linker::reaching(kernel);
        linker.impostor.take().map_or(Ok(()), Err)?;
        let entry = lower::kernel(&mut linker, kernel, options)?;
        linker.define_texts();
        let Options { fuse, fast_math, .. } = *options;
        let debug_info = DebugInfo::from_environment().map_err(LinkError)?;
        let mode = Mode { fuse, fast_math, whole_language: linker.has_raw_cpp, debug_info };
        let (prints, folder) = (linker.prints, linker.folder);
        let Linker { mut types, statics, definitions, sites, texts, payload_words, polls, .. } =
            linker;
        let mut text = types.definitions();
        if !sites.is_empty() || polls {
            let state = if prints { "rs_Printer" } else { "rs_Panic" };
            text += &format!("typedef {state}<{payload_words}> Panic;\n");
        }
        text.extend([statics, lower::without_needless_warnings(definitions, polls)]);
        let text = paths::with_full_paths(&text, folder);
        Ok(Self { entry, mode, text, sites, types, texts, prints, premises: Premises::default() })
    }

    /// What a launch must meet before it runs this program.
    #[allow(dead_code)]
    pub fn premises(&self) -> &Premises {
        &self.premises
    }

    /// The name of the `extern "C" __global__` function.
    pub fn entry(&self) -> &str {
        &self.entry
    }

    pub fn source(&self, dialect: Dialect) -> String {
        self.mode.line() + &prelude::for_text(dialect, &self.text) + &self.text
    }

    /// Decodes a record that this program wrote.
    pub fn panic(&self, record: &FaultRecord) -> Option<Panic> {
        // Sites count from one, since zero means that a thread is healthy.
        let Site { location, message } = self.sites.get(record.site.checked_sub(1)? as usize)?;
        let message = message.render(&record.payload, &self.types, &self.texts);
        let message = message.unwrap_or_else(site::Message::unformatted);
        Some(Panic { file: location.file, line: location.line, column: location.column, message })
    }
}

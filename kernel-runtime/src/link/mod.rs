//! Links the C++ templates that a kernel reaches into one source text.
//!
//! `describe` gathers templates and types from the expansions, `template` parses them, `lower`
//! turns each into a routine of the `ir` now that its types are known, `optimise` and `prove` improve
//! those, `emit` writes them as C++, and `prelude` adds what that C++ needs.

mod abandoned;
mod assumptions;
mod atomics;
mod confirm;
pub(crate) mod describe;
mod emit;
mod fault;
mod ir;
mod layout;
mod linker;
mod lower;
mod memo;
mod needs;
mod on_cpu;
mod optimise;
mod oversized;
mod paths;
mod placement;
mod prelude;
mod print;
mod prove;
mod site;
mod splitting;
mod template;
mod types;
mod wire;

pub(crate) use assumptions::{Assumptions, Launches, Sample};
pub(crate) use atomics::AtomicKinds;
pub(crate) use fault::{FaultRecord, FaultSink, LaunchTag};
pub(crate) use layout::Slot;
pub(crate) use needs::{Needs, SHARED_ALIGN};
pub(crate) use on_cpu::CpuNeeds;
pub(crate) use oversized::{LOCALS_HELP, MOST_LOCAL_BYTES};
pub(crate) use prelude::Dialect;
pub(crate) use print::{PrintHeader, PrintSink};
pub(crate) use prove::{Fit, Premises};
pub(crate) use splitting::Calls;

pub(crate) mod private {
    pub use super::describe::*;
}

use crate::kernel::{Check, Options};
use crate::vendor::{DebugInfo, Mode};
use describe::Function;
use linker::Linker;
use prove::Prover;
use site::Site;
use types::Types;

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
    /// Whether it has a loop that only a change of an atomic may be able to end.
    pub may_spin: bool,
    premises: Premises,
    checks: Vec<Check>,
    /// The atomics that it updates in ways which, on AMD, work only in device memory.
    pub device_atomics: AtomicKinds,
}

impl Program {
    pub fn link(
        definition: fn() -> Function,
        options: Options,
        assumptions: &Assumptions,
        launches: Launches<'_>,
    ) -> Result<Self, LinkError> {
        // Lowering recurses through calls and expressions.
        crate::support::deep_stack::run(|| {
            Self::link_here(&definition(), &options, assumptions, launches)
        })
        .map_err(|error| LinkError(format!("cannot map a stack to link on: {error}")))?
        .ok_or_else(|| LinkError("the linker failed, which is a bug in kernel-runtime".into()))?
    }

    fn link_here(
        kernel: &Function,
        options: &Options,
        assumptions: &Assumptions,
        launches: Launches<'_>,
    ) -> Result<Self, LinkError> {
        let mut linker = Linker::reaching(kernel);
        linker.impostor.take().map_or(Ok(()), Err)?;
        let mut entry = lower::kernel(&mut linker, kernel, assumptions)?;
        if linker.addresses.are_visible() {
            linker.addresses.check_copies(&linker.types)?;
            linker = Linker::reaching(kernel);
            linker.addresses.is_exact = true;
            entry = lower::kernel(&mut linker, kernel, assumptions)?;
            linker.addresses.check()?;
        }
        let mut prover = Prover::new(assumptions, options.max_threads.map(usize::from), launches);
        let mut routines =
            optimise::kernel(&linker.routines, &linker.types, assumptions.block, &mut prover)?;
        oversized::check(&routines, &linker.types)?;
        abandoned::poll_in_loops(&mut routines, &linker);
        let bounds = options.launch_bounds(assumptions.block);
        let text = emit::program(&mut linker, &routines, &entry, &bounds);
        let Options { fuse, fast_math, .. } = *options;
        let debug_info = DebugInfo::from_environment().map_err(LinkError)?;
        let mode = Mode { fuse, fast_math, whole_language: linker.has_raw_cpp, debug_info };
        let Linker { types, sites, texts, prints, folder, .. } = linker;
        let (text, premises) = (paths::with_full_paths(&text, folder), prover.into_premises());
        let checks = site::checks(&sites, &routines);
        let (entry, device_atomics) = (entry.name, atomics::needing_device_memory(&routines));
        Ok(Self {
            entry,
            device_atomics,
            mode,
            text,
            sites,
            types,
            texts,
            prints,
            may_spin: emit::any_loop(&routines, |it| it.reads_atomics && !it.is_counted),
            premises,
            checks,
        })
    }

    pub fn checks(&self) -> Vec<Check> {
        self.checks.clone()
    }

    /// What a launch must meet before it runs this program.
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

    pub fn has_source_of(&self, other: &Self) -> bool {
        self.mode == other.mode && self.text == other.text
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

//! Runs the compiler's steps on one kernel.

mod messages;
mod stored;

pub use messages::Check;

use crate::abi::{Assumptions, Launches};
use crate::analysis::atomics::{self, AtomicKinds};
use crate::analysis::{abandoned, checks, oversized};
use crate::cpp::Emitter;
use crate::cpp::prelude::{self, Dialect};
use crate::description::Input;
use crate::ir::any_loop;
use crate::lower::{self, Context};
use crate::prove::{Preconditions, Prover};
use crate::reach::Reached;
use crate::{Location, Refusal, deep_stack, opt};
use kernel_support::digest::Digest;
use messages::{Deferred, Messages};
use std::sync::OnceLock;

/// A kernel and everything that it reaches, as C++.
pub struct Program {
    /// The name of the `extern "C" __global__` function.
    pub entry: String,
    /// The same for every vendor.
    pub text: String,
    /// What a launch must meet before it runs this program.
    pub preconditions: Preconditions,
    /// Whether it can print, and so needs a `PrintSink`.
    pub prints: bool,
    /// Whether it has a loop that only a change of an atomic may be able to end.
    pub may_spin: bool,
    /// Whether any of the text is the user's own C++.
    pub has_raw_cpp: bool,
    /// The atomics that it updates in ways which, on AMD, work only in device memory.
    pub device_atomics: AtomicKinds,
    /// Where on the host its constants were read from. A stored program has none.
    pub constant_addresses: Vec<usize>,
    checks: Vec<checks::Remaining>,
    /// The loops that can give up waiting, whose sites follow those of the messages.
    waits: Vec<Location<'static>>,
    /// Of its source, for each dialect.
    digests: [OnceLock<Digest>; 2],
    messages: Deferred,
}

impl Program {
    pub fn compile(
        input: &Input,
        assumptions: &Assumptions,
        launches: Launches<'_>,
    ) -> Result<Self, Refusal> {
        on_deep_stack(|| {
            let (Context { unit, types, addresses, .. }, folder) = lowered(input, assumptions)?;
            let (options, block) = (&input.options, assumptions.block);
            let mut prover =
                Prover::new(assumptions, options.max_threads.map(usize::from), launches);
            let mut routines = opt::kernel(&unit.routines, &types, block, &mut prover)?;
            oversized::check(&routines, &types)?;
            abandoned::poll_in_loops(&mut routines, &unit.routines, &types);
            let routines = &routines;
            let (text, waits) =
                Emitter { unit: &unit, routines, types: &types, options, block, folder }.emit()?;
            let mut natives = unit.externs.iter().filter_map(|it| it.native);
            Ok(Self {
                text,
                preconditions: prover.into_preconditions(),
                prints: unit.prints,
                may_spin: any_loop(routines, |it| it.reads_atomics && !it.is_counted),
                has_raw_cpp: natives.any(|it| it.cuda.or(it.hip).is_some()),
                device_atomics: atomics::needing_device_memory(routines),
                constant_addresses: addresses.sources,
                checks: checks::remaining(routines),
                waits,
                entry: unit.entry,
                digests: Default::default(),
                messages: Deferred::new(
                    input,
                    assumptions,
                    Some(Messages { sites: unit.sites, types, texts: unit.texts }),
                ),
            })
        })
    }

    pub fn source(&self, dialect: Dialect) -> String {
        prelude::for_text(dialect, &self.text) + &self.text
    }

    /// Stands for the [source](Self::source). A stored program knows it without putting that together.
    pub fn digest(&self, dialect: Dialect) -> Digest {
        *self.digests[dialect as usize]
            .get_or_init(|| Digest::of(&[self.source(dialect).as_bytes()]))
    }
}

/// Lowering recurses through calls and expressions.
fn on_deep_stack<T>(work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    deep_stack::run(work)
        .map_err(|error| Refusal(format!("cannot map a stack to compile on: {error}")))?
        .ok_or_else(|| Refusal("the compiler failed, which is a bug in kernel-runtime".into()))?
}

/// With the folder that the paths of its files start from.
fn lowered(input: &Input, assumptions: &Assumptions) -> Result<(Context, &'static str), Refusal> {
    let mut reached = Reached::by(input);
    let folder = reached.folder;
    reached.impostor.take().map_or(Ok(()), Err)?;
    let mut context = Context::new(reached);
    lower::kernel(&mut context, assumptions)?;
    if context.addresses.are_visible() {
        context.addresses.check_copies(&context.types)?;
        context = Context::new(Reached::by(input));
        context.addresses.is_exact = true;
        lower::kernel(&mut context, assumptions)?;
        context.addresses.check()?;
    }
    Ok((context, folder))
}

//! Recorded work on a GPU, where it becomes a chain of nodes.

mod built;
mod chain;

use super::fill::FillPlan;
use super::journal::{Fate, Flow};
use super::{Context, Queue};
use crate::Result;
use crate::backend::{Access, CheckedLaunch, Contents, Held, Span};
use crate::error::out_of_memory;
use crate::poison::{Role, Touch};
use built::Shelf;
use chain::{Chain, End, Step};
use kernel_driver::{Stream, Transfer};
use std::alloc::Layout;
use std::sync::Arc;

pub(crate) struct Player {
    pub context: &'static Context,
    chain: Chain,
    flow: Flow,
    prints: bool,
    shelf: Shelf,
    /// The queue on which the shelf's latest graph does the chain, if it is known to.
    ready_on: Option<&'static Queue>,
}

impl Player {
    pub fn new(context: &'static Context) -> Self {
        let (chain, flow, shelf) = Default::default();
        Self { context, chain, flow, prints: false, shelf, ready_on: None }
    }

    pub fn clear(&mut self) {
        self.chain.clear();
        self.flow.clear();
        (self.prints, self.ready_on) = (false, None);
    }

    pub fn launch(&mut self, launch: &CheckedLaunch<'_>) -> Result<()> {
        let Chain { steps, blocks } = &mut self.chain;
        let start = blocks.len();
        launch.arguments.encode_onto(blocks);
        let selected = self.context.select(launch.kernel, &launch.geometry, &blocks[start..]);
        let loaded = selected.inspect_err(|_| blocks.truncate(start))?;
        steps.push(Step::Launch { loaded, geometry: launch.geometry, block: start..blocks.len() });
        self.flow.push(launch.arguments.touches(), true);
        if loaded.may_spin {
            self.flow.spins_on(launch.arguments.atomics().map(|it| it.touch(Role::Update)));
        }
        self.prints |= loaded.printer.is_some();
        Ok(())
    }

    /// A long pattern goes into a new buffer, which is returned, and which the chain reads.
    pub fn fill(&mut self, to: Span<'_>, pattern: &[u8]) -> Result<Option<Held>> {
        let Some(plan) = FillPlan::new(to, pattern) else { return Ok(None) };
        let mut staged = None;
        if let Some(first) = plan.to_be_copied() {
            let (device, layout) = (&to.storage.device, Layout::for_value(pattern));
            let storage = device.default_stream().allocate(layout, Contents::Bytes(pattern))?;
            let storage = storage.ok_or_else(|| out_of_memory::<u8>(pattern.len(), device))?;
            let whole = Span { storage: &storage, offset: 0, bytes: pattern.len() };
            self.copy(whole, first);
            staged = Some(whole.hold());
        }
        let ends = [End::of(to); 2];
        self.chain.steps.extend(plan.steps().map(|step| Step::Transfer(step, ends)));
        self.clear_poison(to);
        Ok(staged)
    }

    pub fn clear_poison(&mut self, of: Span<'_>) {
        self.flow.push([of.touch(Role::Overwrite)], false);
    }

    pub fn copy(&mut self, from: Span<'_>, to: Span<'_>) {
        if to.bytes > 0 {
            let copy = Transfer::Copy { to: to.address(), from: from.address(), bytes: to.bytes };
            self.chain.steps.push(Step::Transfer(copy, [from, to].map(End::of)));
            self.flow.push([from.touch(Role::Read), to.touch(Role::Overwrite)], false);
        }
    }

    /// Queues the chain, with the turn. See [`Shelf::provide`] for `arrangement`.
    ///
    /// # Safety
    /// `uses` covers all memory that it was given, and the caller has the right to make them.
    pub unsafe fn submit(
        &mut self,
        queue: &'static Queue,
        uses: &[(Held, Access)],
        arrangement: u64,
    ) -> Result<()> {
        if self.chain.steps.is_empty() {
            // All that it can have is calls of `clear_poison`.
            return uses.iter().try_for_each(|(held, _)| held.span().clear_poison());
        }
        if self.ready_on != Some(queue) || self.shelf.latest().mailbox.is_spent() {
            self.ready_on = None;
            // SAFETY: each function was selected for its launch, and `uses` keeps the memory alive.
            unsafe { self.shelf.provide(queue, &mut self.chain, arrangement) }?;
            self.flow.seal(uses);
            let built = self.shelf.latest();
            if *built.flow != self.flow {
                // SAFETY: `uses` keeps all that the flow touches alive.
                built.sources_of_spins = unsafe { self.flow.sources_of_spins() };
                (built.flow, built.clean) = (Arc::new(self.flow.clone()), 0);
            }
            self.ready_on = Some(queue);
        }
        let built = self.shelf.latest();
        // SAFETY: as above.
        let sources = built.sources_of_spins.iter().map(|it| unsafe { it.touch() });
        let mut is_clean = true;
        for (held, _) in uses.iter().filter(|_| sources.len() > 0) {
            let span = held.span();
            if sources.clone().any(|it| it.overlaps(span.touch(Role::Read)))
                && !queue.is_clear(span, built.clean)
            {
                span.settle(Access::Read)?;
            }
            is_clean &= queue.is_clear(span, built.clean);
        }
        let poison = sources.clone().find_map(Touch::poison);
        queue.keep_pace()?;
        uses.iter().try_for_each(|(held, access)| queue.claim(&held.span(), *access))?;
        built.launched = queue.next_sequence();
        // SAFETY: this has the turn, and has just claimed all that the chain uses.
        unsafe { queue.enter_replay(&built.mailbox, &built.flow) };
        if let Some(poison) = poison {
            queue.amend_replay(Fate::Skipped(poison));
            queue.skip_sequence();
            return Ok(());
        }
        built.clean = if is_clean { built.launched } else { 0 };
        let sink = built.mailbox.sink();
        // SAFETY: the graph does the chain, whose memory has been claimed for this work.
        let mut launch = |stream: &Stream| unsafe { stream.launch_graph(&mut built.graph) };
        queue.submit("launch a graph", |stream| {
            let launched = match self.prints {
                false => launch(stream),
                true => self.context.printing(stream, sink, format_args!("a graph"), launch),
            };
            launched.inspect_err(|_| queue.amend_replay(Fate::Doubtful))
        })
    }
}

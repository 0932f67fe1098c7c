//! Recorded work on a GPU, where it becomes a chain of nodes.

mod built;
mod script;

use super::fill::FillPlan;
use super::launch::encode_onto;
use super::{Context, Queue};
use crate::Result;
use crate::launch::{Access, Request};
use crate::memory::{Held, Span};
use crate::vendor::{Stream, Transfer};
use built::Shelf;
use script::{End, Script, Step};

pub(crate) struct Player {
    pub context: &'static Context,
    script: Script,
    prints: bool,
    shelf: Shelf,
    /// The queue on which the shelf's latest graph does the script, if it is known to.
    ready_on: Option<&'static Queue>,
}

impl Player {
    pub fn new(context: &'static Context) -> Self {
        let (script, shelf) = Default::default();
        Self { context, script, prints: false, shelf, ready_on: None }
    }

    pub fn clear(&mut self) {
        self.script.clear();
        (self.prints, self.ready_on) = (false, None);
    }

    pub fn launch(&mut self, launch: &Request<'_>) -> Result<()> {
        let Script { steps, blocks } = &mut self.script;
        let start = blocks.len();
        encode_onto(launch.arguments, blocks);
        let selected = self.context.select(launch.kernel, &launch.geometry, &blocks[start..]);
        let loaded = selected.inspect_err(|_| blocks.truncate(start))?;
        steps.push(Step::Launch { loaded, geometry: launch.geometry, block: start..blocks.len() });
        self.prints |= loaded.printer.is_some();
        Ok(())
    }

    /// A long pattern goes into a new buffer, which is returned, and which the script reads.
    pub fn fill(&mut self, to: Span<'_>, pattern: &[u8]) -> Result<Option<Held>> {
        let Some(plan) = FillPlan::new(to, pattern) else { return Ok(None) };
        let mut staged = None;
        if let Some(first) = plan.to_be_copied() {
            let buffer = to.storage.device.upload(pattern)?;
            self.copy(buffer.span(), first);
            staged = Some(buffer.span().hold());
        }
        let ends = [End::of(to); 2];
        self.script.steps.extend(plan.steps().map(|step| Step::Transfer(step, ends)));
        Ok(staged)
    }

    pub fn copy(&mut self, from: Span<'_>, to: Span<'_>) {
        if to.bytes > 0 {
            let copy = Transfer::Copy { to: to.address(), from: from.address(), bytes: to.bytes };
            self.script.steps.push(Step::Transfer(copy, [from, to].map(End::of)));
        }
    }

    /// Queues the script, with the turn. See [`Shelf::provide`] for `arrangement`.
    ///
    /// # Safety
    /// `uses` covers all memory that it was given, and the caller has the right to make them.
    pub unsafe fn submit(
        &mut self,
        queue: &'static Queue,
        uses: &[(Held, Access)],
        arrangement: u64,
    ) -> Result<()> {
        if self.script.steps.is_empty() {
            return Ok(());
        }
        if self.ready_on != Some(queue) {
            self.ready_on = None;
            self.script.report_to(queue.sink());
            // SAFETY: each function was selected for its launch, and `uses` keeps the memory alive.
            unsafe { self.shelf.provide(queue, &self.script, arrangement) }?;
            self.ready_on = Some(queue);
        }
        uses.iter().try_for_each(|(held, access)| queue.claim(&held.span(), *access))?;
        let built = self.shelf.latest();
        built.launched = queue.next_sequence();
        queue.mailbox.expect_replay(built.launched, |latest| queue.ended_well(latest));
        // SAFETY: the graph does the script, whose memory has been claimed for this work.
        let mut launch = |stream: &Stream| unsafe { stream.launch_graph(&mut built.graph) };
        queue.submit("launch a graph", |stream| match self.prints {
            false => launch(stream),
            true => self.context.printing(stream, queue.sink(), format_args!("a graph"), launch),
        })
    }
}

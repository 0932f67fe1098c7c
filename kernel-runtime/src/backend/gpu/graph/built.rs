//! The driver's graphs that one `Graph` has built, and the choice between updating and building.

use super::chain::Chain;
use crate::Result;
use crate::backend::gpu::Queue;
use crate::backend::gpu::journal::{Flow, Operand, ReplayMailbox};
use kernel_driver::{DriverError, Vendor};
use std::mem::ManuallyDrop;
use std::sync::Arc;

const MOST_BUILT: usize = 8;
/// HIP takes more device memory for each update, and frees it only with the graph.
const MOST_HIP_UPDATES: usize = 1 << 16;

/// The most recently used comes first.
#[derive(Default)]
pub(super) struct Shelf(Vec<Built>);

pub(super) struct Built {
    pub graph: ManuallyDrop<kernel_driver::Graph>,
    pub mailbox: Arc<ReplayMailbox>,
    pub flow: Arc<Flow>,
    pub sources_of_spins: Vec<Operand>,
    /// The only one that it runs on, so that its replays share the mailbox in turn.
    queue: &'static Queue,
    /// The number there of its latest launch.
    pub launched: u64,
    /// The same, if no poison could reach that launch. Only a panic in this mailbox can then spoil what
    /// it wrote, and that stops the next launch's loops too.
    pub clean: u64,
    /// What it does now. Its memory may have been freed since it last ran.
    chain: Chain,
    arrangement: u64,
    updates: usize,
}

impl Shelf {
    /// What [`Self::provide`] has just provided.
    pub fn latest(&mut self) -> &mut Built {
        &mut self.0[0]
    }

    /// Makes the latest graph one that does `chain` on `queue`.
    ///
    /// `arrangement` is a digest of which buffers the chain uses. Each gets a graph of its own
    /// while there is room, so that swapping buffers back and forth updates nothing.
    ///
    /// # Safety
    /// The chain's steps are valid on the queue's GPU.
    pub unsafe fn provide(
        &mut self,
        queue: &'static Queue,
        chain: &mut Chain,
        arrangement: u64,
    ) -> Result<()> {
        let vendor = queue.context.gpu.vendor();
        let fits = |built: &Built| built.queue == queue && built.chain.can_become(chain, vendor);
        let is_full = self.0.len() == MOST_BUILT;
        let own = self.0.iter().position(|built| built.arrangement == arrangement && fits(built));
        let chosen = own.or_else(|| is_full.then(|| self.0.iter().rposition(fits)).flatten());
        if let Some(mut built) = chosen.map(|place| self.0.remove(place)) {
            if built.mailbox.is_spent() {
                (built.mailbox, built.clean) = (ReplayMailbox::new(queue.context)?, 0);
            }
            chain.report_to(built.mailbox.sink());
            // SAFETY: the caller's promise. One that is left half updated is dropped.
            match unsafe { built.update(chain) } {
                Ok(true) => {
                    built.arrangement = arrangement;
                    self.0.insert(0, built);
                    return Ok(());
                }
                Ok(false) => {}
                Err(error) => return Err(queue.context.failed("update a graph", &error)),
            }
        }
        self.0.truncate(MOST_BUILT - 1);
        let mailbox = ReplayMailbox::new(queue.context)?;
        chain.report_to(mailbox.sink());
        let nodes = || (0..chain.steps.len()).map(|index| chain.node(index));
        // SAFETY: the caller's promise.
        let build = || unsafe { queue.context.gpu.build_graph(nodes()) };
        let graph = queue
            .context
            .with_room(build)
            .map_err(|error| queue.context.failed("build a graph", &error))?;
        let (graph, mut copy) = (ManuallyDrop::new(graph), Chain::default());
        copy.copy(chain);
        self.0.insert(
            0,
            Built {
                graph,
                mailbox,
                flow: Arc::default(),
                sources_of_spins: Vec::new(),
                queue,
                launched: 0,
                clean: 0,
                chain: copy,
                arrangement,
                updates: 0,
            },
        );
        Ok(())
    }
}

impl Built {
    /// Gives `false` if it has to be built anew.
    ///
    /// # Safety
    /// The chain's steps are valid, and this graph's own can become it.
    unsafe fn update(&mut self, chain: &Chain) -> Result<bool, DriverError> {
        if self.updates > MOST_HIP_UPDATES && self.queue.context.gpu.vendor() == Vendor::Hip {
            return Ok(false);
        }
        let before = self.updates;
        for index in (0..chain.steps.len()).filter(|&at| chain.differs_at(at, &self.chain)) {
            // SAFETY: the caller's promise.
            match unsafe { self.graph.update(index, chain.node(index)) } {
                Err(error) if error.is_refusal() => return Ok(false),
                outcome => outcome?,
            }
            self.updates += 1;
        }
        if self.updates != before {
            self.chain.copy(chain);
        }
        Ok(true)
    }
}

impl Drop for Built {
    fn drop(&mut self) {
        if self.queue.outlast(self.launched) {
            // SAFETY: it is not used again.
            unsafe { ManuallyDrop::drop(&mut self.graph) }
        }
    }
}

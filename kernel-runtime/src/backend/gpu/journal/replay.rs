//! A graph's replay in the journal.
//!
//! A graph's launches are the same in every replay, so they all share one mailbox. After a panic,
//! any launch of any replay that was in flight with it may be the culprit.

use super::page::Operand;
use super::retire::Note;
use crate::Result;
use crate::backend::gpu::mailbox::Mailbox;
use crate::backend::gpu::{Context, Queue};
use crate::backend::{Access, Held};
use crate::poison::{Poison, Role, Touch, spread, trace};
use kernel_support::lock;
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Arc, Mutex};

/// What each step of a graph reads and writes.
#[derive(Clone, Default, PartialEq)]
pub(in crate::backend::gpu) struct Flow {
    operands: Vec<Operand>,
    steps: Vec<(Range<usize>, bool)>,
    /// The atomics that each step may spin on, in the steps' order.
    spun: Vec<(usize, Operand)>,
    /// Each part that it uses, once. A replay that meets no poison looks at no more.
    distinct: Vec<Operand>,
}

impl Flow {
    pub fn clear(&mut self) {
        self.operands.clear();
        self.steps.clear();
        self.spun.clear();
    }

    #[inline]
    pub fn push<'a>(&mut self, touches: impl IntoIterator<Item = Touch<'a>>, is_launch: bool) {
        let start = self.operands.len();
        self.operands.extend(touches.into_iter().filter_map(Operand::of));
        self.steps.push((start..self.operands.len(), is_launch));
    }

    /// Notes that the latest step may spin on these atomics.
    pub fn spins_on<'a>(&mut self, atomics: impl Iterator<Item = Touch<'a>>) {
        let step = self.steps.len() - 1;
        self.spun.extend(atomics.filter_map(Operand::of).map(|it| (step, it)));
    }

    /// Each one's operands, and whether it is a launch.
    fn steps(&self) -> impl DoubleEndedIterator<Item = (&[Operand], bool)> + ExactSizeIterator {
        self.steps
            .iter()
            .map(|(operands, is_launch)| (&self.operands[operands.clone()], *is_launch))
    }

    /// The bytes whose poison, before a replay, would reach atomics that a step may spin on.
    ///
    /// # Safety
    /// The allocations that it touches are alive.
    pub unsafe fn sources_of_spins(&self) -> Vec<Operand> {
        // SAFETY: the caller's promise.
        let touch = |operand| unsafe { Operand::touch(operand) };
        let (mut sources, mut spun) = (Vec::new(), self.spun.iter().rev().peekable());
        for (step, (operands, _)) in self.steps().enumerate().rev() {
            // The atomics of a step that is traced are among its sources already.
            let is_traced = trace(&mut sources, operands.iter().map(touch));
            while let Some((_, atomics)) = spun.next_if(|it| it.0 == step) {
                sources.extend((!is_traced).then(|| touch(atomics)));
            }
        }
        sources.into_iter().filter_map(Operand::of).collect()
    }

    /// Completes it. `uses` has every allocation that its steps touch.
    pub fn seal(&mut self, uses: &[(Held, Access)]) {
        self.distinct.clear();
        self.distinct
            .extend(uses.iter().filter_map(|it| Operand::of(it.0.span().touch(Role::Read))));
    }
}

/// The mailbox of one built graph, which runs on one queue.
pub(in crate::backend::gpu) struct ReplayMailbox {
    context: &'static Context,
    mailbox: Mailbox,
    /// The sequence number of the latest replay.
    latest: AtomicU64,
    /// Its record's, from when the first replay that it blames is retired until the last is.
    poison: Mutex<Option<Poison>>,
}

impl ReplayMailbox {
    pub fn new(context: &'static Context) -> Result<Arc<Self>> {
        let mailbox = context.take_mailbox()?;
        Ok(Arc::new(Self { context, mailbox, latest: 0.into(), poison: Mutex::default() }))
    }

    pub fn sink(&self) -> u64 {
        self.mailbox.sink
    }

    /// Whether it would put the blame on any further replay.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.mailbox.has_record()
    }

    /// The panic to blame on the replay `sequence`. The work up to `ended` is over.
    fn panic(&self, queue: &Queue, sequence: u64, ended: u64) -> Option<Poison> {
        self.is_spent().then(|| {
            let (latest, mut kept) = (self.latest.load(Acquire), lock(&self.poison));
            let poison = kept.take().unwrap_or_else(|| {
                // A later replay may still be writing the record.
                if latest > ended {
                    let _ = queue.visit(|stream| self.context.wait(|| stream.synchronize()));
                }
                let poison = self.context.poison_of(&self.mailbox.record());
                queue.owe(sequence, poison.clone());
                poison
            });
            *kept = (latest > sequence).then(|| poison.clone());
            poison
        })
    }
}

impl Drop for ReplayMailbox {
    fn drop(&mut self) {
        // Each replay has a count on it until it is retired.
        self.context.return_mailbox(self.mailbox);
    }
}

pub(super) struct Replay {
    mailbox: Arc<ReplayMailbox>,
    flow: Arc<Flow>,
    fate: Fate,
}

pub(in crate::backend::gpu) enum Fate {
    Queued,
    /// The driver failed, so any of its steps may not have run.
    Doubtful,
    /// It could have spun for ever on this poison, so none of them has.
    Skipped(Poison),
}

impl Replay {
    /// It has the number `sequence`, and the work up to `ended` is over.
    pub fn retire(self, queue: &Queue, sequence: u64, ended: u64) {
        let Flow { operands, distinct, .. } = &*self.flow;
        // SAFETY: their work is only now being retired.
        let touch = |operand| unsafe { Operand::touch(operand) };
        let panic = self.mailbox.panic(queue, sequence, ended);
        if let Fate::Skipped(poison) = &self.fate {
            return spread(operands.iter().map(touch), Some(poison));
        }
        if panic.is_none() && !distinct.iter().any(|it| touch(it).map.has_any()) {
            return;
        }
        let is_doubtful = matches!(self.fate, Fate::Doubtful);
        let as_done = |it| if is_doubtful { touch(it).in_doubt() } else { touch(it) };
        for (operands, is_launch) in self.flow.steps() {
            spread(operands.iter().map(as_done), panic.as_ref().filter(|_| is_launch));
        }
    }
}

impl Queue {
    /// Enters that the next work is a replay.
    ///
    /// # Safety
    /// The caller has the turn, and has claimed all that the flow touches.
    pub(in crate::backend::gpu) unsafe fn enter_replay(
        &self,
        mailbox: &Arc<ReplayMailbox>,
        flow: &Arc<Flow>,
    ) {
        mailbox.latest.store(self.next_sequence(), Release);
        let (mailbox, flow) = (mailbox.clone(), flow.clone());
        self.note(Note::Replayed(Replay { mailbox, flow, fate: Fate::Queued }));
    }

    /// Enters what became of that replay, before it counts as submitted.
    pub(in crate::backend::gpu) fn amend_replay(&self, fate: Fate) {
        if let Some((_, Note::Replayed(replay))) = lock(&self.journal.backlog).notes.back_mut() {
            replay.fate = fate;
        }
    }
}

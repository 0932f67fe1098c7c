//! A graph's replay in the journal.
//!
//! A graph's launches are the same in every replay, so they all share one mailbox. After a panic,
//! any launch of any replay that was in flight with it may be the culprit.

use super::page::Operand;
use super::retire::Note;
use crate::Result;
use crate::backend::gpu::mailbox::Mailbox;
use crate::backend::gpu::{Context, Queue};
use crate::launch::Access;
use crate::memory::{Held, Poison, Role, Touch, spread};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};

/// What each step of a graph reads and writes.
#[derive(Clone, Default, PartialEq)]
pub(in crate::backend::gpu) struct Flow {
    operands: Vec<Operand>,
    /// Where each step's operands end, and whether it is a launch.
    steps: Vec<(usize, bool)>,
    /// The operands without their repeats, which is all that a replay with no poison looks at.
    distinct: Vec<Operand>,
}

impl Flow {
    pub fn clear(&mut self) {
        self.operands.clear();
        self.steps.clear();
    }

    #[inline]
    pub fn push<'a>(&mut self, touches: impl IntoIterator<Item = Touch<'a>>, is_launch: bool) {
        self.operands.extend(touches.into_iter().filter_map(Operand::of));
        self.steps.push((self.operands.len(), is_launch));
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
    is_owed: AtomicBool,
}

impl ReplayMailbox {
    pub fn new(context: &'static Context) -> Result<Arc<Self>> {
        let mailbox = context.take_mailbox()?;
        Ok(Arc::new(Self { context, mailbox, latest: 0.into(), is_owed: false.into() }))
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
            // A later replay may still be writing the record. A wait that fails loses the context.
            if self.latest.load(Acquire) > ended {
                let _ = queue.visit(|stream| self.context.wait(|| stream.synchronize()));
            }
            let poison = self.context.poison_of(&self.mailbox.record());
            if !self.is_owed.swap(true, Relaxed) {
                queue.owe(sequence, poison.clone());
            }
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
}

impl Replay {
    /// It has the number `sequence`, and the work up to `ended` is over.
    pub fn retire(self, queue: &Queue, sequence: u64, ended: u64) {
        let Flow { operands, steps, distinct } = &*self.flow;
        // SAFETY: their work is only now being retired.
        let touch = |operand| unsafe { Operand::touch(operand) };
        let panic = self.mailbox.panic(queue, sequence, ended);
        if panic.is_none() && !distinct.iter().any(|it| touch(it).map.has_any()) {
            return;
        }
        let mut start = 0;
        for &(end, is_launch) in steps {
            spread(operands[start..end].iter().map(touch), panic.as_ref().filter(|_| is_launch));
            start = end;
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
        self.note(Note::Replayed(Replay { mailbox: mailbox.clone(), flow: flow.clone() }));
    }
}

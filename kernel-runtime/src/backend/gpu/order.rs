//! Orders one queue after another on the device, and remembers what that has covered.

use super::{Context, Queue};
use crate::Result;
use crate::backend::lock;
use crate::vendor::Stream;
use std::collections::BTreeMap;
use std::ptr;
use std::sync::MutexGuard;

/// What a queue's work depends on. Each map's keys are the addresses of other queues.
#[derive(Default)]
pub(super) struct Links {
    /// How far each must get before this queue's next work starts.
    followed: BTreeMap<usize, (&'static Queue, u64)>,
    suspects: BTreeMap<usize, Suspect>,
}

/// Work of another queue whose results this one has used without knowing whether it panicked.
#[derive(Clone, Copy)]
pub(super) struct Suspect {
    pub queue: &'static Queue,
    pub sequence: u64,
    /// The first work of this queue that a panic there would spoil.
    since: u64,
    /// Once this queue has got so far, all that it used has run.
    until: u64,
    /// The latest work of that queue whose own suspects have been taken over.
    traced: u64,
}

impl Links {
    pub fn followed(&mut self) -> Vec<(&'static Queue, u64)> {
        self.followed.retain(|_, &mut (queue, sequence)| !queue.has_finished(sequence));
        self.followed.values().copied().collect()
    }
}

impl Queue {
    fn key(&self) -> usize {
        ptr::from_ref(self).addr()
    }

    /// Whether its next work is sure to start after `other` has reached `sequence`.
    pub(super) fn is_after(&self, other: &Queue, sequence: u64) -> bool {
        let covers = |&(_, reached): &(&Queue, u64)| reached >= sequence;
        self == other
            || other.has_finished(sequence)
            || lock(&self.links).followed.get(&other.key()).is_some_and(covers)
    }

    /// Makes that so, for a queue of the same vendor. With the turn.
    pub(super) fn follow(&self, other: &'static Queue, sequence: u64) -> Result<()> {
        if !self.is_after(other, sequence) {
            let latest = other.latest();
            other.hold_up(&self.stream(), self.context)?;
            self.note_followed(other, latest);
        }
        Ok(())
    }

    /// Makes later work on `stream`, of the GPU `waiter`, wait for all that this queue holds now.
    /// An earlier point would take an event for every launch.
    pub(super) fn hold_up(&self, stream: &Stream, waiter: &Context) -> Result<()> {
        // A failure that takes one GPU's context must not be held against the other's.
        let failed = |on: &Context, error| on.failed("order two streams", &error);
        let own_failure = |error| failed(self.context, error);
        let mut marker = lock(&self.marker);
        let event = match &mut *marker {
            Some(event) => event,
            none => none.insert(self.context.gpu.create_event().map_err(own_failure)?),
        };
        self.visit(|own| own.record(event)).map_err(own_failure)?;
        stream.wait_for(event).map_err(|error| failed(waiter, error))
    }

    pub(super) fn note_followed(&self, other: &'static Queue, sequence: u64) {
        let followed = &mut lock(&self.links).followed;
        let (_, reached) = followed.entry(other.key()).or_insert((other, sequence));
        *reached = sequence.max(*reached);
    }

    /// Notes that the next work uses what `other` wrote at `sequence`, and so shares its fate.
    /// Fails if that is known to be bad. With the turn, and after following it.
    pub(super) fn depend_on(&self, other: &'static Queue, sequence: u64) -> Result<()> {
        if other.has_finished(sequence) {
            return other.vouch_for(sequence);
        }
        if lock(&self.links).suspects.get(&other.key()).is_some_and(|it| it.traced >= sequence) {
            return Ok(());
        }
        // A merged use can name work that its queue is still preparing.
        let traced = if self.is_after(other, sequence) { sequence } else { 0 };
        let next = self.next_sequence();
        let inherited = other.suspects(sequence).into_iter().map(|it| (it.queue, it.sequence));
        let mut links = self.links_without_the_innocent();
        for (queue, sequence) in inherited.chain([(other, sequence)]).filter(|it| it.0 != self) {
            let new = Suspect { queue, sequence, since: next, until: next, traced: 0 };
            let known = links.suspects.entry(queue.key()).or_insert(new);
            (known.sequence, known.until) = (known.sequence.max(sequence), next);
        }
        links.suspects.entry(other.key()).and_modify(|known| known.traced = traced);
        Ok(())
    }

    /// Those that could have spoiled the work with the number `sequence`.
    pub(super) fn suspects(&self, sequence: u64) -> Vec<Suspect> {
        let links = self.links_without_the_innocent();
        links.suspects.values().filter(|suspect| suspect.since <= sequence).copied().collect()
    }

    fn links_without_the_innocent(&self) -> MutexGuard<'_, Links> {
        let mut links = lock(&self.links);
        links.suspects.retain(|_, &mut Suspect { queue, sequence, until, .. }| {
            let has_run = self.has_finished(until) || queue.has_finished(sequence);
            !has_run || queue.mailbox.has_record(sequence)
        });
        links
    }
}

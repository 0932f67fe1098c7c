//! Orders one queue after another on the device, and remembers what that has covered.

use super::{Context, Queue};
use crate::Result;
use crate::backend::lock;
use crate::vendor::Stream;

/// What a queue's work depends on. Each list has at most one entry for any other queue.
#[derive(Default)]
pub(super) struct Links {
    /// How far each must get before this queue's next work starts.
    followed: Vec<(&'static Queue, u64)>,
    suspects: Vec<Suspect>,
}

/// Work of another queue whose results this one has used without knowing whether it panicked.
#[derive(Clone, Copy)]
pub(super) struct Suspect {
    pub queue: &'static Queue,
    pub sequence: u64,
    /// The first work of this queue that a panic there would spoil.
    since: u64,
}

impl Links {
    pub fn followed(&mut self) -> Vec<(&'static Queue, u64)> {
        self.followed.retain(|&(queue, sequence)| !queue.has_finished(sequence));
        self.followed.clone()
    }

    /// Those that could have spoiled the work with the number `sequence`.
    pub fn suspects(&mut self, sequence: u64) -> Vec<Suspect> {
        self.acquit();
        self.suspects.iter().filter(|suspect| suspect.since <= sequence).copied().collect()
    }

    fn acquit(&mut self) {
        self.suspects.retain(|suspect| !suspect.queue.ended_well(suspect.sequence));
    }
}

impl Queue {
    /// Whether its next work is sure to start after `other` has reached `sequence`.
    pub(super) fn is_after(&self, other: &Queue, sequence: u64) -> bool {
        let covers = |&(queue, reached): &(&Queue, u64)| queue == other && reached >= sequence;
        self == other
            || other.has_finished(sequence)
            || lock(&self.links).followed.iter().any(covers)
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
        match followed.iter_mut().find(|(queue, _)| *queue == other) {
            Some((_, reached)) => *reached = sequence.max(*reached),
            None => followed.push((other, sequence)),
        }
    }

    /// Notes that the next work uses what `other` wrote at `sequence`, and so shares its fate.
    /// Fails if that is known to be bad. With the turn.
    pub(super) fn depend_on(&self, other: &'static Queue, sequence: u64) -> Result<()> {
        if other.has_finished(sequence) {
            return other.vouch_for(sequence);
        }
        let since = self.next_sequence();
        let inherited = lock(&other.links).suspects(sequence);
        let mut links = lock(&self.links);
        links.acquit();
        let direct = Suspect { queue: other, sequence, since };
        for new in inherited.into_iter().chain([direct]).filter(|new| new.queue != self) {
            match links.suspects.iter_mut().find(|known| known.queue == new.queue) {
                Some(known) => known.sequence = known.sequence.max(new.sequence),
                None => links.suspects.push(Suspect { since, ..new }),
            }
        }
        Ok(())
    }
}

//! Orders one queue after another on the device, and remembers what that has covered.

use super::{Context, Queue};
use crate::Result;
use kernel_driver::Stream;
use kernel_support::lock;
use rustc_hash::FxHashMap;
use std::ptr;

/// How far other queues must get before this one's next work starts, by their addresses.
pub(super) type Followed = FxHashMap<usize, u64>;

impl Queue {
    pub(super) fn key(&self) -> usize {
        ptr::from_ref(self).addr()
    }

    /// Whether its next work is sure to start after `other` has reached `sequence`.
    pub(super) fn is_after(&self, other: &Queue, sequence: u64) -> bool {
        self == other
            || other.has_finished(sequence)
            || lock(&self.followed).get(&other.key()).is_some_and(|&reached| reached >= sequence)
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

    /// With the turn, once its stream has been told to wait.
    pub(super) fn note_followed(&self, other: &'static Queue, sequence: u64) {
        self.enter_wait(other, sequence);
        let mut followed = lock(&self.followed);
        let reached = followed.entry(other.key()).or_insert(sequence);
        *reached = sequence.max(*reached);
    }

    /// Forgets `other`, if all of it that this follows has finished.
    pub(super) fn stop_following(&self, other: &Queue) {
        let mut followed = lock(&self.followed);
        if followed.get(&other.key()).is_some_and(|&reached| other.has_finished(reached)) {
            followed.remove(&other.key());
        }
    }
}

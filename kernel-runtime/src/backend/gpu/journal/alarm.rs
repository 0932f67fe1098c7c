//! Keeps a launch from waiting for ever on an atomic that an earlier launch left spoiled, such as a
//! lock that a thread held when it panicked.
//!
//! The host may not know of that panic yet. So each queue has an *alarm* in mapped memory, to which a
//! launch that panics adds the bits of its outputs. A loop that has long been waiting gives up if one
//! of its own outputs' bits is there. Allocations share bits, so giving up counts as a panic.

use super::retire::Backlog;
use crate::Result;
use crate::backend::gpu::Queue;
use crate::backend::lock;
use crate::launch::Access;
use crate::memory::{Role, Span};
use std::sync::atomic::Ordering::Relaxed;

/// The bit that stands for a buffer in an alarm, if the work may write it.
#[inline(always)]
pub(in crate::backend::gpu) fn output_bit((span, access): (Span<'_>, Access)) -> u32 {
    u32::from(access == Access::Write) << (span.storage.serial % u64::from(u32::BITS))
}

impl Queue {
    /// What a [`LaunchTag`](crate::link::LaunchTag) names the alarm by.
    #[inline(always)]
    pub(in crate::backend::gpu) fn alarm(&self) -> u64 {
        self.journal.alarm.sink
    }

    /// Adds the poison that the host knows of, for the next work, which has such a loop. With the
    /// turn, and before any claim.
    #[inline(never)]
    pub(in crate::backend::gpu) fn raise_alarm<'a>(
        &self,
        buffers: impl Iterator<Item = (Span<'a>, Access)> + Clone,
    ) -> Result<()> {
        let poisoned = buffers.filter(|&(span, access)| {
            access == Access::Write && span.touch(Role::Read).poison().is_some()
        });
        // Work in flight may yet overwrite the poison.
        poisoned.clone().try_for_each(|(span, _)| span.settle(Access::Read))?;
        let mut backlog = lock(&self.journal.backlog);
        backlog.last_to_poll = self.next_sequence();
        poisoned.for_each(|it| _ = self.journal.alarm.spoiled().fetch_or(output_bit(it), Relaxed));
        Ok(())
    }

    /// Empties the alarm if the work up to `last`, which has been retired, is all that there is.
    pub(super) fn lower_alarm(&self, backlog: &Backlog, last: u64) {
        let spoiled = self.journal.alarm.spoiled();
        if spoiled.load(Relaxed) != 0 && last >= self.latest().max(backlog.last_to_poll) {
            spoiled.store(0, Relaxed);
        }
    }
}

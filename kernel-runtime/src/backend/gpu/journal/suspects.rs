//! Keeps a launch from spinning for ever on atomics that a panic has spoiled, such as a lock that a
//! thread held when it panicked.
//!
//! The host may not know of that panic yet. So it names the launch's *suspects*: the launches in
//! flight that wrote those atomics. `rs_must_stop` reads their mailboxes. A suspect's panic poisons
//! all that the launch writes, so giving up then loses nothing.

use crate::Result;
use crate::backend::gpu::Queue;
use crate::backend::lock;
use crate::launch::{Access, Arguments};
use crate::memory::{Role, Span, Touch, any_is_poisoned};

fn has_writer(span: Span<'_>, such: impl Fn(&Queue, u64) -> bool) -> bool {
    span.storage.on_gpu().is_some_and(|memory| memory.usage.has_writer(span.range(), such))
}

impl Queue {
    /// The [suspects](crate::link::LaunchTag::suspects) of a launch that may spin, or `None` if it
    /// has poisoned arguments and must not run. With the turn and its room, and before any claim.
    #[inline(never)]
    pub(in crate::backend::gpu) fn suspects(&self, of: &Arguments<'_>) -> Result<Option<u64>> {
        let mut suspects = 0;
        for atomics in of.atomics() {
            suspects |= self.writers_of(atomics)?;
        }
        // Only now, since a writer that is retired meanwhile leaves its poison.
        let is_poisoned = any_is_poisoned(of.buffers().map(|(span, _)| span))?;
        Ok((!is_poisoned).then_some(suspects))
    }

    /// Waits until the next replay has no suspects but the work `own`, which shares its mailbox.
    pub(in crate::backend::gpu) fn clear_suspects(&self, of: Span<'_>, own: u64) -> Result<()> {
        let is_another = |queue: &Queue, sequence| queue != self || sequence != own;
        if has_writer(of, is_another) && self.writers_of(of)? != 0 {
            of.settle(Access::Read)?;
        }
        Ok(())
    }

    /// It waits for those that a tag cannot name.
    fn writers_of(&self, atomics: Span<'_>) -> Result<u64> {
        if !has_writer(atomics, |_, _| true) {
            return Ok(0);
        }
        let are_own = !has_writer(atomics, |queue, _| queue != self);
        match are_own.then(|| self.suspects_on_page(atomics.touch(Role::Update))).flatten() {
            Some(suspects) => Ok(suspects),
            None => atomics.settle(Access::Read).map(|()| 0),
        }
    }

    /// `None` if the atomics may have come from anything but fills and the last page's launches.
    fn suspects_on_page(&self, atomics: Touch<'_>) -> Option<u64> {
        let backlog = lock(&self.journal.backlog);
        let page = backlog.pages.back()?;
        let latest_note = backlog.notes.back().map(|&(sequence, _)| sequence);
        let mut suspects = 0;
        for index in (0..page.len()).rev() {
            let (sequence, operands) = page.get(index)?;
            if self.has_finished(sequence) {
                break;
            }
            // SAFETY: their work has yet to be retired, which takes the lock.
            let touches = operands.map(|it| unsafe { it.touch() });
            let is_fill = touches.clone().all(|it| it.role == Role::Overwrite);
            for written in touches.filter(|it| it.role != Role::Read && it.overlaps(atomics)) {
                if written.role == Role::Overwrite {
                    let is_fresh = is_fill && written.contains(atomics);
                    return (is_fresh && latest_note <= Some(sequence)).then_some(suspects);
                }
                suspects |= 1 << (page.len() - 1 - index);
            }
        }
        (backlog.pages.len() == 1 && latest_note.is_none()).then_some(suspects)
    }
}

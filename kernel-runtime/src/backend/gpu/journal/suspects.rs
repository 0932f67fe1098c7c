//! Keeps a launch from spinning for ever on atomics that a panic has spoiled, such as a lock that a
//! thread held when it panicked.
//!
//! The host may not know of that panic yet. So it names the launch's *suspects*: the launches in
//! flight whose panic would poison those atomics. `rs_must_stop` reads their mailboxes. Such a panic
//! poisons all that the launch writes, so giving up then loses nothing.

use crate::Result;
use crate::backend::gpu::Queue;
use crate::backend::{Access, Arguments, Span, any_is_poisoned};
use crate::poison::{Role, Touch, trace};
use kernel_support::lock;

fn has_writer(span: Span<'_>, such: impl Fn(&Queue, u64) -> bool) -> bool {
    span.storage.on_gpu().is_some_and(|memory| memory.usage.has_writer(span.range(), such))
}

impl Queue {
    /// The [suspects](kernel_compiler::abi::LaunchTag::suspects) of a launch that may spin, or `None` if it
    /// has poisoned arguments and must not run. With the turn and its room, and before any claim.
    #[inline(never)]
    pub(in crate::backend::gpu) fn suspects(&self, of: &Arguments<'_>) -> Result<Option<u64>> {
        let mut suspects = 0;
        for atomics in of.atomics().filter(|&it| has_writer(it, |_, _| true)) {
            match self.suspects_on_page(atomics) {
                Some(found) => suspects |= found,
                None => atomics.settle(Access::Read)?,
            }
        }
        // Only now, since a writer that is retired meanwhile leaves its poison.
        let is_poisoned = any_is_poisoned(of.buffers().map(|(span, _)| span))?;
        Ok((!is_poisoned).then_some(suspects))
    }

    /// Whether the span has no poison, and no work in flight could give it any but `own`.
    pub(in crate::backend::gpu) fn is_clear(&self, span: Span<'_>, own: u64) -> bool {
        let is_another = |queue: &Queue, sequence| queue != self || sequence != own;
        (!has_writer(span, is_another) || self.suspects_on_page(span) == Some(0))
            && span.touch(Role::Read).poison().is_none()
    }

    /// `None` if poison could reach the span from anywhere but the last page's launches.
    fn suspects_on_page(&self, of: Span<'_>) -> Option<u64> {
        if has_writer(of, |queue, _| queue != self) {
            return None;
        }
        let backlog = lock(&self.journal.backlog);
        let page = backlog.pages.back()?;
        let latest_note = backlog.notes.back().map(|&(sequence, _)| sequence);
        let (mut sources, mut suspects) = (vec![of.touch(Role::Read)], 0);
        for index in (0..page.len()).rev() {
            let (sequence, operands) = page.get(index)?;
            if self.has_finished(sequence) {
                break;
            }
            // SAFETY: their work has yet to be retired, which takes the lock.
            let work = operands.map(|it| unsafe { it.touch() });
            // Fills and copies overwrite, and cannot panic.
            let is_launch = work.clone().all(|it| it.role != Role::Overwrite);
            if trace(&mut sources, work) && is_launch {
                suspects |= 1 << (page.len() - 1 - index);
            } else if sources.is_empty() {
                return (latest_note <= Some(sequence)).then_some(suspects);
            }
        }
        let is_clean = sources.into_iter().find_map(Touch::poison).is_none();
        (is_clean && backlog.pages.len() == 1 && latest_note.is_none()).then_some(suspects)
    }
}

//! Which queues have used which bytes of an allocation, and so whom new work must wait for.
//!
//! Rust's borrows do half of the job: two calls that run at once touch different bytes, or both
//! read. So a queue that has a permit for the whole allocation can use it without a lock.

use super::Queue;
use crate::Result;
use crate::append_map::AppendMap;
use crate::backend::{Access, Span};
use crate::poison::PoisonMap;
use kernel_support::{lock, sort_by_key};
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};
use std::sync::{Arc, Mutex};

/// Past this many, each queue's reads and its writes are merged, which can only add waits.
const MAX_PARTS: usize = 32;
const WHOLE: Range<usize> = 0..usize::MAX;

const NO_PERMIT: u8 = 0;
const MAY_READ: u8 = 1;
const MAY_WRITE: u8 = 2;

#[derive(Default)]
pub(super) struct Uses {
    /// Uses of the whole allocation.
    lanes: AppendMap<&'static Queue, Lane>,
    /// Uses of less. The lock also guards changes of permits.
    parts: Mutex<Vec<Use>>,
    /// The work that set the first contents, which is in no journal.
    origin: Option<(&'static Queue, u64)>,
}

/// Whoever looks at a field got its borrow after the call that set it, so none needs ordering.
#[derive(Default)]
struct Lane {
    /// What the queue may do without waiting for any other.
    permit: AtomicU8,
    /// The numbers of its last work of each kind, or zero.
    read: AtomicU64,
    written: AtomicU64,
}

#[derive(Clone)]
struct Use {
    queue: &'static Queue,
    sequence: u64,
    access: Access,
    range: Range<usize>,
}

impl Queue {
    /// Orders the next work after other queues' uses of `span`, and counts it as a use. With the
    /// turn, and with nothing that can fail between this and [`Queue::submit`].
    #[inline(always)]
    pub fn claim(&'static self, span: &Span<'_>, access: Access) -> Result<()> {
        span.announce(access);
        let Some(usage) = span.storage.on_gpu().map(|memory| &memory.usage) else { return Ok(()) };
        match usage.lanes.get(self) {
            Some(lane) if span.is_whole() && lane.permit.load(Relaxed) >= permit(access) => {
                lane.last(access).store(self.next_sequence(), Relaxed);
                Ok(())
            }
            _ => usage.claim(self, span, access),
        }
    }
}

#[inline]
fn permit(access: Access) -> u8 {
    if access == Access::Write { MAY_WRITE } else { MAY_READ }
}

impl Lane {
    #[inline]
    fn last(&self, access: Access) -> &AtomicU64 {
        if access == Access::Write { &self.written } else { &self.read }
    }
}

impl Uses {
    /// For memory whose contents the queue's next work sets.
    pub fn starting_on(queue: &'static Queue) -> Self {
        let sequence = queue.next_sequence();
        let usage = Self { origin: Some((queue, sequence)), ..Self::default() };
        usage.grant(queue, Access::Write, sequence);
        usage
    }

    pub fn origin(&self) -> Option<&'static Queue> {
        self.origin.map(|(queue, _)| queue)
    }

    #[inline(never)]
    fn claim(&self, queue: &'static Queue, span: &Span<'_>, access: Access) -> Result<()> {
        let new = Use { queue, sequence: queue.next_sequence(), access, range: span.range() };
        if new.range.is_empty() {
            return Ok(());
        }
        let mut parts = lock(&self.parts);
        let follow = |old: &Use| queue.follow(old.queue, old.sequence);
        let ordered = self.for_each_conflict(&parts, &new.range, access, follow);
        // Other buffers of the same work may have its number already.
        ordered.inspect_err(|_| queue.skip_sequence())?;
        self.note(&mut parts, new, span.is_whole());
        Ok(())
    }

    /// Moves a claim that the queue has made on `span` to its next work. With the turn.
    pub fn renew(&self, queue: &'static Queue, span: Span<'_>, access: Access) {
        let new = Use { queue, sequence: queue.next_sequence(), access, range: span.range() };
        if !new.range.is_empty() {
            self.note(&mut lock(&self.parts), new, span.is_whole());
        }
    }

    /// `new` is ordered after all that it conflicts with.
    fn note(&self, parts: &mut Vec<Use>, new: Use, is_whole: bool) {
        let Use { queue, access, .. } = new;
        for (_, lane) in self.lanes.iter().filter(|&(other, _)| other != queue) {
            let most = if access == Access::Write { NO_PERMIT } else { MAY_READ };
            lane.permit.store(lane.permit.load(Relaxed).min(most), Relaxed);
        }
        parts.retain(|old| !new.replaces(old));
        if is_whole {
            self.grant(queue, access, new.sequence);
        } else {
            // Many queues leave many parts, which are not sorted again for each new one.
            if !parts.is_empty() && parts.len().is_multiple_of(MAX_PARTS) {
                condense(parts);
            }
            parts.push(new);
        }
    }

    /// Notes a use of the whole, which is ordered after all that it conflicts with.
    fn grant(&self, queue: &'static Queue, access: Access, sequence: u64) {
        if access == Access::Write {
            for (_, lane) in self.lanes.iter() {
                lane.permit.store(NO_PERMIT, Relaxed);
                lane.read.store(0, Relaxed);
                lane.written.store(0, Relaxed);
            }
        }
        let lane = self.lanes.get_or_insert(queue, Lane::default);
        lane.permit.store(permit(access), Relaxed);
        lane.last(access).store(sequence, Relaxed);
    }

    /// Waits for the work that is in the host's way.
    pub fn settle(&self, range: Range<usize>, access: Access) -> Result<()> {
        // The lock is not held while waiting, so that other threads can use other parts.
        self.conflicts(&range, access).iter().try_for_each(|old| old.queue.reach(old.sequence))
    }

    /// The work that may not have finished with the allocation.
    pub fn in_flight(&self) -> Vec<(&'static Queue, u64)> {
        let uses = self.conflicts(&WHOLE, Access::Write).into_iter();
        uses.map(|old| (old.queue, old.sequence))
            .filter(|&(queue, sequence)| !queue.has_finished(sequence))
            .collect()
    }

    /// Whether such work may still write the range. That which sets the first contents does not count.
    pub fn has_writer(&self, range: Range<usize>, such: impl Fn(&Queue, u64) -> bool) -> bool {
        let mut found = false;
        let _ = self.for_each_conflict(&lock(&self.parts), &range, Access::Read, |old| {
            let Use { queue, sequence, .. } = *old;
            let counts = !queue.has_finished(sequence) && Some((queue, sequence)) != self.origin;
            found |= counts && such(queue, sequence);
            Ok(())
        });
        found
    }

    /// Leaves the allocation's `map` to the work [in flight](Self::in_flight), whose journals name it.
    pub fn bequeath(&self, map: &Arc<PoisonMap>, in_flight: &[(&'static Queue, u64)]) {
        let entered = in_flight.iter().filter(|&&work| Some(work) != self.origin);
        entered.for_each(|(queue, _)| queue.keep(map));
    }

    fn conflicts(&self, range: &Range<usize>, access: Access) -> Vec<Use> {
        let mut found = Vec::new();
        let _ = self.for_each_conflict(&lock(&self.parts), range, access, |old| {
            found.push(old.clone());
            Ok(())
        });
        found
    }

    fn for_each_conflict(
        &self,
        parts: &[Use],
        range: &Range<usize>,
        access: Access,
        mut visit: impl FnMut(&Use) -> Result<()>,
    ) -> Result<()> {
        let conflicts = |old: &Use| {
            let overlaps = old.range.start.max(range.start) < old.range.end.min(range.end);
            overlaps
                && old.sequence != 0
                && (access == Access::Write || old.access == Access::Write)
        };
        for (queue, lane) in self.lanes.iter() {
            for access in [Access::Write, Access::Read] {
                let sequence = lane.last(access).load(Relaxed);
                let old = Use { queue, sequence, access, range: WHOLE };
                if conflicts(&old) {
                    visit(&old)?;
                }
            }
        }
        parts.iter().filter(|old| conflicts(old)).try_for_each(visit)
    }
}

impl Use {
    /// Whether all that would wait for `old` will wait for this, which comes after it.
    fn replaces(&self, old: &Use) -> bool {
        let covers = self.range.start <= old.range.start && old.range.end <= self.range.end;
        let reads_again = old.access == Access::Read && old.queue == self.queue;
        covers && (self.access == Access::Write || reads_again)
    }
}

fn condense(parts: &mut Vec<Use>) {
    parts.retain(|old| !old.queue.has_finished(old.sequence));
    if parts.len() < MAX_PARTS / 2 {
        return;
    }
    sort_by_key(parts, |old| (std::ptr::from_ref(old.queue), old.access == Access::Write));
    parts.dedup_by(|next, kept| {
        let is_alike = next.queue == kept.queue && next.access == kept.access;
        if is_alike {
            kept.sequence = kept.sequence.max(next.sequence);
            kept.range = kept.range.start.min(next.range.start)..kept.range.end.max(next.range.end);
        }
        is_alike
    });
}

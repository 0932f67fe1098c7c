//! Keeps the plain allocations of dropped buffers for new ones, where no driver's pool serves.
//!
//! A *spare* is such a block, with the work that may still use it. A queue that comes after all of
//! that work may have the block at once, so the usual drop and reuse make no call to the driver.

use super::Queue;
use kernel_driver::DeviceMemory;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeInclusive;

/// With this many busy spares of one size, a queue waits for its oldest rather than get another.
const MOST_BUSY: usize = 8;
/// Sizes are rounded up by an eighth at most, in steps within this range.
const STEPS: RangeInclusive<usize> = 256..=2 << 20;

pub(super) struct Spare {
    pub memory: DeviceMemory,
    /// The queue that allocated it last, which is the likeliest to want it again.
    pub origin: &'static Queue,
    pub in_flight: Vec<(&'static Queue, u64)>,
}

/// One queue's spares, by size and then oldest first. No list is empty.
type Shelf = BTreeMap<usize, VecDeque<Spare>>;

#[derive(Default)]
pub(super) struct Cache {
    /// By the address of the queue.
    shelves: FxHashMap<usize, Shelf>,
    spare_bytes: usize,
    used_bytes: usize,
    /// The most that `used_bytes` has been.
    peak_bytes: usize,
}

/// The size of a new block for `bytes`, which lets buffers of about that size share it.
pub(super) fn rounded(bytes: usize) -> usize {
    let step = ((1_usize << bytes.max(1).ilog2()) / 8).clamp(*STEPS.start(), *STEPS.end());
    bytes.checked_next_multiple_of(step).unwrap_or(bytes)
}

impl Cache {
    /// A spare that `queue` need not wait for, or else the oldest of its own if it has too many.
    pub fn take(&mut self, queue: &Queue, bytes: usize) -> Option<Spare> {
        let is_ready = |spare: &Spare| {
            spare.in_flight.iter().all(|&(other, sequence)| queue.is_after(other, sequence))
        };
        // Others' work ends oldest first, and a loop on one stream drops what it needs next.
        let ready = |list: &VecDeque<Spare>| {
            [list.len() - 1, 0].into_iter().find(|&at| is_ready(&list[at]))
        };
        let overdue = |list: &VecDeque<Spare>| (list.len() >= MOST_BUSY).then_some(0);
        self.take_from(Some(queue), bytes, &ready)
            .or_else(|| self.take_from(None, bytes, &ready))
            .or_else(|| self.take_from(Some(queue), bytes, &overdue))
    }

    /// A spare of the right size, whatever uses it.
    pub fn take_any(&mut self, bytes: usize) -> Option<Spare> {
        self.take_from(None, bytes, &|_| Some(0))
    }

    /// `choose` sees one list for each size that fits, so the number of blocks does not matter.
    fn take_from(
        &mut self,
        owner: Option<&Queue>,
        bytes: usize,
        choose: &dyn Fn(&VecDeque<Spare>) -> Option<usize>,
    ) -> Option<Spare> {
        let sizes = bytes..=rounded(bytes).max(bytes.saturating_add(bytes / 8));
        let take = |shelf: &mut Shelf| {
            let mut lists = shelf.range_mut(sizes.clone());
            let (size, list, at) =
                lists.find_map(|(&size, list)| choose(list).map(|at| (size, list, at)))?;
            let spare = list.remove(at);
            if list.is_empty() {
                shelf.remove(&size);
            }
            spare
        };
        let spare = match owner {
            Some(queue) => take(self.shelves.get_mut(&queue.key())?),
            None => self.shelves.values_mut().find_map(take),
        }?;
        self.spare_bytes -= spare.memory.bytes();
        self.count_as_used(&spare.memory);
        Some(spare)
    }

    /// All spares, which the caller must free or [`Self::keep`].
    pub fn take_all(&mut self) -> impl Iterator<Item = Spare> + use<> {
        self.spare_bytes = 0;
        std::mem::take(&mut self.shelves).into_values().flat_map(Shelf::into_values).flatten()
    }

    pub fn count_as_used(&mut self, memory: &DeviceMemory) {
        self.used_bytes += memory.bytes();
        self.peak_bytes = self.peak_bytes.max(self.used_bytes);
    }

    /// Keeps a block that was counted as used.
    pub fn give_back(&mut self, spare: Spare) {
        self.used_bytes -= spare.memory.bytes();
        self.keep(spare);
    }

    pub fn keep(&mut self, spare: Spare) {
        let size = spare.memory.bytes();
        self.spare_bytes += size;
        self.shelves
            .entry(spare.origin.key())
            .or_default()
            .entry(size)
            .or_default()
            .push_back(spare);
    }

    /// With a new block of `size`: the most that will have been in use at once, and how much more
    /// than that would be held.
    pub fn peak_and_surplus(&self, size: usize) -> (usize, usize) {
        let used = self.used_bytes.saturating_add(size);
        let peak = self.peak_bytes.max(used);
        (peak, self.spare_bytes.saturating_sub(peak - used))
    }

    pub fn forget_peak(&mut self) {
        self.peak_bytes = self.used_bytes;
    }
}

//! A running block: what its threads wait for, and the order that their collectives give.

use super::access::Site;
use super::clock::{Clock, Time, bits_apart};
use super::handover::{Links, Mailboxes};
use super::region::Region;
use std::rc::Rc;

/// Groups of 2 to 64 lanes can meet.
const GROUP_SIZES: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wait {
    Barrier,
    /// Among so many lanes.
    Lanes(u8),
}

#[derive(Clone, Default)]
pub(super) struct ThreadOrder {
    pub time: Time,
    /// When it last met all of its aligned group of 2, 4, 8 and more lanes.
    met: [Time; GROUP_SIZES],
    pub waiting: Option<(Wait, Site)>,
    pub last_iter: Option<Site>,
    /// None until it has a part in a handover. Threads that have met share them.
    pub links: Option<Rc<Links>>,
}

#[derive(Default)]
pub(super) struct BlockOrder {
    /// Its first thread's number in the launch.
    pub first: u64,
    /// How many bits of such a number lie within the block.
    bits: u32,
    /// When the last barrier opened.
    barrier: Time,
    pub threads: Vec<ThreadOrder>,
    pub arrays: Vec<Region>,
    /// What has been released to this block alone.
    pub mailboxes: Mailboxes,
}

impl BlockOrder {
    pub fn start(&mut self, first: u64, bits: u32, threads: usize) {
        (self.first, self.bits, self.barrier) = (first, bits, 0);
        // A thread that has neither met nor fenced has nothing to forget.
        let has_past = |thread: &&mut ThreadOrder| thread.time != 0 || thread.links.is_some();
        self.threads
            .iter_mut()
            .filter(has_past)
            .for_each(|thread| *thread = ThreadOrder::default());
        self.threads.resize_with(threads, ThreadOrder::default);
        self.arrays.clear();
        self.mailboxes = Mailboxes::default();
    }

    #[inline]
    pub fn order(&self) -> Common {
        Common { bits: self.bits, barrier: self.barrier }
    }

    pub fn open_barrier(&mut self) {
        self.barrier = unite(&mut self.threads);
    }

    /// Completes a collective of the `width` threads from `first` on. Those that have left count as
    /// having come.
    pub fn complete_collective(&mut self, first: usize, width: usize) {
        let end = self.threads.len().min(first + width);
        let group = &mut self.threads[first..end];
        let (time, sizes) = (unite(group), width.ilog2().min(self.bits) as usize);
        let is_met: [bool; GROUP_SIZES] = std::array::from_fn(|size| size < sizes);
        for thread in group {
            thread.met = std::array::from_fn(|n| if is_met[n] { time } else { thread.met[n] });
        }
    }

    /// Two threads in the range that wait at different places, if there are such.
    pub fn mismatch(&self, first: usize, count: usize) -> Option<[(usize, Wait, Site); 2]> {
        let threads = self.threads.iter().enumerate().skip(first).take(count);
        let mut waiting =
            threads.filter_map(|(n, thread)| thread.waiting.map(|(w, at)| (n, w, at)));
        let one @ (_, wait, site) = waiting.next()?;
        let is_here = |other: Site| std::ptr::eq(site, other) || site == other;
        Some([one, waiting.find(|other| other.1 != wait || !is_here(other.2))?])
    }
}

impl ThreadOrder {
    /// Whether what `other` did at `time` is ordered before what this thread, `me`, does now.
    #[inline(always)]
    pub fn follows(&self, me: u64, block: Common, other: u64, time: Time) -> bool {
        let apart = bits_apart(me, other);
        let has_met = || self.met.get(apart as usize - 1).is_some_and(|&met| time < met);
        apart == 0
            || apart <= block.bits && (time < block.barrier || has_met())
            || self.links.as_ref().is_some_and(|links| time < links.acquired.time_of(other))
    }

    /// All that it follows, and its own accesses so far. Its next ones are of a later time.
    pub fn publish(&mut self, me: u64, block: Common) -> Clock {
        self.time += 1;
        let mut clock = Clock::of_group(me, block.bits, block.barrier);
        let mut known = block.barrier;
        for (size, &met) in self.met.iter().enumerate().rev() {
            if met > known {
                clock.absorb(&Clock::of_group(me, size as u32 + 1, met));
                known = met;
            }
        }
        clock.absorb(&Clock::of_group(me, 0, self.time));
        self.links.iter().for_each(|links| clock.absorb(&links.acquired));
        clock
    }
}

/// What holds for all the threads of a block.
#[derive(Clone, Copy)]
pub(super) struct Common {
    bits: u32,
    barrier: Time,
}

/// Moves the threads on to one time, later than any of theirs, and pools their links.
fn unite(threads: &mut [ThreadOrder]) -> Time {
    let time = 1 + threads.iter().map(|thread| thread.time).max().unwrap_or(0);
    let mut all = threads.iter().filter_map(|thread| thread.links.as_ref());
    let pooled = all.next().map(|first| {
        let mut pooled = Rc::clone(first);
        for links in all.filter(|links| !Rc::ptr_eq(links, first)) {
            Rc::make_mut(&mut pooled).absorb(links);
        }
        pooled
    });
    for thread in threads {
        thread.time = time;
        if pooled.is_some() {
            thread.links.clone_from(&pooled);
        }
    }
    time
}

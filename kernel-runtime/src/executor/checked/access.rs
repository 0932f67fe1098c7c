//! One access to one scalar, packed into a word.

use super::clock::Time;
use kernel_compiler::abi::Geometry;
use std::panic::Location;
use std::ptr;

/// Where in the source a thread did something.
pub type Site = &'static Location<'static>;

const KIND_BITS: u32 = 3;
const SITE_BITS: u32 = 12;
const STAMP_SHIFT: u32 = KIND_BITS + SITE_BITS;
/// No launch gets further in any useful time, and the bits that remain count time.
const MAX_THREAD_BITS: u32 = 36;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum AccessKind {
    Read = 1,
    Write,
    AtomicLoad,
    AtomicStore,
    AtomicUpdate,
    /// A write whose value its own thread has since replaced, so that no other write repeats it.
    Overwritten,
}

impl AccessKind {
    #[inline]
    pub(super) fn reads(self) -> bool {
        !matches!(self, Self::Write | Self::AtomicStore | Self::Overwritten)
    }

    #[inline]
    pub(super) fn writes(self) -> bool {
        !matches!(self, Self::Read | Self::AtomicLoad)
    }

    #[inline]
    pub(super) fn is_atomic(self) -> bool {
        !matches!(self, Self::Read | Self::Write | Self::Overwritten)
    }
}

/// From the top: the thread, its time, the site and the kind. Zero is no access.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stamp(u64);

impl Stamp {
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn new(stamp: u64, site: usize, kind: AccessKind) -> Self {
        Self(stamp << STAMP_SHIFT | (site as u64) << KIND_BITS | kind as u64)
    }

    /// The thread and its time, as [`Packing::stamp`] gave them.
    #[inline]
    pub fn stamp(self) -> u64 {
        self.0 >> STAMP_SHIFT
    }

    pub fn site(self) -> usize {
        (self.0 >> KIND_BITS) as usize % (1 << SITE_BITS)
    }

    #[inline]
    pub fn kind(self) -> AccessKind {
        match self.0 % (1 << KIND_BITS) {
            1 => AccessKind::Read,
            2 => AccessKind::Write,
            3 => AccessKind::AtomicLoad,
            4 => AccessKind::AtomicStore,
            5 => AccessKind::AtomicUpdate,
            _ => AccessKind::Overwritten,
        }
    }

    pub fn with_kind(self, kind: AccessKind) -> Self {
        Self::new(self.stamp(), self.site(), kind)
    }
}

/// How one launch numbers its threads: by block, then within the block, each in whole bits. So a
/// block, a warp and a part of a warp are each the threads that share a prefix.
#[derive(Clone, Copy)]
pub(super) struct Packing {
    pub block_bits: u32,
    thread_bits: u32,
    time_bits: u32,
}

impl Packing {
    pub fn new(geometry: Geometry) -> Self {
        let bits = |count: u64| count.next_power_of_two().ilog2();
        let block_bits = bits(geometry.block_threads());
        let thread_bits = MAX_THREAD_BITS.min(block_bits + bits(geometry.blocks()));
        let time_bits = (Time::BITS - 1).min(u64::BITS - STAMP_SHIFT - thread_bits);
        Self { block_bits, thread_bits, time_bits }
    }

    /// `None` if they do not fit.
    #[inline]
    pub fn stamp(self, thread: u64, time: Time) -> Option<u64> {
        (thread >> self.thread_bits == 0 && time >> self.time_bits == 0)
            .then_some(thread << self.time_bits | u64::from(time))
    }

    /// The stamp with which the next thread of the block starts.
    #[inline]
    pub fn first_stamp_after(self, stamp: u64) -> u64 {
        ((stamp >> self.time_bits) + 1) << self.time_bits
    }

    #[inline]
    pub fn thread_and_time(self, stamp: u64) -> (u64, Time) {
        (stamp >> self.time_bits, (stamp & !(u64::MAX << self.time_bits)) as Time)
    }
}

/// Numbers the sites by their places in a hash table. Number 0 stands for those that found no room.
pub(super) struct Sites(Box<[Option<Site>; 1 << SITE_BITS]>);

impl Sites {
    pub fn new() -> Self {
        Self(Box::new([None; _]))
    }

    #[inline]
    pub fn number(&mut self, site: Site) -> usize {
        self.at_home(site).unwrap_or_else(|| self.search(site))
    }

    /// Its number, if it has the one that its hash gives.
    #[inline]
    pub fn at_home(&self, site: Site) -> Option<usize> {
        self.0[home(site)].is_some_and(|known| ptr::eq(known, site)).then_some(home(site))
    }

    #[inline(never)]
    fn search(&mut self, site: Site) -> usize {
        let home = home(site);
        let mut places = (home.max(1)..self.0.len()).chain(1..home);
        places.find(|&place| ptr::eq(*self.0[place].get_or_insert(site), site)).unwrap_or(0)
    }

    pub fn site(&self, number: usize) -> Option<Site> {
        self.0[number]
    }
}

#[inline]
fn home(site: Site) -> usize {
    ptr::from_ref(site).addr() / align_of::<Location<'_>>() % (1 << SITE_BITS)
}

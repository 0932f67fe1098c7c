//! The state of one checked launch, which learns of each event in turn.

use super::access::{AccessKind, Packing, Site, Sites, Stamp};
use super::block::{BlockOrder, Wait};
use super::handover::{Fence, Mailboxes};
use super::history::{Arrival, Problem};
use super::region::Region;
use super::report::{Deed, Finding, Incident, Place};
use kernel_compiler::abi::Geometry;
use std::mem::take;

pub(super) struct Checker {
    packing: Packing,
    block_threads: usize,
    warp_size: usize,
    sites: Sites,
    buffers: Vec<Region>,
    mailboxes: Mailboxes,
    block: BlockOrder,
    /// The other blocks in flight, which are spinning.
    parked: Vec<BlockOrder>,
    /// The running thread's number in its block.
    thread: usize,
    stamp: u64,
    finding: Option<Finding>,
    /// What goes wrong after a panic may be its fault.
    has_panicked: bool,
}

impl Checker {
    pub fn new(geometry: Geometry, warp_size: usize) -> Self {
        Self {
            packing: Packing::new(geometry),
            block_threads: geometry.block_threads() as usize,
            warp_size,
            sites: Sites::new(),
            buffers: Vec::new(),
            mailboxes: Mailboxes::default(),
            block: BlockOrder::default(),
            parked: Vec::new(),
            thread: 0,
            stamp: 0,
            finding: None,
            has_panicked: false,
        }
    }

    pub fn has_found(&self) -> bool {
        self.finding.is_some()
    }

    pub fn into_finding(self) -> Option<Finding> {
        self.finding
    }

    pub fn note_panic(&mut self) {
        self.has_panicked = true;
    }

    pub fn note_iter(&mut self, site: Site) {
        self.block.threads[self.thread].last_iter = Some(site);
    }

    pub fn last_iter(&self) -> Option<Site> {
        self.block.threads[self.thread].last_iter
    }

    pub fn add_buffer(&mut self, buffer: Region) {
        if self.buffers.iter().all(|known| known.addresses != buffer.addresses) {
            self.buffers.push(buffer);
        }
    }

    pub fn add_array(&mut self, array: Region) {
        self.block.arrays.push(array);
    }

    /// Starts the block, or goes on with it if it was parked.
    pub fn enter_block(&mut self, number: u64) {
        let first = number << self.packing.block_bits;
        match self.parked.iter().position(|block| block.first == first) {
            Some(index) => self.block = self.parked.remove(index),
            None => self.block.start(first, self.packing.block_bits, self.block_threads),
        }
    }

    pub fn park_block(&mut self) {
        self.parked.push(take(&mut self.block));
    }

    #[inline]
    pub fn resume(&mut self, thread: usize) {
        self.thread = thread;
        self.block.threads[thread].waiting = None;
        self.restamp();
    }

    /// Moves on through a grid whose threads never wait.
    #[inline]
    pub fn start_next_thread(&mut self) {
        if self.thread + 1 < self.block.threads.len() {
            self.thread += 1;
            self.stamp = self.packing.first_stamp_after(self.stamp);
        } else {
            self.start_next_block();
        }
    }

    #[inline(never)]
    fn start_next_block(&mut self) {
        let started = u64::from(!self.block.threads.is_empty());
        self.enter_block((self.block.first >> self.packing.block_bits) + started);
        self.resume(0);
    }

    #[inline]
    fn me(&self) -> u64 {
        self.block.first + self.thread as u64
    }

    #[inline]
    fn restamp(&mut self) {
        match self.packing.stamp(self.me(), self.block.threads[self.thread].time) {
            Some(stamp) => self.stamp = stamp,
            None => self.report(Finding::TooLarge),
        }
    }

    /// The short way for a plain access to a buffer's element that no other thread has touched.
    #[inline(always)]
    pub fn access_alone(
        &mut self,
        address: usize,
        bytes: usize,
        kind: AccessKind,
        is_same: bool,
        site: Site,
    ) -> Option<()> {
        let buffer = self.buffers.iter_mut().find(|buffer| buffer.addresses.contains(&address))?;
        let access = Stamp::new(self.stamp, self.sites.at_home(site)?, kind);
        buffer.existing_history(address, bytes)?.add_alone(access, kind, is_same).then_some(())
    }

    #[inline(always)]
    pub fn access(
        &mut self,
        address: usize,
        bytes: usize,
        kind: AccessKind,
        is_same: bool,
        site: Site,
    ) {
        let (me, order, packing) = (self.me(), self.block.order(), self.packing);
        let BlockOrder { threads, arrays, mailboxes, .. } = &mut self.block;
        let holds = |region: &&mut Region| region.addresses.contains(&address);
        let array = arrays.iter_mut().find(holds);
        let is_shared = array.is_some();
        // Anything else is a thread's own local.
        let Some(region) = array.or_else(|| self.buffers.iter_mut().find(holds)) else { return };

        let thread = &mut threads[self.thread];
        let access = Stamp::new(self.stamp, self.sites.number(site), kind);
        let new = Arrival { access, kind, is_same_value: is_same, starts_unwritten: is_shared };
        let outcome = region.history(address, bytes).add(new, |old| {
            let (other, time) = packing.thread_and_time(old.stamp());
            thread.follows(me, order, other, time)
        });
        if kind.is_atomic() {
            let of_device = (!is_shared).then_some(&mut self.mailboxes);
            thread.exchange(address, kind, [Some(mailboxes), of_device]);
        }
        if let Err(problem) = outcome {
            let place = Place::new(region, address, bytes);
            self.report_access(problem, place, access);
        }
    }

    pub fn fence(&mut self, fence: Fence) {
        let (me, order) = (self.me(), self.block.order());
        self.block.threads[self.thread].fence(me, order, fence);
        self.restamp();
    }

    #[inline]
    pub fn wait(&mut self, wait: Wait, site: Site) {
        self.block.threads[self.thread].waiting = Some((wait, site));
    }

    pub fn open_barrier(&mut self) {
        self.check_attendance(0, self.block_threads);
        self.block.open_barrier();
    }

    /// The collective is of the group around `lane`, in the warp that ran last.
    pub fn complete_collective(&mut self, lane: usize, width: usize) {
        let width = width.min(self.warp_size);
        let first = (self.thread & !(self.warp_size - 1) | lane) & !(width - 1);
        self.check_attendance(first, width);
        self.block.complete_collective(first, width);
    }

    pub fn read_absent_lane(&mut self, lane: usize, site: Site) {
        let event = self.event(self.me(), Deed::Shuffle, Some(site));
        let source = self.thread & !(self.warp_size - 1) | lane;
        self.report(Finding::AbsentLane { event, lane, has_left: source < self.block_threads });
    }

    fn check_attendance(&mut self, first: usize, count: usize) {
        if let Some(pair) = self.block.mismatch(first, count) {
            self.report(Finding::Mismatch(pair.map(|(thread, wait, site)| {
                self.event(self.block.first + thread as u64, Deed::Wait(wait), Some(site))
            })));
        }
    }

    #[cold]
    fn report_access(&mut self, problem: Problem, place: Place, access: Stamp) {
        let event = |access: Stamp| {
            let (thread, _) = self.packing.thread_and_time(access.stamp());
            self.event(thread, Deed::Access(access.kind()), self.sites.site(access.site()))
        };
        let finding = match problem {
            Problem::Race(old) => Finding::Race(place, [old, access].map(event)),
            Problem::Unwritten => Finding::Unwritten(place, event(access)),
        };
        match (&mut self.finding, &finding) {
            // The write that a read came too early for says more than the read alone.
            (Some(found @ Finding::Unwritten(..)), Finding::Race(..)) if found.is_at(&place) => {
                *found = finding;
            }
            _ => self.report(finding),
        }
    }

    #[cold]
    fn report(&mut self, finding: Finding) {
        if !self.has_panicked {
            self.finding.get_or_insert(finding);
        }
    }

    fn event(&self, thread: u64, deed: Deed, site: Option<Site>) -> Incident {
        let bits = self.packing.block_bits;
        Incident { deed, site, block: thread >> bits, thread: thread % (1 << bits) }
    }
}

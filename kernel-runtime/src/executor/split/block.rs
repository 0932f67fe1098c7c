//! The block that a split kernel is running, and which of its threads take part in the next thread loop.

use super::ranges::{ThreadRange, extend_within};
use super::thread::Frame;
use super::thread_array::{ANY_LEFT, Arena};
use super::thread_loop::{Cursor, Stretch, ThreadLoop};
use super::verdict::Survey;
use super::{Mask, SplitAssumptions, Thread, ThreadArray};
use crate::KernelPanic;
use crate::executor::cooperation::{self, BARRIERS_AFTER_FAILURE};
use crate::executor::job::Job;
use crate::executor::{CpuKernel, panics, position};
use kernel_compiler::abi::Geometry;
use kernel_support::sort_by_key;
use std::alloc::Layout;
use std::any::TypeId;
use std::mem::{needs_drop, replace, take};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// What a kernel's split copy drives. Each method that gives a `bool` says whether any thread is
/// still active, since code that runs once for the block must not run for nobody.
pub struct BlockRunner {
    pub(super) kernel: &'static CpuKernel,
    geometry: Geometry,
    blocks: Range<u64>,
    /// Whether `frame` has the block before the next of those.
    is_under_way: bool,
    pub(super) frame: Frame,
    pub(super) survey: Survey,
    pub(super) arena: Arena,
    pub(super) threads: usize,
    pub(super) all: Mask,
    rows: Vec<ThreadRange>,
    pub(super) active: Mask,
    /// The active threads, less those outside the guards that have been entered.
    pub(super) ranges: Vec<ThreadRange>,
    /// What `ranges` was outside each of those guards.
    pub(super) wider: Vec<Vec<ThreadRange>>,
    pub(super) spare: Vec<Vec<ThreadRange>>,
    /// Each after how many barriers it came, and its thread's number.
    panics: Vec<((u32, usize), Box<KernelPanic>)>,
    barriers_since_panic: u32,
}

impl BlockRunner {
    pub(super) fn new(job: &Job<'_>) -> Self {
        let Job { kernel, geometry, warp_size, .. } = *job;
        let (block_dim, grid_dim) =
            (position::widen(geometry.block), position::widen(geometry.grid));
        let (warp_log2, threads) = (warp_size.ilog2(), geometry.block_threads() as usize);
        let mut block = Self {
            kernel,
            geometry,
            blocks: 0..0,
            is_under_way: false,
            frame: Frame { block: [0; 3], origin: [0; 3], block_dim, grid_dim, warp_log2, one: 1 },
            survey: Survey::default(),
            arena: Arena::default(),
            threads,
            all: Mask::of(0..threads),
            rows: ThreadRange::rows(block_dim),
            active: Mask::NONE,
            ranges: Vec::new(),
            wider: Vec::new(),
            spare: Vec::new(),
            panics: Vec::new(),
            barriers_since_panic: 0,
        };
        block.assign(0..0);
        block
    }

    /// Makes ready for the copy to be called.
    pub(super) fn assign(&mut self, blocks: Range<u64>) {
        (self.blocks, self.is_under_way, self.barriers_since_panic) = (blocks, false, 0);
        self.arena.rewind();
        self.wider.clear();
        self.activate(self.all);
    }

    pub(super) fn remaining(&self) -> Range<u64> {
        self.blocks.clone()
    }

    /// In the order in which coroutines would have come to them. The `last` came between thread loops.
    pub(super) fn take_panics(
        &mut self,
        last: Option<Box<KernelPanic>>,
    ) -> impl Iterator<Item = Box<KernelPanic>> + use<> {
        let first_active = self.ranges.first().map_or(0, |range| range.first);
        self.panics.extend(last.map(|panic| ((self.barriers_since_panic, first_active), panic)));
        sort_by_key(&mut self.panics, |(order, _)| *order);
        take(&mut self.panics).into_iter().map(|(_, panic)| panic)
    }

    /// Declares what the copy rests on.
    pub fn assume(&mut self, assumptions: &'static SplitAssumptions) {
        self.survey.assumptions = Some(assumptions);
    }

    /// Declares that the copy must not run unless this `holds`.
    #[inline]
    pub fn require(&mut self, holds: bool) {
        self.survey.is_unfit |= !holds;
    }

    /// A new array. The compiler looks for references in `T` if the variable `may_borrow` a local.
    #[inline]
    pub fn slot<T>(&mut self, may_borrow: bool) -> ThreadArray<T> {
        self.survey.is_unfit |= needs_drop::<T>();
        ThreadArray::at(self.allocate(Layout::new::<T>(), may_borrow.then_some(typeid::of::<T>())))
    }

    fn allocate(&mut self, content: Layout, doubted: Option<TypeId>) -> usize {
        self.survey.kept.extend(doubted.filter(|_| self.blocks.is_empty()));
        let offset = self.arena.allocate(content, self.threads);
        self.survey.is_unfit |= offset.is_none();
        offset.unwrap_or(0)
    }

    /// Moves to the next block, and says whether there is one to run.
    pub fn start(&mut self) -> bool {
        let next = if self.panics.is_empty() { self.blocks.next() } else { None };
        let Some(number) = next else { return false };
        let Frame { block, origin, block_dim, grid_dim, .. } = &mut self.frame;
        if replace(&mut self.is_under_way, true) {
            position::step(block, grid_dim);
        } else {
            *block = position::block_at(self.geometry, number);
        }
        *origin = position::set_block(*block, *block_dim);
        cooperation::forget_shared_arrays();
        if self.active != self.all {
            self.activate(self.all);
        }
        self.stand_for_active()
    }

    pub(super) fn activate(&mut self, mask: Mask) {
        self.active = mask;
        self.ranges.clear();
        extend_within(&mut self.ranges, &self.rows, &mask);
    }

    /// Between thread loops the position is the first active thread's, to which a panic there belongs.
    pub(super) fn stand_for_active(&self) -> bool {
        self.ranges.first().map(|range| position::set_thread(range.at)).is_some()
    }

    /// Just `closure`, which an attribute can precede only as an argument.
    #[inline(always)]
    pub fn closure<R, F: Fn(Thread<'_>) -> R>(&self, closure: F) -> F {
        closure
    }

    /// Runs `stretch` as each active thread.
    ///
    /// # Safety
    /// The kernel must have been found fit to split.
    #[inline(always)]
    pub unsafe fn each<const CALLS: bool, const IN_PLACE: bool>(
        &mut self,
        stretch: impl Fn(Thread<'_>),
    ) -> bool {
        // SAFETY: the caller says so.
        unsafe { self.run_loop(&Stretch::<_, CALLS, IN_PLACE, false>(stretch), None) }
    }

    /// Loops over `ranges` or else the active threads, and goes on past each one that panics.
    ///
    /// # Safety
    /// As for [`Self::each`].
    pub(super) unsafe fn run_loop(
        &mut self,
        thread_loop: &dyn ThreadLoop,
        ranges: Option<&[ThreadRange]>,
    ) -> bool {
        let mut after_panic: Option<Vec<ThreadRange>> = None;
        loop {
            let ranges = after_panic.as_deref().or(ranges).unwrap_or(&self.ranges);
            let (frame, arena, mut cursor) =
                (&self.frame, &mut self.arena.lines, Cursor::default());
            // SAFETY: a kernel is split only with the features, and never by `Checked`.
            let run = || unsafe { thread_loop.run(frame, ranges, arena, &mut cursor) };
            let Err(payload) = catch_unwind(AssertUnwindSafe(run)) else { break };
            after_panic = Some(what_remains(ranges, &cursor));
            position::set_thread(position::thread_at(self.frame.block_dim, cursor.thread));
            self.fail(cursor.thread, panics::describe(self.kernel, &*payload));
        }
        // SAFETY: the arena starts with these bytes, and nothing else refers to it.
        let flags = unsafe { std::slice::from_raw_parts_mut(self.arena.start(), ANY_LEFT + 1) };
        if take(&mut flags[ANY_LEFT]) != 0 {
            let left = Mask::of_flags(&flags[..self.threads]);
            flags.fill(0);
            self.dismiss(&left);
        }
        self.stand_for_active()
    }

    #[cold]
    pub(super) fn fail(&mut self, thread: usize, panic: Box<KernelPanic>) {
        self.panics.push(((self.barriers_since_panic, thread), panic));
        self.dismiss(&Mask::of(thread..thread + 1));
    }

    /// Takes threads out for good.
    pub(super) fn dismiss(&mut self, threads: &Mask) {
        self.active.remove(threads);
        for ranges in self.wider.iter_mut().chain([&mut self.ranges]) {
            let before = replace(ranges, self.spare.pop().unwrap_or_default());
            ranges.clear();
            extend_within(ranges, &before, &self.active);
            self.spare.push(before);
        }
    }

    /// Passes a barrier, and says whether to go on. A loop may be waiting for a thread that panicked.
    pub fn barrier(&mut self) -> bool {
        self.barriers_since_panic += u32::from(!self.panics.is_empty());
        self.barriers_since_panic < BARRIERS_AFTER_FAILURE
    }
}

#[cold]
fn what_remains(ranges: &[ThreadRange], cursor: &Cursor) -> Vec<ThreadRange> {
    let done =
        ranges.iter().take_while(|range| !(range.first..range.end()).contains(&cursor.thread));
    let [mut range, ref later @ ..] = ranges[done.count()..] else { return Vec::new() };
    range.rounds.index = cursor.round;
    let (mut before, after) =
        (range.part(range.first, cursor.thread), range.part(cursor.thread + 1, range.end()));
    before.rounds.index = cursor.round.saturating_add(range.rounds.step);
    let has_rounds = before.rounds.index < before.rounds.end;
    let parts = has_rounds.then_some(before).into_iter().chain([after]);
    parts.filter(|part| part.len > 0).chain(later.iter().copied()).collect()
}

//! One launch, whose blocks any number of OS threads claim in batches.

use super::{CpuArguments, Threads, panics, position};
use crate::backend::lock;
use crate::launch::{Arguments, Geometry};
use crate::{Kernel, KernelPanic, Result};
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Unwinding takes microseconds, so a grid whose every thread panics must stop somewhere.
const MAX_PANICS: usize = 1000;
/// A batch is this share of the blocks: fine enough to even out an uneven grid on many cores.
const BATCHES: u64 = 4096;
/// A batch of at least this many threads hides the cost of claiming it.
const BATCH_THREADS: u64 = 1024;

pub(super) struct Job<'a> {
    kernel: Kernel,
    geometry: Geometry,
    arguments: &'a Arguments<'a>,
    batch: u64,
    next_block: AtomicU64,
    busy_nanoseconds: AtomicU64,
    panics: AtomicUsize,
    first_panic: Mutex<Option<KernelPanic>>,
}

impl<'a> Job<'a> {
    pub fn new(kernel: Kernel, geometry: Geometry, arguments: &'a Arguments<'a>) -> Self {
        // A kernel whose threads are slow needs the balance more than the saving.
        let is_slow = kernel.instance().was_slow_on_cpu.load(Relaxed);
        let least = if is_slow { 1 } else { BATCH_THREADS / geometry.block_threads() };
        Self {
            kernel,
            geometry,
            arguments,
            batch: geometry.blocks().div_ceil(BATCHES).max(least),
            next_block: AtomicU64::new(0),
            busy_nanoseconds: AtomicU64::new(0),
            panics: AtomicUsize::new(0),
            first_panic: Mutex::new(None),
        }
    }

    pub fn unclaimed_blocks(&self) -> u64 {
        self.geometry.blocks().saturating_sub(self.next_block.load(Relaxed))
    }

    /// The time that all threads together have spent in the kernel.
    pub fn busy(&self) -> Duration {
        Duration::from_nanos(self.busy_nanoseconds.load(Relaxed))
    }

    /// Runs batches on this OS thread, until none is left or `go_on` says to stop.
    pub fn work_while(&self, go_on: impl Fn() -> bool) {
        let start = Instant::now();
        let _inside = position::enter(self.geometry);
        while let Some(blocks) = self.claim() {
            self.run(blocks);
            if self.unclaimed_blocks() == 0 || !go_on() {
                break;
            }
        }
        self.busy_nanoseconds.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
    }

    fn claim(&self) -> Option<Range<u64>> {
        let (first, end) = (self.next_block.fetch_add(self.batch, Relaxed), self.geometry.blocks());
        (first < end && self.panics.load(Relaxed) < MAX_PANICS)
            .then(|| first..end.min(first + self.batch))
    }

    fn run(&self, blocks: Range<u64>) {
        let run = self.kernel.0.run_on_cpu;
        let mut threads = Threads::new(self.geometry, blocks);
        while let Err(panic) = panics::catch(self.kernel, || {
            run(&mut CpuArguments::new(self.arguments), &mut threads);
        }) {
            self.record(panic);
            if self.panics.fetch_add(1, Relaxed) >= MAX_PANICS {
                return;
            }
            threads.skip_panicked();
        }
    }

    /// Keeps the earliest in grid order, so that the report does not depend on scheduling.
    fn record(&self, panic: KernelPanic) {
        let order = |panic: &KernelPanic| [panic.block, panic.thread].map(|[x, y, z]| [z, y, x]);
        let mut first = lock(&self.first_panic);
        if first.as_ref().is_none_or(|first| order(&panic) < order(first)) {
            *first = Some(panic);
        }
    }

    pub fn outcome(self) -> Result<()> {
        lock(&self.first_panic).take().map_or(Ok(()), |panic| Err(panic.into()))
    }
}

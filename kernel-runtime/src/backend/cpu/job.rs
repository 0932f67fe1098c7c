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
/// A batch is this share of what is left for each worker. Long batches at first keep each core in
/// its own stretch of memory, and short ones at the end even out an uneven grid.
const SHARES: u64 = 8;
/// A batch of at least this many threads hides the cost of claiming it.
const BATCH_THREADS: u64 = 1024;

pub(super) struct Job<'a> {
    kernel: Kernel,
    geometry: Geometry,
    arguments: &'a Arguments<'a>,
    least_batch: u64,
    next_block: AtomicU64,
    busy_nanoseconds: AtomicU64,
    panics: AtomicUsize,
    first_panic: Mutex<Option<KernelPanic>>,
}

impl<'a> Job<'a> {
    pub fn new(kernel: Kernel, geometry: Geometry, arguments: &'a Arguments<'a>) -> Self {
        // A kernel whose threads are slow needs the balance more than the saving.
        let is_slow = kernel.instance().was_slow_on_cpu.load(Relaxed);
        let least_batch = if is_slow { 1 } else { BATCH_THREADS / geometry.block_threads() };
        Self {
            kernel,
            geometry,
            arguments,
            least_batch,
            next_block: AtomicU64::new(0),
            busy_nanoseconds: AtomicU64::new(0),
            panics: AtomicUsize::new(0),
            first_panic: Mutex::new(None),
        }
    }

    pub fn unclaimed_blocks(&self) -> u64 {
        self.geometry.blocks() - self.next_block.load(Relaxed)
    }

    /// The time that all threads together have spent in the kernel.
    pub fn busy(&self) -> Duration {
        Duration::from_nanos(self.busy_nanoseconds.load(Relaxed))
    }

    /// Runs batches as one of `workers` OS threads, until none is left or `go_on` says to stop.
    pub fn work_while(&self, workers: u64, go_on: impl Fn() -> bool) {
        let start = Instant::now();
        let _inside = position::enter(self.geometry);
        while let Some(blocks) = self.claim(workers) {
            self.run(blocks);
            if self.unclaimed_blocks() == 0 || !go_on() {
                break;
            }
        }
        self.busy_nanoseconds.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
    }

    fn claim(&self, workers: u64) -> Option<Range<u64>> {
        let end = self.geometry.blocks();
        let batch_end =
            |first: u64| end.min(first + self.least_batch.max((end - first) / (SHARES * workers)));
        let advance = |first| {
            (first < end && self.panics.load(Relaxed) < MAX_PANICS).then(|| batch_end(first))
        };
        let first = self.next_block.fetch_update(Relaxed, Relaxed, advance).ok()?;
        Some(first..batch_end(first))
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

//! One launch, whose blocks any number of OS threads claim in batches.

use super::printing::Printer;
use super::{Threads, cooperation, kernel, panics, position, split};
use crate::executor::{CpuKernel, checked};
use crate::{Error, KernelPanic, Result};
use kernel_compiler::abi::Geometry;
use kernel_support::lock;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

/// Unwinding takes microseconds, so a grid whose every thread panics must stop somewhere.
const MAX_PANICS: usize = 1000;
/// A batch is this share of what is left for each worker. Long batches at first keep each core in
/// its own stretch of memory, and short ones at the end even out an uneven grid.
const SHARES: u64 = 8;
/// A batch of at least this many threads hides the cost of claiming it.
const BATCH_THREADS: u64 = 1024;

/// Calls the kernel's Rust with the launch's arguments, as each of the threads.
type Body<'a> = &'a (dyn Fn(&mut Threads) + Sync);

pub(crate) struct Job<'a> {
    pub kernel: &'static CpuKernel,
    pub geometry: Geometry,
    pub warp_size: usize,
    /// How many of its blocks may be in flight, if its threads cooperate.
    pub permits: AtomicUsize,
    body: Body<'a>,
    least_batch: u64,
    next_block: AtomicU64,
    busy_nanoseconds: AtomicU64,
    panics: AtomicUsize,
    first_panic: Mutex<Option<KernelPanic>>,
    /// What stopped the launch, if not the kernel itself.
    error: OnceLock<Error>,
    printer: Printer,
}

impl<'a> Job<'a> {
    pub fn new(
        kernel: &'static CpuKernel,
        geometry: Geometry,
        warp_size: usize,
        body: Body<'a>,
    ) -> Self {
        panics::install_hook();
        // A kernel whose threads are slow needs the balance more than the saving.
        let is_slow = kernel.was_slow.load(Relaxed);
        let least_batch = if is_slow { 1 } else { BATCH_THREADS / geometry.block_threads() };
        Self {
            kernel,
            geometry,
            warp_size,
            permits: AtomicUsize::new(0),
            body,
            least_batch,
            next_block: AtomicU64::new(0),
            busy_nanoseconds: AtomicU64::new(0),
            panics: AtomicUsize::new(0),
            first_panic: Mutex::new(None),
            error: OnceLock::new(),
            printer: Printer::new(kernel),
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
        let _inside = position::enter(self.geometry, self.warp_size);
        let _printing = self.printer.enter();
        let outcome = kernel::with_stack(self.kernel, || {
            if split::suits(self) {
                split::run_batches(self, workers, go_on);
            } else if self.kernel.threads_may_wait() {
                return cooperation::run_blocks(self, go_on);
            } else {
                self.each_batch(workers, go_on, |blocks| self.run(blocks));
            }
            Ok(())
        });
        if let Err(error) = outcome {
            self.error.get_or_init(|| error);
        }
        self.busy_nanoseconds.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
    }

    pub fn each_batch(
        &self,
        workers: u64,
        go_on: impl Fn() -> bool,
        mut run: impl FnMut(Range<u64>),
    ) {
        while let Some(blocks) = self.claim(|left| self.least_batch.max(left / (SHARES * workers)))
        {
            run(blocks);
            if self.unclaimed_blocks() == 0 || !go_on() {
                break;
            }
        }
    }

    /// Blocks that may wait for each other go one at a time, so that none is stuck in a batch.
    pub fn claim_block(&self) -> Option<u64> {
        self.claim(|_| 1).map(|blocks| blocks.start)
    }

    /// Takes as many blocks as `share` asks for, given how many are left.
    fn claim(&self, share: impl Fn(u64) -> u64) -> Option<Range<u64>> {
        let end = self.geometry.blocks();
        let batch_end = |first: u64| end.min(first + share(end - first));
        let advance = |first| (first < end && !self.has_given_up()).then(|| batch_end(first));
        let first = self.next_block.fetch_update(Relaxed, Relaxed, advance).ok()?;
        Some(first..batch_end(first))
    }

    fn run(&self, blocks: Range<u64>) {
        let mut threads = Threads::new(self.geometry, blocks);
        while let Err(panic) = panics::catch(self.kernel, || self.run_threads(&mut threads)) {
            self.record(*panic);
            if self.has_given_up() {
                return;
            }
            threads.skip_panicked();
        }
    }

    pub fn run_threads(&self, threads: &mut Threads) {
        (self.body)(threads);
    }

    pub fn has_failed(&self) -> bool {
        self.panics.load(Relaxed) > 0 || self.is_stopped()
    }

    pub fn has_given_up(&self) -> bool {
        self.panics.load(Relaxed) >= MAX_PANICS || self.is_stopped()
    }

    fn is_stopped(&self) -> bool {
        self.error.get().is_some() || checked::is_on() && checked::has_found()
    }

    /// Keeps the earliest block's, so that the report does not depend on scheduling. A block runs
    /// in a fixed order, and its first panic may be the cause of the others.
    pub fn record(&self, panic: KernelPanic) {
        checked::note_panic();
        self.panics.fetch_add(1, Relaxed);
        let order = |panic: &KernelPanic| [panic.block[2], panic.block[1], panic.block[0]];
        let mut first = lock(&self.first_panic);
        if first.as_ref().is_none_or(|first| order(&panic) < order(first)) {
            *first = Some(panic);
        }
    }

    pub fn outcome(self) -> Result<()> {
        self.printer.finish();
        let panic = lock(&self.first_panic).take().map(Error::from);
        panic.or(self.error.into_inner()).map_or(Ok(()), Err)
    }
}

//! The blocks that one OS thread has in flight: one, unless it spins on another's work.

use super::block::{Progress, Scheduler};
use super::fiber::Fibers;
use super::stacks::{MAX_STACKS, Stacks};
use crate::Result;
use crate::executor::job::Job;
use crate::executor::{Threads, kernel};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// Another block starts after this many rounds in which none has finished.
const PATIENCE: u32 = 4;

/// The threads of all blocks in flight in the process.
static RESIDENT_THREADS: AtomicUsize = AtomicUsize::new(0);

/// The right to have one block in flight.
struct Permit<'a>(&'a Job<'a>);

/// A block's threads, of which each counts once more for each MiB of its locals.
fn weight(job: &Job<'_>) -> usize {
    job.geometry.block_threads() as usize * (1 + (job.kernel.cpu_needs.frames.locals >> 20))
}

impl<'a> Permit<'a> {
    /// A launch gets its first whatever others hold, so that each makes progress.
    fn new(job: &'a Job<'a>) -> Option<Self> {
        let is_first = job.permits.fetch_add(1, Relaxed) == 0;
        let fits = RESIDENT_THREADS.fetch_add(weight(job), Relaxed) + weight(job) <= MAX_STACKS;
        let permit = Self(job);
        (is_first || fits).then_some(permit)
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        RESIDENT_THREADS.fetch_sub(weight(self.0), Relaxed);
        self.0.permits.fetch_sub(1, Relaxed);
    }
}

/// Runs blocks until none is left or `go_on` says to stop. Blocks start in the grid's order.
pub(in crate::executor) fn run_blocks(job: &Job<'_>, go_on: impl Fn() -> bool) -> Result<()> {
    kernel::check_coroutines(job)?;
    let body = || job.run_threads(&mut Threads::of_fiber());
    let mut fibers = Fibers::new(&body, Stacks::new(job.kernel.cpu_needs.frames.of_body));
    let mut residents = Vec::from_iter(admit(job));
    let mut idle_rounds = 0;
    while !residents.is_empty() {
        idle_rounds += 1;
        let is_random = idle_rounds == PATIENCE;
        for index in (0..residents.len()).rev() {
            let is_alone = residents.len() == 1;
            let (block, _) = &mut residents[index];
            if block.advance(&mut fibers, is_random)? == Progress::Finished {
                idle_rounds = 0;
                match (is_alone && go_on()).then(|| job.claim_block()).flatten() {
                    Some(number) => block.start(number),
                    None => drop(residents.remove(index)),
                }
            }
        }
        if idle_rounds == PATIENCE {
            idle_rounds = 0;
            residents.extend(admit(job));
            std::thread::yield_now();
        }
    }
    Ok(())
}

fn admit<'a>(job: &'a Job<'a>) -> Option<(Scheduler<'a>, Permit<'a>)> {
    let permit = Permit::new(job)?;
    let number = job.claim_block()?;
    let mut block = Scheduler::new(job);
    block.start(number);
    Some((block, permit))
}

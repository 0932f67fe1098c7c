//! Runs the copy of a kernel that the macro has split at its barriers.
//!
//! That copy runs once for each `block`. It hands each stretch between barriers to a `thread_loop`, which
//! loops over `ranges` of threads, and keeps what a thread needs later in a `thread_array`. The copy rests on
//! split assumptions that only the compiler can check, so a kernel's first launch checks them.

mod block;
mod copied;
mod narrowing;
mod offer;
mod ranges;
mod rising;
mod thread;
mod thread_array;
mod thread_loop;
mod verdict;

pub use block::BlockRunner;
pub use copied::NotCopy;
pub use kernel_compiler::cpu::{AssumedCall, SplitAssumptions};
pub use offer::first;
pub(super) use offer::{Offer, second_argument};
pub use thread::Thread;
pub use thread_array::{ThreadArray, duplicate};
pub(crate) use verdict::Verdict;

pub use super::mask::Mask;

use super::cooperation::Board;
use super::job::Job;
use super::{Threads, panics};
use crate::executor::checked;

/// In narrower blocks, a plain loop is faster for threads that never meet.
const LEAST_WIDTH: u32 = 8;

/// Whether this launch can run the split copy.
pub(super) fn suits(job: &Job<'_>) -> bool {
    let judge = || {
        let Some(calls) = &job.kernel.cpu_needs.calls else { return Verdict::Never };
        let mut threads = Threads::of_split(BlockRunner::new(job));
        job.run_threads(&mut threads);
        let block = threads.split().filter(|_| super::features::are_present());
        block.map_or(Verdict::Never, |block| block.survey.verdict(calls))
    };
    if checked::is_on() {
        return false;
    }
    let is_narrow = job.geometry.block[0] < LEAST_WIDTH && !job.kernel.needs.cooperates;
    match job.kernel.split.get_or_init(judge) {
        _ if is_narrow => false,
        Verdict::Always => true,
        Verdict::InFlatGrids => job.geometry.grid[1..] == [1, 1],
        Verdict::Never => false,
    }
}

/// Runs batches of blocks until none is left or `go_on` says to stop.
pub(super) fn run_batches(job: &Job<'_>, workers: u64, go_on: impl Fn() -> bool) {
    let mut threads = Threads::of_split(BlockRunner::new(job));
    Board::new(job, 0).show(|| {
        job.each_batch(workers, go_on, |mut blocks| {
            // The copy returns early after a block in which a thread has panicked.
            while !blocks.is_empty() && !job.has_given_up() {
                threads.split().into_iter().for_each(|block| block.assign(blocks.clone()));
                let outcome = panics::catch(job.kernel, || job.run_threads(&mut threads));
                Offer::take();
                let Some(block) = threads.split() else { return };
                block.take_panics(outcome.err()).for_each(|panic| job.record(*panic));
                blocks = block.remaining();
            }
        });
    });
}

//! Runs one block, in an order that depends only on what its threads do.
//!
//! Each warp in turn runs as far as it can, lowest lane first. When none can, the barrier opens.

use super::board::Board;
use super::fiber::{Fiber, Fibers, Wait};
use super::warp::Warp;
use crate::Result;
use crate::executor::job::Job;
use crate::executor::mask::{first_lanes, lanes};
use crate::executor::{checked, panics, position};
use std::mem::take;

/// Once a launch has failed, a block stops after so many more barriers, and a warp after so many
/// collectives in a row. It may be looping on a value that a thread which panicked would have written.
pub(in crate::executor) const BARRIERS_AFTER_FAILURE: u32 = 1024;

/// Why a block gave its OS thread back.
#[derive(PartialEq)]
pub(super) enum Progress {
    Finished,
    /// Some of its threads have paused, and the rest wait for them.
    Spinning,
}

struct Coroutine<'a> {
    index: [u32; 3],
    /// None before it starts and after it ends.
    fiber: Option<Fiber<'a>>,
}

/// The state of a running block, which is used again for the next.
pub(super) struct Scheduler<'a> {
    board: Board,
    schedule: Schedule<'a>,
}

struct Schedule<'a> {
    job: &'a Job<'a>,
    number: u64,
    index: [usize; 3],
    threads: Vec<Coroutine<'a>>,
    warps: Vec<Warp>,
    barriers_since_failure: u32,
}

impl<'a> Scheduler<'a> {
    pub fn new(job: &'a Job<'a>) -> Self {
        let [width, height, depth] = job.geometry.block;
        let index = |n| [n % width, n / width % height, n / width / height];
        let threads: Vec<_> = (0..width * height * depth)
            .map(|n| Coroutine { index: index(n), fiber: None })
            .collect();
        let board = Board::new(job, threads.len());
        let schedule = Schedule {
            job,
            number: 0,
            index: [0; 3],
            threads,
            warps: Vec::new(),
            barriers_since_failure: 0,
        };
        Self { board, schedule }
    }

    /// Becomes the block with this number in the grid.
    pub fn start(&mut self, number: u64) {
        self.schedule.number = number;
        let Schedule { job, index, threads, warps, .. } = &mut self.schedule;
        *index = position::block_at(job.geometry, number);
        warps.clear();
        warps.extend(threads.chunks(job.warp_size).map(|lanes| {
            let live = first_lanes(lanes.len());
            Warp { live, ready: live, ..Warp::default() }
        }));
        self.schedule.barriers_since_failure = 0;
        self.board.arrays.reset();
        self.board.seed.set(0);
        for seat in &self.board.seats {
            seat.spent.set(0);
            seat.changed.take();
        }
    }

    pub fn advance(&mut self, fibers: &mut Fibers<'a>, is_random: bool) -> Result<Progress> {
        self.board.is_random.set(is_random);
        self.board.show(|| self.schedule.advance(&self.board, fibers))
    }
}

impl<'a> Schedule<'a> {
    fn advance(&mut self, board: &Board, fibers: &mut Fibers<'a>) -> Result<Progress> {
        position::set_block(self.index, position::widen(self.job.geometry.block));
        checked::enter_block(self.number);
        loop {
            for warp in 0..self.warps.len() {
                self.run_warp(warp, board, fibers)?;
            }
            if self.warps.iter().any(|warp| warp.paused != 0) {
                self.warps.iter_mut().for_each(|warp| warp.ready = take(&mut warp.paused));
                checked::park_block();
                return Ok(Progress::Spinning);
            }
            if self.warps.iter().all(|warp| warp.live == 0) {
                return Ok(Progress::Finished);
            }
            self.barriers_since_failure += u32::from(self.job.has_failed());
            if self.barriers_since_failure == BARRIERS_AFTER_FAILURE {
                let waiting = self.threads.iter_mut().filter_map(|thread| thread.fiber.take());
                waiting.for_each(|fiber| fibers.discard(fiber));
                return Ok(Progress::Finished);
            }
            checked::open_barrier();
            self.warps.iter_mut().for_each(|warp| warp.ready = warp.live);
        }
    }

    fn run_warp(&mut self, number: usize, board: &Board, fibers: &mut Fibers<'a>) -> Result<()> {
        let (job, first) = (self.job, number * self.job.warp_size);
        let warp = &mut self.warps[number];
        let mut collectives_since_failure = 0;
        while warp.ready != 0 {
            collectives_since_failure += u32::from(job.has_failed());
            for lane in lanes(take(&mut warp.ready)) {
                let Coroutine { index, fiber: held } = &mut self.threads[first + lane];
                let fiber = match held {
                    Some(fiber) => fiber,
                    None => held.insert(fibers.take()?),
                };
                board.thread.set(first + lane);
                checked::resume(first + lane);
                position::set_thread(position::widen(*index));
                let bit = 1 << lane;
                match panics::catch(job.kernel, || fiber.resume()) {
                    Ok(Wait::Barrier) => {}
                    Ok(Wait::Collective { width_log2 })
                        if collectives_since_failure < BARRIERS_AFTER_FAILURE =>
                    {
                        warp.collective[width_log2 as usize] |= bit
                    }
                    Ok(Wait::Pause) if !job.has_failed() => warp.paused |= bit,
                    Ok(Wait::Finished) => {
                        warp.live &= !bit;
                        held.take().into_iter().for_each(|fiber| fibers.put(fiber));
                    }
                    stopped @ (Ok(Wait::Pause | Wait::Collective { .. }) | Err(_)) => {
                        warp.live &= !bit;
                        held.take().into_iter().for_each(|fiber| fibers.discard(fiber));
                        stopped.err().into_iter().for_each(|panic| job.record(*panic));
                    }
                }
            }
            warp.complete_collectives(&board.seats[first..]);
        }
        Ok(())
    }
}

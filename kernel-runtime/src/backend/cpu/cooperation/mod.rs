//! Runs the threads of a block as coroutines on one OS thread, so that they can wait for each other.
//!
//! The functions here are what a kernel's thread calls. They work only in kernels that reach a
//! library function marked `#[cooperates]`. `residents` picks the block to run, `block` picks the
//! thread, and `fiber` switches to it.

mod block;
mod board;
mod fiber;
mod residents;
mod shared;
mod stacks;
mod warp;

pub(super) use fiber::finish_thread;
pub(super) use residents::run_blocks;
pub(crate) use shared::shared_array;

use crate::backend::checked;
use board::Votes;
use fiber::Wait;
use std::panic::Location;

/// A thread lets the others run once in so many calls of [`pause`].
const POLLS_PER_TURN: u8 = 64;

/// Waits for every thread of the block that has not returned or panicked.
#[inline(always)]
#[track_caller]
pub(crate) fn barrier(vote: bool) -> Votes {
    checked::wait(checked::Wait::Barrier, Location::caller());
    fiber::suspend(Wait::Barrier { vote });
    board::with(|board| board.votes.get())
}

/// What the lanes of a group posted. It holds until this thread next waits or pauses.
#[derive(Clone, Copy)]
pub(crate) struct Meeting {
    /// One bit for each lane that came, numbered within the warp.
    pub present: u64,
    first_thread: usize,
}

impl Meeting {
    /// The word of a lane, numbered within the warp, if it came.
    #[inline]
    pub fn word(self, lane: usize) -> Option<u64> {
        let came = lane < u64::BITS as usize && self.present >> lane & 1 == 1;
        came.then(|| board::with(|board| board.seats[self.first_thread + lane].shown.get()))
    }
}

/// Posts `word`, and waits for the live lanes in this thread's aligned group of `width` lanes.
///
/// The width is a power of two. One that is wider than the warp means the warp.
#[inline(always)]
#[track_caller]
pub(crate) fn meet(width: usize, word: u64) -> Meeting {
    board::with(|board| board.seat().posted.set(word));
    checked::wait(checked::Wait::Lanes(width as u8), Location::caller());
    fiber::suspend(Wait::Meeting { width_log2: width.clamp(1, 64).ilog2() as u8 });
    board::with(|board| Meeting {
        present: board.seat().present.get(),
        first_thread: board.thread.get() & !(super::warp_size() - 1),
    })
}

/// Lets other threads and blocks run now and then, since this one may be spinning on their work.
///
/// Once the launch has failed, it ends the thread. It does nothing where threads do not cooperate.
#[inline]
#[track_caller]
pub(crate) fn pause() {
    if !fiber::is_running() {
        return;
    }
    let polls = board::with(|board| {
        let polls = &board.seat().polls;
        polls.set((polls.get() + 1) % POLLS_PER_TURN);
        polls.get()
    });
    if polls == 0 {
        fiber::suspend(Wait::Pause);
    }
}

/// The size of `shared!([T])` in this launch.
#[inline]
#[track_caller]
pub(crate) fn dynamic_shared_bytes() -> usize {
    board::with(|board| board.dynamic_shared_bytes)
}

/// Lends the running block's one `S`, which an earlier block may have used. `change` must not wait.
#[track_caller]
pub(crate) fn with_block_state<S: Default + 'static, R>(change: impl FnOnce(&mut S) -> R) -> R {
    board::with(|board| {
        let mut states = board.states.borrow_mut();
        if let Some(state) = states.iter_mut().find_map(|state| state.downcast_mut()) {
            return change(state);
        }
        let mut state = Box::default();
        let result = change(&mut state);
        states.push(state as Box<S>);
        result
    })
}

#[cold]
#[track_caller]
fn not_cooperating() -> ! {
    panic!(
        "threads can cooperate only under `launch!`, in a kernel or in functions marked \
         `#[gpu_device]`"
    )
}

//! Runs the threads of a block as coroutines on one OS thread, so that they can wait for each other.
//!
//! The functions here are what a kernel's thread calls. They work only in kernels whose threads
//! may wait for each other. `residents` picks the block to run, `block` picks the
//! thread, and `fiber` switches to it.

mod block;
mod board;
mod fiber;
mod published;
mod residents;
mod shared;
mod stacks;
mod warp;

pub(super) use block::BARRIERS_AFTER_FAILURE;
pub(super) use board::Board;
pub(super) use fiber::finish_thread;
pub(crate) use published::Published;
pub(super) use residents::run_blocks;
pub(crate) use shared::shared_array;
pub(super) use stacks::Stacks;

use crate::executor::checked;
use board::Seat;
use fiber::Wait;
use std::any::TypeId;
use std::panic::Location;

/// A thread lets the others run after about so many calls of [`pause`].
const TURN: u16 = 1024;
/// One that changed nothing counts as so many, since most of the others are only counting.
const POLL: u16 = 16;

/// Waits for every thread of the block that has not returned or panicked.
#[inline(always)]
#[track_caller]
pub(crate) fn barrier() {
    checked::wait(checked::Wait::Barrier, Location::caller());
    fiber::suspend(Wait::Barrier);
}

/// What the lanes of a group posted. It holds until this thread next waits or pauses.
#[derive(Clone, Copy)]
pub(crate) struct Collective {
    /// One bit for each lane that came, numbered within the warp.
    present: u64,
    first_thread: usize,
}

impl Collective {
    /// Those that came, among the aligned 64 threads of the block that they are in.
    #[inline]
    pub(super) fn threads(self) -> u64 {
        self.present << (self.first_thread % 64)
    }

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
pub(crate) fn meet(width: usize, word: u64) -> Collective {
    board::with(|board| board.seat().posted.set(word));
    checked::wait(checked::Wait::Lanes(width as u8), Location::caller());
    fiber::suspend(Wait::Collective { width_log2: width.clamp(1, 64).ilog2() as u8 });
    board::with(|board| Collective {
        present: board.seat().present.get(),
        first_thread: board.thread.get() & !(super::warp_size() - 1),
    })
}

/// Lets other threads and blocks run now and then, since this one may be spinning on their work.
/// It has added `change` to the bits of the atomic at `address`.
///
/// A turn goes on longer while the thread's changes do not cancel out. One that waits for a semaphore
/// takes a permit and gives it back, and no other could get through if it paused in between.
/// But taking a lock again also cancels out, so in some rounds turns end at random points.
///
/// Once the launch has failed, it ends the thread. It does nothing where threads do not cooperate.
#[inline]
#[track_caller]
pub(crate) fn pause(address: usize, change: u32) {
    if !fiber::is_running() {
        return;
    }
    let is_over = board::with(|board| {
        let Seat { spent, changed, .. } = board.seat();
        if change != 0 {
            let (last, total) = changed.get();
            changed.set((address, change.wrapping_add(if last == address { total } else { 0 })));
        }
        let total = spent.get() + if change == 0 { POLL } else { 1 };
        let is_over =
            total >= TURN && (changed.get().1 == 0 || board.is_random.get() || total >= 2 * TURN);
        spent.set(if is_over { board.draw() % (TURN / 2) } else { total });
        is_over
    });
    if is_over {
        fiber::suspend(Wait::Pause);
    }
}

/// The size of `shared!([T])` in this launch.
#[inline]
#[track_caller]
pub(crate) fn dynamic_shared_bytes() -> usize {
    board::with(|board| board.dynamic_shared_bytes)
}

/// Lends the running block's one `S`, which an earlier block may have used, and gives the thread's
/// number. `change` must not wait.
#[inline(always)]
#[track_caller]
pub(super) fn with_block_state<S: Default + 'static, R>(
    change: impl FnOnce(&mut S, usize) -> R,
) -> R {
    board::with(|board| {
        let mut states = board.states.borrow_mut();
        let index =
            states.iter().position(|(id, _)| *id == TypeId::of::<S>()).unwrap_or_else(|| {
                states.push((TypeId::of::<S>(), Box::<S>::default()));
                states.len() - 1
            });
        // SAFETY: each state is beside its own `TypeId`.
        change(unsafe { &mut *(&raw mut *states[index].1).cast::<S>() }, board.thread.get())
    })
}

/// Makes the next `shared!` at each site the first of a new block.
pub(super) fn forget_shared_arrays() {
    board::with(|board| board.arrays.reset());
}

#[cold]
#[track_caller]
fn not_cooperating() -> ! {
    panic!(
        "threads can cooperate only under `launch!`, in a kernel or in functions marked \
         `#[gpu_device]`"
    )
}

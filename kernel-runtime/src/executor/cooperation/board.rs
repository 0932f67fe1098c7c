//! What the threads of a running block and their scheduler both see.

use super::shared::Arrays;
use crate::executor::job::Job;
use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::ptr;

/// One thread's part of the board.
#[derive(Default)]
pub(super) struct Seat {
    pub posted: Cell<u64>,
    /// What it posted for its last collective, which others read while it posts for the next.
    pub shown: Cell<u64>,
    /// The lanes at its last collective.
    pub present: Cell<u64>,
    /// How much of its turn it has used on atomics.
    pub spent: Cell<u16>,
    /// The atomic that it changed last, and the low bits of all that it has added to it since another.
    pub changed: Cell<(usize, u32)>,
    /// What it has published, and the type of that.
    pub published: Cell<Option<(TypeId, *const ())>>,
}

pub(in crate::executor) struct Board {
    /// The running thread's number in the block.
    pub thread: Cell<usize>,
    pub(super) seats: Box<[Seat]>,
    pub(super) arrays: Arrays,
    /// Whether turns end wherever they run out, in this round.
    pub(super) is_random: Cell<bool>,
    /// The state of [`Self::draw`], which starts anew for each block.
    pub(super) seed: Cell<u32>,
    /// At most one of each type.
    pub states: RefCell<Vec<(TypeId, Box<dyn Any>)>>,
    pub dynamic_shared_bytes: usize,
}

thread_local! {
    static CURRENT: Cell<*const Board> = const { Cell::new(ptr::null()) };
}

impl Board {
    pub fn new(job: &Job<'_>, coroutines: usize) -> Self {
        let seats = (0..coroutines).map(|_| Seat::default()).collect();
        let fixed = job.kernel.needs.static_shared_bytes;
        Self {
            thread: Cell::new(0),
            seats,
            arrays: Arrays::default(),
            is_random: Cell::new(false),
            seed: Cell::new(0),
            states: RefCell::default(),
            dynamic_shared_bytes: job.geometry.shared_bytes as usize - fixed,
        }
    }

    #[inline]
    pub(super) fn seat(&self) -> &Seat {
        &self.seats[self.thread.get()]
    }

    /// The next number from a linear congruential generator.
    pub(super) fn draw(&self) -> u16 {
        self.seed.set(self.seed.get().wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
        (self.seed.get() >> 16) as u16
    }

    /// Makes this the board that [`with`] gives, while `run` runs.
    pub fn show<R>(&self, run: impl FnOnce() -> R) -> R {
        struct Hide;
        impl Drop for Hide {
            fn drop(&mut self) {
                CURRENT.set(ptr::null());
            }
        }
        CURRENT.set(self);
        let _hide = Hide;
        run()
    }
}

/// Looks at the running block's board. `look` must not wait.
#[inline(always)]
#[track_caller]
pub(super) fn with<R>(look: impl FnOnce(&Board) -> R) -> R {
    // SAFETY: the pointer is set only within `show`, which borrows the board.
    match unsafe { CURRENT.get().as_ref() } {
        Some(board) => look(board),
        None => super::not_cooperating(),
    }
}

/// Likewise, but does nothing if no block is running, as when a launch that has failed is dropped.
#[inline]
pub(super) fn if_any(look: impl FnOnce(&Board)) {
    if !CURRENT.get().is_null() {
        with(look);
    }
}

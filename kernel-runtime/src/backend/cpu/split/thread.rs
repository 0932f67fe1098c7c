//! One thread, as the code of a sweep sees it: all in values that LLVM can follow.

use super::Slot;
use super::runs::Rounds;
use super::slot::ANY_LEFT;
use crate::Dim3;
use std::cell::Cell;

/// Above this, a thread's neighbours may have values that have wrapped.
const NEAR_WRAPPING: usize = usize::MAX / 2;

/// What the threads of a block have in common.
pub(super) struct Frame {
    pub block: [usize; 3],
    /// The global index of the block's first thread.
    pub origin: [usize; 3],
    pub block_dim: [usize; 3],
    pub grid_dim: [usize; 3],
    pub warp_log2: u32,
    /// Always 1, which the optimiser must not know.
    pub one: usize,
}

/// The thread that is running.
#[derive(Clone, Copy)]
pub struct Thread<'a> {
    pub(super) frame: &'a Frame,
    /// The number and the position of the first thread in its run.
    pub(super) first: usize,
    pub(super) at: [usize; 3],
    /// Its place in the run.
    pub(super) place: usize,
    /// The index that the run's first thread has in this round.
    pub(super) round: usize,
    pub(super) arena: *mut u8,
    /// While one thread answers for a run: how many threads would have answered the same.
    pub(super) alike: Option<&'a Cell<usize>>,
}

macro_rules! positions {
    ($this:ident; $($name:ident = $value:expr;)*) => {$(
        /// What the function of this name gives.
        ///
        /// # Safety
        /// The argument must be that function. A user's own of the same name may have another type.
        #[inline(always)]
        pub unsafe fn $name<R>($this, _: impl FnOnce() -> R) -> R {
            // SAFETY: `R` is the value's type.
            unsafe { (&raw const *&$value).cast::<R>().read() }
        }
    )*};
}

#[inline(always)]
fn dim3([x, y, z]: [usize; 3]) -> Dim3 {
    Dim3 { x, y, z }
}

impl Thread<'_> {
    positions! {
        self;
        thread_idx = Dim3 { x: self.at[0].wrapping_add(self.place), ..dim3(self.at) };
        global_idx = Dim3 { x: self.global(0).wrapping_add(self.place), y: self.global(1), z: self.global(2) };
        block_idx = dim3(self.frame.block);
        block_dim = dim3(self.frame.block_dim);
        grid_dim = dim3(self.frame.grid_dim);
        size = self.warp_size();
        lane = self.number() & (self.warp_size() - 1);
    }

    #[inline(always)]
    fn warp_size(self) -> usize {
        1_usize.wrapping_shl(self.frame.warp_log2)
    }

    #[inline(always)]
    pub(super) fn global(self, axis: usize) -> usize {
        self.frame.origin[axis].wrapping_add(self.at[axis])
    }

    /// Its number in the block.
    #[inline(always)]
    pub fn number(self) -> usize {
        self.first.wrapping_add(self.place)
    }

    /// # Safety
    /// The slot must be this block's, and hold a value of this thread's.
    #[inline(always)]
    pub unsafe fn get<T>(self, slot: Slot<T>) -> T {
        // SAFETY: the caller says so.
        unsafe { self.arena.add(slot.offset).cast::<T>().add(self.number()).read() }
    }

    /// # Safety
    /// The slot must be this block's, and `V` must be `T` but for its lifetimes.
    #[inline(always)]
    pub unsafe fn put<T, V>(self, slot: Slot<T>, value: &V) {
        // SAFETY: the caller says so.
        unsafe {
            let place = self.arena.add(slot.offset).cast::<V>().add(self.number());
            place.write(std::ptr::read(value));
        }
    }

    /// Says that it is about to return from the kernel.
    #[inline(always)]
    pub fn leave(self) {
        // SAFETY: the arena starts with these bytes.
        unsafe { (*self.arena.add(self.number()), *self.arena.add(ANY_LEFT)) = (1, 1) };
    }
}

/// A value *rises* if each thread's is one more than its neighbour's. These methods let one thread
/// answer for the run, by noting how far along it their results stay the same or go on rising.
impl Thread<'_> {
    #[inline(always)]
    fn holds_for(self, threads: usize) {
        if let Some(alike) = self.alike {
            alike.set(alike.get().min(threads));
        }
    }

    /// The first thread's value of one that rises.
    #[inline(always)]
    pub fn at_start(self, rising: usize) -> usize {
        self.holds_for(if rising > NEAR_WRAPPING { 1 } else { usize::MAX });
        rising.wrapping_sub(self.place)
    }

    /// `rising < steady`
    #[inline(always)]
    pub fn is_below(self, rising: usize, steady: usize) -> bool {
        let first = self.at_start(rising);
        self.holds_for(if first < steady { steady - first } else { usize::MAX });
        first < steady
    }

    /// `rising > steady`
    #[inline(always)]
    pub fn is_above(self, rising: usize, steady: usize) -> bool {
        let first = self.at_start(rising);
        self.holds_for(if first > steady {
            usize::MAX
        } else {
            (steady - first).saturating_add(1)
        });
        first > steady
    }

    /// `rising == steady`
    #[inline(always)]
    pub fn equals(self, rising: usize, steady: usize) -> bool {
        !self.is_below(rising, steady) && !self.is_above(rising, steady)
    }

    /// The first thread's `quotient`, which lasts for `rest` threads.
    #[inline(always)]
    pub fn quotient(self, quotient: usize, rest: usize) -> usize {
        self.holds_for(rest);
        quotient
    }

    /// This thread's remainder, from the first thread's, which rises for `rest` threads.
    #[inline(always)]
    pub fn remainder(self, first: usize, rest: usize) -> usize {
        self.holds_for(rest);
        first.wrapping_add(self.place)
    }

    /// Its lane, as a value that rises.
    #[inline(always)]
    pub fn rising_lane(self) -> usize {
        let first = self.first & (self.warp_size() - 1);
        self.remainder(first, self.warp_size() - first)
    }

    /// The loop over `(index..end).step_by(step)`, of which only `index` may rise.
    #[inline(always)]
    pub fn rounds(self, index: usize, end: usize, step: usize, rises: bool) -> Rounds {
        Rounds { index: self.at_start(index), end, step, rises }
    }

    /// The loop over `grid_stride(len)`.
    #[inline(always)]
    pub fn grid_rounds(self, len: usize) -> Rounds {
        let step = self.frame.grid_dim[0] * self.frame.block_dim[0];
        self.rounds(self.global(0), len.min(NEAR_WRAPPING + 1), step, true)
    }

    /// A loop that ends when each thread has said so. The slowest holds up only two vectors' worth.
    #[inline(always)]
    pub fn open_rounds(self) -> Rounds {
        self.holds_for(16);
        Rounds { index: 0, end: usize::MAX, step: 1, rises: false }
    }

    /// Its index in a counted loop.
    #[inline(always)]
    pub fn index(self, rises: bool) -> usize {
        if rises { self.round.wrapping_add(self.place) } else { self.round }
    }
}

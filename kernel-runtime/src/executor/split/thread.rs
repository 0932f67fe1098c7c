//! One thread, as the code of a thread loop sees it: all in values that LLVM can follow.

use super::ThreadArray;
use super::thread_array::ANY_LEFT;
use std::cell::Cell;

/// What the threads of a block have in common.
pub(crate) struct Frame {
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
    pub(crate) frame: &'a Frame,
    /// The number and the position of the first thread in its range.
    pub(super) first: usize,
    pub(super) at: [usize; 3],
    /// Its place in the range.
    pub(super) place: usize,
    /// The index that the range's first thread has in this round.
    pub(super) round: usize,
    pub(super) arena: *mut u8,
    /// While one thread answers for a range: how many threads would have answered the same.
    pub(super) alike: Option<&'a Cell<usize>>,
}

impl Thread<'_> {
    /// Its index in the block, and in the grid.
    #[inline(always)]
    pub(crate) fn indices(self) -> [[usize; 3]; 2] {
        let along = |[x, y, z]: [usize; 3]| [x.wrapping_add(self.place), y, z];
        [along(self.at), along([self.global(0), self.global(1), self.global(2)])]
    }

    #[inline(always)]
    pub(crate) fn warp_size(self) -> usize {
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
    /// The array must be this block's, and hold a value of this thread's.
    #[inline(always)]
    pub unsafe fn get<T>(self, slot: ThreadArray<T>) -> T {
        // SAFETY: the caller says so.
        unsafe { self.arena.add(slot.offset).cast::<T>().add(self.number()).read() }
    }

    /// # Safety
    /// The array must be this block's, and `V` must be `T` but for its lifetimes.
    #[inline(always)]
    pub unsafe fn put<T, V>(self, slot: ThreadArray<T>, value: &V) {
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

//! Where each thread of a block keeps a variable from one thread loop to the next.

use crate::executor::mask::MAX_THREADS;
use std::alloc::Layout;
use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit};

/// A variable is copied in and out for each thread loop. Past this size, a coroutine's stack is cheaper.
const MAX_BYTES: usize = 2048;

/// An array in the `Arena`, with one `T` for each thread.
pub struct ThreadArray<T> {
    pub(super) offset: usize,
    content: PhantomData<fn() -> T>,
}

impl<T> Clone for ThreadArray<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for ThreadArray<T> {}

impl<T> ThreadArray<T> {
    /// One that only gives a type to the copies of a variable that each thread loop works out anew.
    pub const UNUSED: Self = Self::at(0);

    #[inline(always)]
    pub(super) const fn at(offset: usize) -> Self {
        Self { offset, content: PhantomData }
    }

    /// Gives the array its type. Called only in dead code, it tells the borrow checker nothing.
    pub fn holds(self, _: &T) {}

    /// Just `value`, without the borrow checker's knowledge of what it borrows.
    ///
    /// # Safety
    /// `V` must be `T` but for its lifetimes, and hold no reference.
    #[inline(always)]
    pub unsafe fn adopt<V>(self, value: V) -> T {
        // SAFETY: the caller says so.
        unsafe { std::mem::transmute_copy(&ManuallyDrop::new(value)) }
    }
}

/// A thread's own copy of a variable that the block has once.
///
/// # Safety
/// The place must hold a value, which has no destructor and no `&mut` in it.
#[inline(always)]
pub unsafe fn duplicate<T>(place: *const T) -> T {
    // SAFETY: the caller says so.
    unsafe { place.read_unaligned() }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Line(
    #[expect(dead_code, reason = "read through pointers")] MaybeUninit<[u8; 64]>,
);

/// The arrays of one block. They follow a byte for each thread, which it sets as it returns, and one
/// that any sets.
#[derive(Default)]
pub(super) struct Arena {
    pub lines: Vec<Line>,
    used: usize,
}

/// Where that last byte is.
pub(super) const ANY_LEFT: usize = MAX_THREADS;

impl Arena {
    /// Makes ready for the same arrays to be asked for again.
    pub fn rewind(&mut self) {
        self.used = 0;
        self.take(ANY_LEFT + 1);
    }

    /// The offset of a new array, unless its type is unfit.
    pub fn allocate(&mut self, content: Layout, threads: usize) -> Option<usize> {
        let fits = content.size() <= MAX_BYTES && content.align() <= align_of::<Line>();
        // The gap keeps one array clear of the next in the checks that guard a vector loop.
        fits.then(|| self.take(content.size() * (threads + 1)))
    }

    fn take(&mut self, bytes: usize) -> usize {
        let offset = self.used * size_of::<Line>();
        self.used += bytes.div_ceil(size_of::<Line>());
        self.lines.resize(self.lines.len().max(self.used), Line(MaybeUninit::zeroed()));
        offset
    }

    #[inline]
    pub fn start(&mut self) -> *mut u8 {
        self.lines.as_mut_ptr().cast()
    }
}

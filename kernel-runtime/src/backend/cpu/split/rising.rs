//! Lets one thread answer for its run, by noting how far along it each result holds.
//!
//! A value *rises* if each thread's is one more than its neighbour's.

use super::Thread;
use super::runs::Rounds;

/// Above this, a thread's neighbours may have values that have wrapped.
const NEAR_WRAPPING: usize = usize::MAX / 2;

/// A value that rises is a `usize`. A kernel whose own `thread_idx` gives another type must still
/// compile, though its split copy never runs.
#[inline(always)]
fn same<A, B>(value: A) -> B {
    assert!(typeid::of::<A>() == typeid::of::<B>(), "positions are `usize`");
    // SAFETY: the types are the same, and one of them is `usize`.
    unsafe { std::mem::transmute_copy(&value) }
}

impl Thread<'_> {
    #[inline(always)]
    fn holds_for(self, threads: usize) {
        if let Some(alike) = self.alike {
            alike.set(alike.get().min(threads));
        }
    }

    #[inline(always)]
    fn first_of(self, rising: usize) -> usize {
        self.holds_for(if rising > NEAR_WRAPPING { 1 } else { usize::MAX });
        rising.wrapping_sub(self.place)
    }

    /// The first thread's value of one that rises.
    #[inline(always)]
    pub fn at_start<T>(self, rising: T) -> T {
        same(self.first_of(same(rising)))
    }

    /// `rising < steady`
    #[inline(always)]
    pub fn is_below<T>(self, rising: T, steady: T) -> bool {
        let (first, steady): (_, usize) = (self.first_of(same(rising)), same(steady));
        self.holds_for(if first < steady { steady - first } else { usize::MAX });
        first < steady
    }

    /// `rising > steady`
    #[inline(always)]
    pub fn is_above<T>(self, rising: T, steady: T) -> bool {
        let (first, steady): (_, usize) = (self.first_of(same(rising)), same(steady));
        self.holds_for(if first > steady {
            usize::MAX
        } else {
            (steady - first).saturating_add(1)
        });
        first > steady
    }

    /// `rising == steady`
    #[inline(always)]
    pub fn equals<T: Copy>(self, rising: T, steady: T) -> bool {
        !self.is_below(rising, steady) && !self.is_above(rising, steady)
    }

    /// The first thread's `quotient`, which lasts for `rest` threads.
    #[inline(always)]
    pub fn quotient<T>(self, quotient: T, rest: T) -> T {
        self.holds_for(same(rest));
        quotient
    }

    /// This thread's remainder, from the first thread's, which rises for `rest` threads.
    #[inline(always)]
    pub fn remainder<T>(self, first: T, rest: T) -> T {
        self.holds_for(same(rest));
        same(self.place.wrapping_add(same(first)))
    }

    /// Its lane, as a value that rises.
    #[inline(always)]
    pub fn rising_lane(self) -> usize {
        let first = self.first & (self.warp_size() - 1);
        self.remainder(first, self.warp_size() - first)
    }

    /// The loop from `index` to `end`, of which only `index` may rise.
    #[inline(always)]
    pub fn rounds<T, S>(self, index: T, end: T, step: S, rises: bool) -> Rounds {
        Rounds { index: self.first_of(same(index)), end: same(end), step: same(step), rises }
    }

    /// The loop over `grid_stride(len)`.
    #[inline(always)]
    pub fn grid_rounds<T, R>(self, _grid_stride: impl FnOnce(T) -> R, len: T) -> Rounds {
        let step = self.frame.grid_dim[0] * self.frame.block_dim[0];
        self.rounds(self.global(0), (NEAR_WRAPPING + 1).min(same(len)), step, true)
    }

    /// A loop that ends when each thread has said so. The slowest holds up only two vectors' worth.
    #[inline(always)]
    pub fn open_rounds(self) -> Rounds {
        self.holds_for(16);
        Rounds { index: 0, end: usize::MAX, step: 1, rises: false }
    }

    /// Its index in a counted loop, of the type of the items that the closure would give.
    #[inline(always)]
    pub fn index<I: IntoIterator>(self, rises: bool, _: impl FnOnce() -> I) -> I::Item {
        same(if rises { self.round.wrapping_add(self.place) } else { self.round })
    }
}

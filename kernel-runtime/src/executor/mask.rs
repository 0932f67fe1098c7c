//! A set of the threads of one block.

use std::ops::Range;

/// The most threads that a block has.
pub(crate) const MAX_THREADS: usize = 1024;

/// One bit for each thread, by its number in the block.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Mask(pub(super) [u64; MAX_THREADS / 64]);

/// The mask of the first `count` lanes, from 1 to 64.
#[inline]
pub(crate) fn first_lanes(count: usize) -> u64 {
    u64::MAX >> (64 - count)
}

/// The lanes in a mask, lowest first.
#[inline]
pub(crate) fn lanes(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(lane)
    })
}

impl Mask {
    /// No thread.
    pub const NONE: Self = Self([0; MAX_THREADS / 64]);

    pub(super) fn of(threads: Range<usize>) -> Self {
        let below = |end: usize, word: usize| match end.saturating_sub(64 * word) {
            0 => 0,
            count => first_lanes(count.min(64)),
        };
        Self(std::array::from_fn(|word| below(threads.end, word) & !below(threads.start, word)))
    }

    #[inline]
    pub(super) fn has(&self, thread: usize) -> bool {
        self.0[thread / 64] >> (thread % 64) & 1 == 1
    }

    #[inline]
    pub(super) fn set(&mut self, thread: usize, is_in: bool) {
        let (word, bit) = (&mut self.0[thread / 64], thread % 64);
        *word = *word & !(1 << bit) | u64::from(is_in) << bit;
    }

    /// The aligned group of `width` threads from `first` on, with that one as bit 0.
    #[inline]
    pub(crate) fn group(&self, first: usize, width: usize) -> u64 {
        self.0[first / 64] >> (first % 64) & first_lanes(width)
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(word, other)| *word |= other);
    }

    pub(super) fn remove(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(word, other)| *word &= !other);
    }

    /// The first of `threads` that is in the set, or that is not. If there is none, their end.
    pub(super) fn find(&self, threads: Range<usize>, is_in: bool) -> usize {
        let mut at = threads.start;
        while at < threads.end {
            let word = if is_in { self.0[at / 64] } else { !self.0[at / 64] };
            match word >> (at % 64) {
                0 => at = (at + 1).next_multiple_of(64),
                rest => return threads.end.min(at + rest.trailing_zeros() as usize),
            }
        }
        threads.end
    }
}

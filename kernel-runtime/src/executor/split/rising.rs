//! Lets one thread answer for its range, by noting how far along it each result holds.
//!
//! A value *rises* if each thread's is one more than its neighbour's, and none has wrapped. The macro
//! takes every operand for a *count*: a `usize`, or a reference to one. Where one is not, the range is
//! cut to one thread, and the operator that the user wrote gives the answer.

use super::ranges::Rounds;
use super::{Thread, ThreadArray};
use std::cmp::Ordering;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[inline(always)]
fn is<T: ?Sized, Other>() -> bool {
    typeid::of::<T>() == typeid::of::<Other>()
}

#[inline(always)]
fn count<T: ?Sized>(value: &T) -> Option<usize> {
    let value = std::ptr::from_ref(value);
    if is::<T, usize>() {
        // SAFETY: that is its type.
        Some(unsafe { *value.cast::<usize>() })
    } else if is::<T, &usize>() {
        // SAFETY: as above.
        Some(unsafe { **value.cast::<&usize>() })
    } else {
        None
    }
}

/// Changes a `usize`, and leaves a value of any other type alone.
#[inline(always)]
fn changed<T>(mut value: T, change: impl FnOnce(usize) -> usize) -> T {
    if is::<T, usize>() {
        // SAFETY: that is its type.
        let number = unsafe { &mut *(&raw mut value).cast::<usize>() };
        *number = change(*number);
    }
    value
}

/// A copy whose loops count in another type must still compile, though it never runs.
const NEVER_RUNS: &str = "a split copy runs only if its loops count in `usize`";

#[inline(always)]
fn bound<T>(value: &T) -> usize {
    count(value).expect(NEVER_RUNS)
}

#[inline(always)]
fn typed<T>(index: usize) -> T {
    assert!(is::<T, usize>(), "{NEVER_RUNS}");
    // SAFETY: the types are the same.
    unsafe { std::mem::transmute_copy(&index) }
}

impl<T> ThreadArray<T> {
    /// Whether `T` is a count.
    #[inline(always)]
    pub fn is_count(self) -> bool {
        is::<T, usize>() || is::<T, &usize>()
    }
}

impl Thread<'_> {
    #[inline(always)]
    fn holds_for(self, threads: usize) {
        if let Some(alike) = self.alike {
            alike.set(alike.get().min(threads));
        }
    }

    #[inline(always)]
    fn counts<A: ?Sized, B: ?Sized>(self, left: &A, right: &B) -> Option<(usize, usize)> {
        let counts = count(left).zip(count(right));
        self.holds_for(if counts.is_some() { usize::MAX } else { 1 });
        counts
    }

    /// Comes before a `+` or `-` of which one operand rises.
    #[inline(always)]
    pub fn adds<A, B>(self, left: &A, right: &B) {
        self.counts(left, right);
    }

    /// Its result. The thread whose own would overflow starts a range, and so works it out itself.
    #[inline(always)]
    pub fn sum<T>(self, sum: T) -> T {
        self.holds_for(count(&sum).map_or(1, |sum| (usize::MAX - sum).saturating_add(1)));
        sum
    }

    /// The first thread's value of one that rises.
    #[inline(always)]
    pub fn at_start<T>(self, rising: T) -> T {
        changed(rising, |own| own.wrapping_sub(self.place))
    }

    /// This thread's value, from the first thread's.
    #[inline(always)]
    pub fn risen<T>(self, first: T) -> T {
        changed(first, |first| first.wrapping_add(self.place))
    }

    /// Comes before a `/` or `%` of the `first` thread's value. The range ends where the quotient changes.
    #[inline(always)]
    pub fn divides<A, B>(self, first: &A, divisor: &B) {
        if let Some((first, divisor @ 1..)) = self.counts(first, divisor) {
            self.holds_for(divisor - first % divisor);
        }
    }

    /// How the first thread's operands compare, if they are counts, of which one rises. The range may
    /// end where that one `reaches` the other, and where it `passes` it.
    #[inline(always)]
    pub fn compare<A: ?Sized, B: ?Sized>(
        self,
        left: &A,
        right: &B,
        left_rises: bool,
        [reaches, passes]: [bool; 2],
    ) -> Option<Ordering> {
        let (left, right) = self.counts(left, right)?;
        let (rising, steady) = if left_rises { (left, right) } else { (right, left) };
        let first = self.at_start(rising);
        if reaches && first < steady {
            self.holds_for(steady - first);
        } else if passes && first <= steady {
            self.holds_for((steady - first).saturating_add(1));
        }
        Some(if left_rises { first.cmp(&steady) } else { steady.cmp(&first) })
    }

    /// Its `lane`, as a value that rises.
    #[inline(always)]
    pub fn rising_lane<T>(self, lane: T) -> T {
        let first = self.first & (self.warp_size() - 1);
        self.holds_for(self.warp_size() - first);
        changed(lane, |_| self.risen(first))
    }

    /// The loop over a `range`, of which only the start may rise.
    #[inline(always)]
    pub fn rounds<T, S>(self, range: &Range<T>, step: &S, rises: bool) -> Rounds {
        let (index, end) = (bound(&range.start), bound(&range.end));
        Rounds { index, end, step: bound(step), rises, wraps: false }
    }

    /// The loop `while index < end { …; index += step() }`.
    #[inline(always)]
    pub fn rounds_while<T, E>(self, index: &T, end: &E, step: impl FnOnce() -> T) -> Rounds {
        let (index, end) = (bound(index), bound(end));
        // If the step panics, each thread will too, when it comes to take it.
        let step = (index < end).then(|| catch_unwind(AssertUnwindSafe(step)).ok());
        let step = step.flatten().map_or(1, |step| bound(&step));
        if end.saturating_sub(1).checked_add(step).is_none() {
            self.holds_for(1);
        }
        Rounds { index, end, step, rises: true, wraps: true }
    }

    /// What the step of that loop is added to, to find its size.
    #[inline(always)]
    pub fn zero<T>(self, _index: &T) -> T {
        typed(0)
    }

    /// The loop over `grid_stride(len)`, which gives no index above `isize::MAX`.
    #[inline(always)]
    pub fn grid_rounds<T>(self, len: &T) -> Rounds {
        let step = self.frame.grid_dim[0] * self.frame.block_dim[0];
        self.rounds(&(self.global(0)..bound(len).min(usize::MAX / 2 + 1)), &step, true)
    }

    /// A loop that ends when each thread has said so. The slowest holds up only two vectors' worth.
    #[inline(always)]
    pub fn open_rounds(self) -> Rounds {
        self.holds_for(16);
        self.rounds(&(0..usize::MAX), &1_usize, false)
    }

    /// Its index in a counted loop, of the type of the items that the closure would give.
    #[inline(always)]
    pub fn index<I: IntoIterator>(self, rises: bool, _: impl FnOnce() -> I) -> I::Item {
        typed(if rises { self.risen(self.round) } else { self.round })
    }
}

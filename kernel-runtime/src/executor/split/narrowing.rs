//! Branches and loops on which the threads of a split block differ.
//!
//! Where neighbours mostly agree, one thread answers for a range. Otherwise each leaves its answer in
//! an array, and those that do not take the branch are set aside in a mask.

use super::ranges::{Rounds, ThreadRange};
use super::thread_loop::{Stretch, Turn};
use super::{BlockRunner, Mask, Thread, ThreadArray};
use crate::executor::{panics, position};
use std::cell::Cell;
use std::mem::replace;
use std::panic::{AssertUnwindSafe, catch_unwind};

impl Mask {
    /// From a 0 or a 1 for each thread.
    pub(super) fn of_flags(flags: &[u8]) -> Self {
        // The product gathers the low bit of each byte in the top one.
        let pack =
            |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let (mut mask, (eights, rest)) = (Self::NONE, flags.as_chunks());
        for (index, bytes) in eights.iter().enumerate() {
            mask.0[index / 8] |= pack(bytes) << (index % 8 * 8);
        }
        for (thread, flag) in (8 * eights.len()..).zip(rest) {
            mask.set(thread, *flag != 0);
        }
        mask
    }
}

impl BlockRunner {
    /// Leaves active the threads whose flag is set, and moves the others to `aside`.
    ///
    /// # Safety
    /// The array must be this block's.
    pub unsafe fn branch(&mut self, flags: ThreadArray<bool>, aside: &mut Mask) -> bool {
        // SAFETY: the array has a byte for each thread, which started as zero.
        let flags = unsafe {
            std::slice::from_raw_parts(self.arena.start().add(flags.offset), self.threads)
        };
        *aside = self.active;
        aside.remove(&Mask::of_flags(flags));
        if *aside != Mask::NONE {
            self.dismiss(aside);
        }
        self.stand_for_active()
    }

    /// Exchanges the active threads with those in `aside`.
    pub fn switch(&mut self, aside: &mut Mask) -> bool {
        self.activate(replace(aside, self.active));
        self.stand_for_active()
    }

    /// Adds the active threads to `aside`, and leaves none.
    pub fn park(&mut self, aside: &mut Mask) {
        aside.add(&self.active);
        self.activate(Mask::NONE);
    }

    /// Makes the threads in `aside` active again.
    pub fn rejoin(&mut self, mut aside: Mask) -> bool {
        if aside != Mask::NONE {
            aside.add(&self.active);
            self.activate(aside);
        }
        self.stand_for_active()
    }

    /// Until [`Self::widen`], thread loops visit only the threads that pass `test`.
    pub fn narrow(&mut self, test: &dyn Fn(Thread<'_>) -> bool) -> bool {
        let passing = self.passing(test);
        self.wider.push(replace(&mut self.ranges, passing));
        self.stand_for_active()
    }

    /// Ends the latest [`Self::narrow`].
    pub fn widen(&mut self) -> bool {
        let wider = self.wider.pop().unwrap_or_default();
        self.spare.push(replace(&mut self.ranges, wider));
        self.stand_for_active()
    }

    /// Has the threads that pass `test` return.
    pub fn retire(&mut self, test: &dyn Fn(Thread<'_>) -> bool) -> bool {
        let passing = self.passing(test);
        if !passing.is_empty() {
            let mut leaving = Mask::NONE;
            passing.iter().for_each(|range| leaving.add(&Mask::of(range.first..range.end())));
            self.dismiss(&leaving);
        }
        self.spare.push(passing);
        self.stand_for_active()
    }

    /// Takes each range through the loop that `plan` gives it, all its threads a round at a time.
    ///
    /// # Safety
    /// As for [`Self::each`].
    #[inline(always)]
    pub unsafe fn each_round<const CALLS: bool, const IN_PLACE: bool, T: Turn>(
        &mut self,
        plan: &dyn Fn(Thread<'_>) -> Rounds,
        body: impl Fn(Thread<'_>) -> T,
    ) -> bool {
        let ranges = self.planned(plan);
        // SAFETY: the caller says so.
        let any =
            unsafe { self.run_loop(&Stretch::<_, CALLS, IN_PLACE, true>(body), Some(&ranges)) };
        self.recycle(ranges);
        any
    }

    fn recycle(&mut self, ranges: Vec<ThreadRange>) {
        self.spare.push(ranges);
    }

    fn planned(&mut self, plan: &dyn Fn(Thread<'_>) -> Rounds) -> Vec<ThreadRange> {
        self.ask(plan, |ranges, range, rounds| ranges.push(ThreadRange { rounds, ..range }))
    }

    fn passing(&mut self, test: &dyn Fn(Thread<'_>) -> bool) -> Vec<ThreadRange> {
        self.ask(test, |ranges, range, passes| match ranges.last_mut() {
            _ if !passes => {}
            Some(last) if last.end() == range.first && range.at[0] > 0 => last.len += range.len,
            _ => ranges.push(range),
        })
    }

    /// Cuts the ranges into parts whose threads would give one answer to `question`.
    fn ask<A>(
        &mut self,
        question: &dyn Fn(Thread<'_>) -> A,
        note: impl Fn(&mut Vec<ThreadRange>, ThreadRange, A),
    ) -> Vec<ThreadRange> {
        let (mut noted, mut failures) = (self.spare.pop().unwrap_or_default(), Vec::new());
        noted.clear();
        let (frame, arena) = (&self.frame, self.arena.start());
        for &(mut range) in &self.ranges {
            while range.len > 0 {
                let alike = Cell::new(range.len);
                let thread = Thread {
                    frame,
                    first: range.first,
                    at: range.at,
                    place: 0,
                    round: 0,
                    arena,
                    alike: Some(&alike),
                };
                position::set_thread(range.at);
                match catch_unwind(AssertUnwindSafe(|| question(thread))) {
                    Ok(answer) => {
                        note(&mut noted, ThreadRange { len: alike.get(), ..range }, answer)
                    }
                    Err(payload) => {
                        alike.set(1);
                        failures.push((range.first, panics::describe(self.kernel, &*payload)));
                    }
                }
                range = range.part(range.first + alike.get(), range.end());
            }
        }
        for (thread, panic) in failures {
            self.fail(thread, panic);
        }
        noted
    }
}

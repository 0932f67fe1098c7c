//! Shows a reduction, scan, vote or shuffle the arguments of all the threads of a split block.
//!
//! The copy calls the function that the user wrote, once, so rustc checks it as written. That
//! function finds the offer, and does every thread's work.

use super::{BlockRunner, Mask, ThreadArray};
use crate::executor::collective::{Group, Scope};
use crate::executor::mask::lanes;
use std::any::TypeId;
use std::cell::Cell;

/// The start of an array, and its type.
type Column = Option<(*mut u8, TypeId)>;

#[derive(Clone, Copy)]
pub(in crate::executor) struct Offer {
    block: *const BlockRunner,
    values: Column,
    /// Missing if it is the same for all threads, as the result of a block's reduction is too.
    second: Column,
    results: Column,
}

thread_local! {
    static OFFER: Cell<Option<Offer>> = const { Cell::new(None) };
}

impl BlockRunner {
    /// # Safety
    /// The arrays must be this block's, and the first two must hold each active thread's value. The
    /// block must not change until the function that they are for has returned.
    #[inline]
    pub unsafe fn offer<T, A, R>(
        &mut self,
        values: ThreadArray<T>,
        second: Option<ThreadArray<A>>,
        results: Option<ThreadArray<R>>,
    ) {
        let arena = self.arena.start();
        let column = |offset, content| (arena.wrapping_add(offset), content);
        OFFER.set(Some(Offer {
            block: self,
            values: Some(column(values.offset, typeid::of::<T>())),
            second: second.map(|slot| column(slot.offset, typeid::of::<A>())),
            results: results.map(|slot| column(slot.offset, typeid::of::<R>())),
        }));
    }

    /// Ends an offer.
    ///
    /// # Panics
    /// If it was not taken.
    pub fn withdraw(&mut self) {
        assert!(
            Offer::take().is_none(),
            "a function of yours has the name of one that threads call together"
        );
    }
}

/// The first active thread's value.
///
/// # Safety
/// The array must be the block's, and hold that value.
#[inline]
pub unsafe fn first<T>(block: &BlockRunner, slot: ThreadArray<T>) -> T {
    let (arena, thread) = (block.arena.lines.as_ptr(), block.ranges[0].first);
    // SAFETY: the caller says so.
    unsafe { arena.byte_add(slot.offset).cast::<T>().add(thread).read() }
}

#[inline]
fn start_of<T: 'static>(column: Column) -> Option<*mut T> {
    let (start, content) = column?;
    assert!(content == TypeId::of::<T>(), "a slot has the type of its argument");
    Some(start.cast())
}

/// Each thread's second argument, by its number. This thread's is `own`.
#[inline]
pub(in crate::executor) fn second_argument<A: Copy + 'static>(own: A) -> impl Fn(usize) -> A {
    let start = OFFER.get().and_then(|offer| start_of::<A>(offer.second));
    // SAFETY: only a collective calls it, for active threads, whose values the array holds.
    move |thread| start.map_or(own, |start| unsafe { start.add(thread).read() })
}

impl Offer {
    #[inline]
    pub fn take() -> Option<Self> {
        OFFER.get().inspect(|_| OFFER.set(None))
    }

    /// Does what [`collective`](crate::executor::collective) says, for all active threads.
    pub fn serve<T: Copy + 'static, S, R: Copy + 'static>(
        self,
        scope: Scope,
        value: T,
        prepare: impl Fn(Group<'_, T>) -> S,
        finish: impl Fn(&[T], &S, usize) -> R,
    ) -> R {
        // SAFETY: the block holds still until this returns.
        let BlockRunner { active, all, threads, ranges, .. } = unsafe { &*self.block };
        let start = start_of::<T>(self.values).expect("values are always offered");
        if active != all {
            // SAFETY: the array has room for each thread.
            absent(active, *threads).for_each(|thread| unsafe { start.add(thread).write(value) });
        }
        // SAFETY: the array now holds a value for each thread, and nothing else refers to it.
        let values = unsafe { std::slice::from_raw_parts_mut(start, *threads) };
        let (results, width) = (start_of::<R>(self.results), scope.width());
        let mut of_first = None;
        for (number, values) in values.chunks_mut(width).enumerate() {
            let first = number * width;
            if width <= 64 && active.group(first, width) == 0 {
                continue;
            }
            let summary = prepare(Group { values, present: active, first });
            let Some(results) = results else { return finish(values, &summary, ranges[0].first) };
            // SAFETY: the array has room for each thread.
            let give =
                |thread| unsafe { results.add(thread).write(finish(values, &summary, thread)) };
            let members = first..first + values.len();
            if active == all {
                members.for_each(give);
            } else {
                members.filter(|&thread| active.has(thread)).for_each(give);
            }
            // SAFETY: the first group that is present has the first active thread.
            of_first.get_or_insert_with(|| unsafe { results.add(ranges[0].first).read() });
        }
        of_first.expect("a block meets only while a thread is active")
    }
}

fn absent(active: &Mask, threads: usize) -> impl Iterator<Item = usize> {
    let of_word = |(word, bits): (usize, &u64)| lanes(!bits).map(move |lane| 64 * word + lane);
    active.0.iter().enumerate().flat_map(of_word).take_while(move |&thread| thread < threads)
}

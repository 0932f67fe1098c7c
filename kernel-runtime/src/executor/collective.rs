//! One collective in which threads exchange values, whether they are coroutines or a split block.

use super::mask::{MAX_THREADS, Mask, lanes};
use super::split::{self, Offer};
use super::{cooperation, position};

pub(crate) use cooperation::Published;

/// Who meets.
#[derive(Clone, Copy)]
pub(crate) enum Scope {
    /// Each aligned group of so many lanes.
    Lanes(usize),
    Block,
}

impl Scope {
    #[inline]
    pub fn width(self) -> usize {
        if let Self::Lanes(width) = self { width } else { MAX_THREADS }
    }
}

/// The values of the threads that have met. Those of absent threads are valid but meaningless.
pub(crate) struct Group<'a, T> {
    pub values: &'a mut [T],
    pub present: &'a Mask,
    /// The number in the block of the thread that has the first value.
    pub first: usize,
}

/// Waits for the others in `scope`. Then `prepare` runs once for them all, and `finish` gives each
/// its result from the group's values, what `prepare` gave and the thread's number in the block.
#[inline(always)]
#[track_caller]
pub(crate) fn collective<T: Copy + 'static, S: 'static, R: Copy + 'static>(
    scope: Scope,
    value: T,
    prepare: impl Fn(Group<'_, T>) -> S,
    finish: impl Fn(&[T], &S, usize) -> R,
) -> R {
    if let Some(offer) = Offer::take() {
        return offer.serve(scope, value, prepare, finish);
    }
    let is_block = matches!(scope, Scope::Block);
    cooperation::with_block_state(|tables: &mut [Table<T, S>; 2], me| {
        tables[usize::from(is_block)].post(me, value);
    });
    let came = match scope {
        Scope::Lanes(width) => Some(cooperation::meet(width, 0)),
        Scope::Block => (cooperation::barrier(), None).1,
    };
    cooperation::with_block_state(|tables: &mut [Table<T, S>; 2], me| {
        let (table, width) = (&mut tables[usize::from(is_block)], scope.width());
        if table.posted.has(me) {
            table.open(me, width, came.map(|came| came.threads()), prepare);
        }
        let first = me & !(width - 1);
        let summary = table.summaries[first].as_ref().expect("the first to go on has prepared it");
        finish(&table.shown[first..table.shown.len().min(first + width)], summary, me)
    })
}

/// Each thread's second argument to the collective that follows, by its number. This one's is `own`.
#[inline]
pub(crate) fn second_argument<A: Copy + 'static>(own: A) -> impl Fn(usize) -> A {
    split::second_argument(own)
}

/// Runs what a collective does for another thread, to which a panic in it belongs.
#[inline]
pub(crate) fn on_behalf_of<R>(thread: usize, work: impl FnOnce() -> R) -> R {
    let own = position::thread_idx();
    position::set_thread(position::thread_at(position::block_dim(), thread));
    let result = work();
    position::set_thread(own);
    result
}

/// Where coroutines leave values of one type. In diverged code, threads that bring another type
/// use another table, and so count as absent.
struct Table<T, S> {
    /// The threads that are waiting.
    posted: Mask,
    values: Vec<T>,
    /// The values of each thread's last collective, which others read while it posts for the next.
    shown: Vec<T>,
    /// By the group's first thread.
    summaries: Vec<Option<S>>,
}

impl<T, S> Default for Table<T, S> {
    fn default() -> Self {
        Self { posted: Mask::NONE, values: Vec::new(), shown: Vec::new(), summaries: Vec::new() }
    }
}

impl<T: Copy, S> Table<T, S> {
    #[inline]
    fn post(&mut self, me: usize, value: T) {
        if self.values.is_empty() {
            self.values = vec![value; position::block_dim().iter().product()];
            self.shown.clone_from(&self.values);
        }
        self.values[me] = value;
        self.posted.set(me, true);
    }

    /// `came` is a word of a [`Mask`], if only lanes have met.
    #[inline(never)]
    fn open(
        &mut self,
        me: usize,
        width: usize,
        came: Option<u64>,
        prepare: impl Fn(Group<'_, T>) -> S,
    ) {
        let (first, mut present) = (me & !(width - 1), self.posted);
        let members = first..self.values.len().min(first + width);
        if let Some(came) = came {
            present = Mask::NONE;
            present.0[me / 64] = came & self.posted.0[me / 64];
            for thread in lanes(present.0[me / 64]).map(|lane| me / 64 * 64 + lane) {
                self.shown[thread] = self.values[thread];
            }
        } else {
            self.shown.copy_from_slice(&self.values);
        }
        let summary = prepare(Group { values: &mut self.shown[members], present: &present, first });
        if self.summaries.len() <= first {
            self.summaries.resize_with(first + 1, || None);
        }
        self.summaries[first] = Some(summary);
        self.posted.remove(&present);
    }
}

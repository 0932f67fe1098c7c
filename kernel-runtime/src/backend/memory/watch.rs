//! Keeps recorded work from running once the right to its memory has passed to other code.
//!
//! A launch that is only recorded gives its borrows back before it runs. The closure's own borrows
//! usually cover them, but not those that it got from a lock or lent to another thread. So each
//! storage lists the recordings that use it, and any other use first cancels those that it conflicts
//! with. A replay holds its recording's lock, so that it comes wholly before that use, or never.

use crate::backend::{Access, Held, Span};
use crate::{Error, ErrorKind, Result};
use kernel_support::lock;
use std::cell::Cell;
use std::ptr;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Arc, Mutex};

/// The memory that one recording uses, which it keeps alive.
#[derive(Default)]
pub(crate) struct Watch(Mutex<State>);

#[derive(Default)]
struct State {
    uses: Vec<(Held, Access)>,
    is_cancelled: bool,
}

/// The recordings that use one storage.
#[derive(Default)]
pub(crate) struct Watchers {
    /// The greatest [`weight`] in the list.
    heaviest: AtomicU8,
    list: Mutex<Vec<(Arc<Watch>, Access)>>,
}

/// What this thread's uses of memory are part of.
#[derive(Clone, Copy, PartialEq)]
enum Activity {
    Outsider,
    Recording(*const Watch),
    /// Its conflicts were settled when it was recorded.
    Replaying,
}

thread_local!(static ACTIVITY: Cell<Activity> = const { Cell::new(Activity::Outsider) });

fn during<T>(activity: Activity, work: impl FnOnce() -> T) -> T {
    struct Restore(Activity);
    impl Drop for Restore {
        fn drop(&mut self) {
            ACTIVITY.set(self.0);
        }
    }
    let _restore = Restore(ACTIVITY.replace(activity));
    work()
}

/// Whether this thread is in a graph's closure, even if it has set the recorder aside.
pub(crate) fn is_recording() -> bool {
    matches!(ACTIVITY.get(), Activity::Recording(_))
}

/// Two uses conflict if their weights add up to more than two.
#[inline]
fn weight(access: Access) -> u8 {
    if access == Access::Write { 2 } else { 1 }
}

#[inline]
fn conflicts(weight_of_other: u8, access: Access) -> bool {
    weight_of_other + weight(access) > 2
}

impl Span<'_> {
    /// Cancels the recordings that this use conflicts with. It must come before every use.
    #[inline]
    pub fn announce(&self, access: Access) {
        if conflicts(self.storage.watchers.heaviest.load(Acquire), access) {
            self.cancel_recordings(access);
        }
    }

    #[cold]
    fn cancel_recordings(&self, access: Access) {
        let activity = ACTIVITY.get();
        if activity == Activity::Replaying {
            return;
        }
        let is_rival = |(watch, theirs): &&(Arc<Watch>, Access)| {
            activity != Activity::Recording(Arc::as_ptr(watch))
                && conflicts(weight(*theirs), access)
        };
        // A watch's lock is never taken under a list's.
        let rivals: Vec<_> =
            lock(&self.storage.watchers.list).iter().filter(is_rival).cloned().collect();
        for (watch, _) in rivals {
            let State { uses, is_cancelled } = &mut *lock(&watch.0);
            *is_cancelled = *is_cancelled
                || uses.iter().any(|(held, theirs)| {
                    conflicts(weight(*theirs), access) && self.overlaps(held.span())
                });
        }
    }

    fn overlaps(self, other: Span<'_>) -> bool {
        let (own, theirs) = (self.range(), other.range());
        ptr::eq(self.storage, other.storage)
            && own.start.max(theirs.start) < own.end.min(theirs.end)
    }
}

impl Watchers {
    fn change<T>(&self, change: impl FnOnce(&mut Vec<(Arc<Watch>, Access)>) -> T) -> T {
        let mut list = lock(&self.list);
        let outcome = change(&mut list);
        let heaviest = list.iter().map(|&(_, access)| weight(access)).max();
        self.heaviest.store(heaviest.unwrap_or(0), Release);
        outcome
    }
}

impl Watch {
    /// Runs the closure that is being recorded.
    pub fn recording<T>(&self, work: impl FnOnce() -> T) -> T {
        during(Activity::Recording(self), work)
    }

    /// Adds a use, whose borrow the caller has. Says whether its storage is new to the recording.
    pub fn add(self: &Arc<Self>, span: Span<'_>, access: Access) -> bool {
        span.announce(access);
        lock(&self.0).uses.push((span.hold(), access));
        span.storage.watchers.change(|list| {
            let Some((_, most)) = list.iter_mut().find(|(watch, _)| Arc::ptr_eq(watch, self))
            else {
                list.push((Arc::clone(self), access));
                return true;
            };
            if access == Access::Write {
                *most = access;
            }
            false
        })
    }

    /// Runs `work`, which has the right to all the uses for as long as it takes.
    pub fn replaying(&self, work: impl FnOnce(&[(Held, Access)]) -> Result<()>) -> Result<()> {
        let state = lock(&self.0);
        if state.is_cancelled {
            return Err(Error::new(
                ErrorKind::Recording,
                "cannot replay a graph: one of its buffers was used outside it after being \
                 recorded, so nothing ran\n  help: record it again; if the closure takes a lock \
                 to reach a buffer, take that outside the closure",
            ));
        }
        during(Activity::Replaying, || work(&state.uses))
    }

    /// Ends the recording. Until then, it and its storages count each other.
    pub fn clear(&self) {
        // Freeing memory may wait, or run its owner's code, so that happens without the lock.
        let mut uses = std::mem::take(&mut lock(&self.0).uses);
        for (held, _) in uses.drain(..) {
            let watchers = &held.span().storage.watchers;
            watchers.change(|list| list.retain(|(watch, _)| !ptr::eq(&**watch, self)));
        }
        *lock(&self.0) = State { uses, is_cancelled: false };
    }
}

//! A stream, and how far it has got.
//!
//! Only whoever has a queue's turn numbers its work. Any thread may wait for it, mark its end with
//! an event or free memory on it.

use super::Context;
use super::fault::Unreported;
use super::journal::Journal;
use super::order::Followed;
use crate::Result;
use kernel_driver::{DriverError, Event, Stream};
use kernel_support::lock;
use std::mem::ManuallyDrop;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Mutex, PoisonError, RwLock};

// Its own cache lines, so that threads that launch side by side do not slow each other.
#[repr(align(128))]
pub(crate) struct Queue {
    pub context: &'static Context,
    /// The stream that takes its work: `own`, or for a while another library's.
    raw: AtomicUsize,
    pub(super) own: Stream,
    /// Read by those who use `raw` without the turn, and written to change it.
    visits: RwLock<()>,
    /// Whether other code may add work, which has no number.
    is_exposed: AtomicBool,
    /// Whether it has served a `Stream` since it was last adopted.
    pub(super) is_named: AtomicBool,
    pub(super) journal: Journal,
    pub(super) unreported: Mutex<Unreported>,
    /// The sequence number of the latest work, counting from 1.
    submitted: AtomicU64,
    /// Work up to this number has finished, and been retired from the journal.
    finished: AtomicU64,
    /// Whether a thread or a `Stream` holds the queue.
    pub(super) held: Mutex<bool>,
    /// For other queues to wait on. A wait is for where the event was at the time, so one will do.
    pub(super) marker: Mutex<Option<Event>>,
    pub(super) followed: Mutex<Followed>,
}

impl PartialEq for Queue {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Queue {
    /// Makes a queue that the caller holds.
    pub(super) fn new(context: &'static Context) -> Result<Self> {
        let own = context.with_room(|| context.gpu.create_stream());
        let own = own.map_err(|error| context.failed("create a stream", &error))?;
        Ok(Self {
            context,
            journal: Journal::new(context)?,
            unreported: Mutex::default(),
            raw: AtomicUsize::new(own.raw()),
            own,
            visits: RwLock::default(),
            is_exposed: AtomicBool::new(false),
            is_named: AtomicBool::new(false),
            submitted: AtomicU64::new(0),
            finished: AtomicU64::new(0),
            held: Mutex::new(true),
            marker: Mutex::default(),
            followed: Mutex::default(),
        })
    }

    /// Takes a released queue over, unless it is busy. Its panics live on only as their poison.
    pub(super) fn try_adopt(&self) -> bool {
        let mut held = lock(&self.held);
        let is_free = self.is_idle().unwrap_or(false);
        if is_free {
            *held = true;
            self.send_to(self.own.raw());
            *lock(&self.unreported) = Unreported::default();
            self.forget_loans();
            self.is_exposed.store(false, Relaxed);
            self.is_named.store(false, Relaxed);
        }
        is_free
    }

    pub(super) fn release(&'static self) {
        *lock(&self.held) = false;
        lock(&self.context.released).push_back(self);
    }

    #[inline]
    pub fn next_sequence(&self) -> u64 {
        self.submitted.load(Relaxed) + 1
    }

    #[inline]
    pub(super) fn latest(&self) -> u64 {
        self.submitted.load(Acquire)
    }

    /// Adds work, with the turn. The number is used up even if that fails, since buffers have it.
    #[inline(always)]
    pub fn submit(
        &self,
        action: &str,
        work: impl FnOnce(&Stream) -> Result<(), DriverError>,
    ) -> Result<()> {
        /// Writing what a kernel prints can panic while it runs.
        struct Counted<'a>(&'a Queue);
        impl Drop for Counted<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                self.0.skip_sequence();
            }
        }
        let outcome = {
            let _counted = Counted(self);
            work(&self.stream())
        };
        outcome.map_err(|error| self.context.failed(action, &error))
    }

    /// With the turn, so that counting needs no read-modify-write.
    #[inline]
    pub(super) fn skip_sequence(&self) {
        self.submitted.store(self.next_sequence(), Release);
    }

    /// With the turn, or within a visit.
    #[inline]
    pub(super) fn stream(&self) -> ManuallyDrop<Stream> {
        let (raw, is_shared) = (self.raw.load(Relaxed), self.is_exposed.load(Relaxed));
        // SAFETY: a borrowed stream lives for ever, or until `go_home` returns, which takes the
        // turn and waits for visits.
        unsafe { self.context.gpu.borrow_stream(raw, is_shared) }
    }

    /// Uses the stream without the turn.
    pub(super) fn visit<T>(&self, work: impl FnOnce(&Stream) -> T) -> T {
        let _visit = self.visits.read().unwrap_or_else(PoisonError::into_inner);
        work(&self.stream())
    }

    /// The raw stream, for other code to add work to. With the turn.
    pub fn expose(&self) -> usize {
        self.is_exposed.store(true, Relaxed);
        self.raw.load(Relaxed)
    }

    /// Sends later work to another library's stream. With the turn.
    ///
    /// # Safety
    /// `raw` is a stream of this GPU, and stays so until [`Self::go_home`] returns.
    pub(super) unsafe fn move_to(&self, raw: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        let usable = unsafe { self.context.gpu.borrow_stream(raw, true) }.check_not_captured();
        usable.map_err(|error| self.context.failed("borrow a stream", &error))?;
        self.expose();
        self.send_to(raw);
        Ok(())
    }

    /// Returns to its own stream, which takes up where a borrowed one is now. With the turn.
    pub(super) fn go_home(&self) {
        /// Null, and `CU_STREAM_LEGACY` or `hipStreamLegacy`. Nothing can destroy that stream.
        const DEFAULT_STREAM: [usize; 2] = [0, 1];
        let raw = self.raw.load(Relaxed);
        if raw == self.own.raw() {
            return;
        }
        let is_ordered = self.hold_up(&self.own, self.context).or_else(|_| self.finish()).is_ok();
        // Another stream's capture forbids both. The queue then stays there until it is adopted.
        if is_ordered || !DEFAULT_STREAM.contains(&raw) {
            self.send_to(self.own.raw());
        }
    }

    /// With the turn.
    fn send_to(&self, raw: usize) {
        if self.raw.load(Relaxed) != raw {
            let _no_visits = self.visits.write().unwrap_or_else(PoisonError::into_inner);
            self.raw.store(raw, Relaxed);
        }
    }

    #[inline]
    pub(super) fn has_finished(&self, sequence: u64) -> bool {
        self.finished() >= sequence
    }

    #[inline]
    pub(super) fn finished(&self) -> u64 {
        self.finished.load(Acquire)
    }

    /// For the journal, once it has retired that work.
    pub(super) fn count_as_finished(&self, sequence: u64) {
        self.finished.fetch_max(sequence, Release);
    }

    fn unfinished(&self) -> Option<u64> {
        Some(self.latest())
            .filter(|&last| !self.has_finished(last) || self.is_exposed.load(Relaxed))
    }

    pub fn is_idle(&self) -> Result<bool> {
        let Some(last) = self.unfinished() else { return Ok(true) };
        let is_idle = self.visit(Stream::is_idle);
        let is_idle = is_idle.map_err(|error| self.context.failed("query a stream", &error))?;
        if is_idle {
            self.mark_finished(last);
        }
        Ok(is_idle)
    }

    /// Waits for the work so far. See [`Context::wait`] for what an error means.
    pub fn finish(&self) -> Result<()> {
        self.context.check()?;
        let Some(last) = self.unfinished() else { return Ok(()) };
        self.visit(|stream| self.context.wait(|| stream.synchronize()))?;
        self.mark_finished(last);
        Ok(())
    }

    /// Like [`Self::finish`], unless the work up to `sequence` is known to be over.
    pub(super) fn reach(&self, sequence: u64) -> Result<()> {
        if self.has_finished(sequence) { self.context.check() } else { self.finish() }
    }

    /// Waits for the work up to `sequence`, and tells whether what it uses may now be freed. It may
    /// still be running if the context was given up for lost, or if its stream is being captured.
    pub(super) fn outlast(&self, sequence: u64) -> bool {
        self.reach(sequence).or_else(|_| self.reach(sequence)).is_ok()
    }
}

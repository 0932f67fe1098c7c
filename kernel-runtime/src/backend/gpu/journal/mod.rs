//! What a queue's work in flight reads and writes.
//!
//! The host learns whether a launch panicked only once it has ended. So each piece of work goes in
//! a journal, with a mailbox of its own. When a wait shows that work to be over, it is *retired*:
//! in order, and after the other queues' work that it waited for, its poison spreads as it would
//! have on the CPU. Only then does it count as finished.

mod page;
mod replay;
mod retire;
mod stock;
mod suspects;

pub(super) use page::Operand;
pub(super) use replay::{Fate, Flow, ReplayMailbox};
pub(super) use stock::Stock;

use super::mailbox::Mailbox;
use super::{Context, Queue};
use crate::Result;
use crate::poison::{PoisonMap, Touch};
use kernel_driver::Event;
use kernel_support::lock;
use page::Page;
use retire::{Backlog, Note};
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicPtr, AtomicU64};
use std::sync::{Arc, Mutex};

/// A queue that nothing waits for gets an event after so many pieces of work, and the host then
/// waits for the event before. CUDA itself makes a launch wait at about this depth.
const STRIDE: u64 = 1024;

pub(super) struct Journal {
    /// The last of the backlog's pages, which the queue's turn gives the right to add to.
    page: AtomicPtr<Page>,
    backlog: Mutex<Backlog>,
    /// The latest such event, and the number of the work before it.
    milestone: Mutex<Option<Event>>,
    milestone_at: AtomicU64,
}

/// The place for one piece of work.
pub(super) struct Room {
    page: &'static Page,
    sequence: u64,
}

impl Journal {
    pub fn new(context: &Context) -> Result<Self> {
        let page = context.take_page()?;
        Ok(Self {
            page: AtomicPtr::new(ptr::from_ref(page).cast_mut()),
            backlog: Mutex::new(Backlog::new(page)),
            milestone: Mutex::default(),
            milestone_at: AtomicU64::new(0),
        })
    }
}

impl Room {
    /// Enters the work, before the queue counts it as submitted.
    ///
    /// # Safety
    /// The caller has had the queue's turn since it got this, and has claimed each touch's bytes.
    #[inline(always)]
    pub unsafe fn enter<'a>(self, touches: impl IntoIterator<Item = Touch<'a>>) -> Mailbox {
        // SAFETY: the caller's promise.
        unsafe { self.page.add(self.sequence, touches.into_iter().filter_map(Operand::of)) }
    }
}

impl Queue {
    /// Room for the next work, with up to so many operands. With the turn, and before any claim.
    #[inline(always)]
    pub(super) fn room(&self, operands: usize) -> Result<Room> {
        // SAFETY: pages are never freed.
        let page = unsafe { &*self.journal.page.load(Relaxed) };
        let page = if page.has_room(operands) { page } else { self.turn_page()? };
        Ok(Room { page, sequence: self.next_sequence() })
    }

    #[cold]
    fn turn_page(&self) -> Result<&'static Page> {
        self.keep_pace()?;
        let page = self.context.take_page()?;
        lock(&self.journal.backlog).pages.push_back(page);
        self.journal.page.store(ptr::from_ref(page).cast_mut(), Relaxed);
        Ok(page)
    }

    /// Keeps the journal from growing without end. With the turn, and before any claim.
    #[inline]
    pub(super) fn keep_pace(&self) -> Result<()> {
        let known = self.journal.milestone_at.load(Relaxed).max(self.finished());
        if self.latest() < known + STRIDE { Ok(()) } else { self.move_milestone() }
    }

    #[cold]
    fn move_milestone(&self) -> Result<()> {
        let (context, Journal { milestone, milestone_at, .. }) = (self.context, &self.journal);
        let failed = |error| context.failed("mark a stream's progress", &error);
        let mut milestone = lock(milestone);
        let event = match &mut *milestone {
            Some(event) => event,
            none => none.insert(context.gpu.create_event().map_err(failed)?),
        };
        let earlier = milestone_at.load(Relaxed);
        if !self.has_finished(earlier) {
            context.wait(|| event.synchronize())?;
            self.mark_finished(earlier);
        }
        self.stream().record(event).map_err(failed)?;
        milestone_at.store(self.latest(), Relaxed);
        Ok(())
    }

    /// Enters that the next work starts after `other` has reached `sequence`. With the turn.
    pub(super) fn enter_wait(&self, other: &'static Queue, sequence: u64) {
        self.note(Note::Waited(other, sequence));
    }

    /// Enters that the next work starts a loan of these bytes.
    ///
    /// # Safety
    /// The caller has the turn, and has claimed the bytes.
    pub(super) unsafe fn enter_loan(&self, touch: Touch<'_>) {
        Operand::of(touch).inspect(|&loan| self.note(Note::Lent(loan)));
    }

    /// Enters that the next work ends that loan.
    ///
    /// # Safety
    /// The same.
    pub(super) unsafe fn enter_return(&self, touch: Touch<'_>) {
        Operand::of(touch).inspect(|&loan| self.note(Note::Returned(loan)));
    }

    fn note(&self, note: Note) {
        lock(&self.journal.backlog).notes.push_back((self.next_sequence(), note));
    }

    /// Keeps the map of a buffer that is being dropped until the work so far has been retired.
    pub(super) fn keep(&self, map: &Arc<PoisonMap>) {
        let mut backlog = lock(&self.journal.backlog);
        let latest = self.latest();
        if !self.has_finished(latest) {
            backlog.kept.push_back((latest, Arc::clone(map)));
        }
    }

    /// Forgets the loans that its last holder never ended. It must be idle.
    pub(super) fn forget_loans(&self) {
        lock(&self.journal.backlog).loans = Default::default();
    }
}

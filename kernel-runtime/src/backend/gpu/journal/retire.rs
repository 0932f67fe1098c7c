//! Spreads the poison of work that has ended.

use super::page::{Operand, Page};
use super::replay::Replay;
use super::stock::PAGES_AT_ONCE;
use crate::backend::gpu::Queue;
use crate::poison::{Poison, PoisonMap, Role, Touch, spread};
use kernel_support::lock;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// What has yet to be retired, each with its sequence number and in their order.
pub(super) struct Backlog {
    pub pages: VecDeque<&'static Page>,
    /// How much of the first page has been retired.
    retired: usize,
    pub notes: VecDeque<(u64, Note)>,
    pub kept: VecDeque<(u64, Arc<PoisonMap>)>,
    pub loans: Loans,
}

/// What is too rare for a page. It comes before any work there that has the same number.
pub(super) enum Note {
    Waited(&'static Queue, u64),
    Replayed(Replay),
    Lent(Operand),
    Returned(Operand),
}

/// Other code may compute any loan from any other that is open with it.
#[derive(Default)]
pub(super) struct Loans {
    /// How many are open that could [pass poison on](may_carry).
    carriers: usize,
    poison: Option<Poison>,
}

/// The answer is the same at both ends of a loan, since nothing can write what is lent for reading.
fn may_carry(loan: Touch<'_>) -> bool {
    loan.role != Role::Read || loan.poison().is_some()
}

impl Backlog {
    pub fn new(page: &'static Page) -> Self {
        let mut pages = VecDeque::with_capacity(PAGES_AT_ONCE);
        pages.push_back(page);
        let (notes, kept, loans) = Default::default();
        Self { pages, retired: 0, notes, kept, loans }
    }
}

impl Queue {
    /// Retires the work up to `sequence`, which has been seen to end, and all that it waited for.
    pub(in crate::backend::gpu) fn mark_finished(&self, sequence: u64) {
        // One backlog is locked at a time, and a chain of queues may be too long for recursion.
        let (mut next, mut held_up) = (Some((self, sequence)), Vec::new());
        while let Some((queue, sequence)) = next.or_else(|| held_up.pop()) {
            next = queue.retire(sequence).inspect(|_| held_up.push((queue, sequence)));
        }
    }

    /// Stops at another queue's work that must be retired first, and gives that.
    fn retire(&self, last: u64) -> Option<(&'static Queue, u64)> {
        let backlog = &mut *lock(&self.journal.backlog);
        while let Some((sequence, note)) = backlog.notes.pop_front_if(|it| it.0 <= last) {
            self.retire_pages(backlog, sequence - 1);
            match note {
                Note::Waited(other, until) if !other.has_finished(until) => {
                    backlog.notes.push_front((sequence, note));
                    return Some((other, until));
                }
                Note::Waited(other, _) => self.stop_following(other),
                Note::Replayed(replay) => replay.retire(self, sequence, last),
                Note::Lent(operand) => self.retire_loan(&mut backlog.loans, sequence, operand),
                Note::Returned(operand) => backlog.loans.end(operand),
            }
        }
        self.retire_pages(backlog, last);
        None
    }

    /// All notes up to `last` have been retired.
    fn retire_pages(&self, backlog: &mut Backlog, last: u64) {
        let Backlog { pages, retired, kept, .. } = backlog;
        while let Some(&page) = pages.front() {
            while let Some((sequence, operands)) = page.get(*retired).filter(|it| it.0 <= last) {
                let mailbox = page.mailbox(*retired);
                let own = mailbox.has_record().then(|| {
                    page.has_panics.store(true, Relaxed);
                    let poison = self.context.poison_of(&mailbox.record());
                    self.owe(sequence, poison.clone());
                    poison
                });
                // SAFETY: their work is only now being retired.
                spread(operands.map(|it| unsafe { it.touch() }), own.as_ref());
                *retired += 1;
            }
            if *retired < page.len() || pages.len() == 1 {
                break;
            }
            (_, *retired) = (pages.pop_front(), 0);
            // SAFETY: it is wholly retired, and new work goes on a later page.
            unsafe { self.context.return_page(page) };
        }
        while kept.pop_front_if(|it| it.0 <= last).is_some() {}
        self.count_as_finished(last);
    }

    fn retire_loan(&self, loans: &mut Loans, sequence: u64, operand: Operand) {
        // SAFETY: its work is only now being retired.
        let loan = unsafe { operand.touch() };
        loans.carriers += usize::from(may_carry(loan));
        if let Some(poison) = loan.poison() {
            // Code that takes no stream has only `synchronize` to tell it.
            let error = poison.explained("elements that were lent to other code were poisoned");
            self.owe(sequence, Poison::new(error));
            loans.poison.get_or_insert(poison);
        }
    }
}

impl Loans {
    fn end(&mut self, operand: Operand) {
        // SAFETY: its work is only now being retired.
        let loan = unsafe { operand.touch() };
        spread(std::iter::once(loan), self.poison.as_ref());
        self.carriers = self.carriers.saturating_sub(may_carry(loan).into());
        self.poison.take_if(|_| self.carriers == 0);
    }
}

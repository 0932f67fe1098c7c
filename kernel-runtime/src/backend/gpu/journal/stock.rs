//! The pages and mailboxes that one GPU's queues and graphs have yet to take, or have given back.

use super::page::{Page, WORKS};
use crate::Result;
use crate::backend::gpu::Context;
use crate::backend::gpu::mailbox::Mailbox;
use kernel_support::lock;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

/// Enough for a stream that is as far behind as it can get, beside a few others.
pub(super) const PAGES_AT_ONCE: usize = 48;

#[derive(Default)]
pub(in crate::backend::gpu) struct Stock {
    pages: Mutex<Vec<&'static Page>>,
    /// For graphs.
    mailboxes: Mutex<Vec<Mailbox>>,
}

impl Context {
    /// An empty page, whose mailboxes are empty too.
    pub(super) fn take_page(&self) -> Result<&'static Page> {
        let spare = lock(&self.stock.pages).pop();
        let page = spare.map_or_else(|| self.restock(), Ok)?;
        if page.has_panics.load(Relaxed) {
            Mailbox::empty(self, (0..WORKS).map(|index| page.mailbox(index)))
                .inspect_err(|_| lock(&self.stock.pages).push(page))?;
            page.has_panics.store(false, Relaxed);
        }
        Ok(page)
    }

    /// # Safety
    /// All work on the page has been retired, and the caller was its only user.
    pub(super) unsafe fn return_page(&self, page: &'static Page) {
        // SAFETY: the caller's promise.
        unsafe { page.clear() };
        lock(&self.stock.pages).push(page);
    }

    /// An empty one.
    pub(super) fn take_mailbox(&self) -> Result<Mailbox> {
        let spare = lock(&self.stock.mailboxes).pop();
        let Some(mailbox) = spare else {
            let first = Mailbox::allocate(self, WORKS)?;
            // SAFETY: there are that many.
            lock(&self.stock.mailboxes).extend((1..WORKS).map(|index| unsafe { first.nth(index) }));
            return Ok(first);
        };
        if mailbox.has_record() {
            Mailbox::empty(self, [mailbox].into_iter())
                .inspect_err(|_| self.return_mailbox(mailbox))?;
        }
        Ok(mailbox)
    }

    /// No launch that has it may be in flight.
    pub(super) fn return_mailbox(&self, mailbox: Mailbox) {
        lock(&self.stock.mailboxes).push(mailbox);
    }

    #[cold]
    fn restock(&self) -> Result<&'static Page> {
        let first = Mailbox::allocate(self, PAGES_AT_ONCE * WORKS)?;
        // SAFETY: each gets mailboxes of its own.
        let page = |index| unsafe { Page::new(first.nth(index * WORKS)) };
        let pages: &[Page] = Vec::from_iter((0..PAGES_AT_ONCE).map(page)).leak();
        lock(&self.stock.pages).extend(&pages[1..]);
        Ok(&pages[0])
    }
}

//! One launch's output, on its way to the host's: bounded, and in whole lines.

use super::limit::VARIABLE;
use super::{IS_MUTED, Limit, Outlet};
use kernel_support::sort_by_key;
use rustc_hash::FxHashMap;

/// Tells one thread of a launch from the others.
pub(crate) type ThreadId = [u64; 2];

pub(crate) struct Transcript {
    limit: Limit,
    prints: u64,
    /// The bytes that are left. Once a print has been dropped, so is every later one.
    room: Option<usize>,
    /// The lines that `print!` has started, each with the number of the print that did.
    unfinished: FxHashMap<(ThreadId, Outlet), (u64, String)>,
    ready: Vec<(Outlet, String)>,
}

impl Transcript {
    /// Made on the launching thread.
    pub fn new() -> Self {
        let limit = Limit::get();
        let room = (!IS_MUTED.get()).then_some(limit.bytes);
        Self { limit, prints: 0, room, unfinished: FxHashMap::default(), ready: Vec::new() }
    }

    /// How long the next print may be, or `None` if it would be dropped anyway.
    pub fn room(&self) -> Option<usize> {
        self.room.filter(|_| self.prints < self.limit.prints)
    }

    /// Drops this print and all that follow.
    pub fn close(&mut self) {
        self.room = None;
    }

    pub fn add(&mut self, thread: ThreadId, outlet: Outlet, text: &str) {
        self.room = self.room().and_then(|room| room.checked_sub(text.len()));
        if self.room.is_none() {
            return;
        }
        self.prints += 1;
        let (lines, rest) = text.split_at(text.rfind('\n').map_or(0, |end| end + 1));
        if !lines.is_empty() {
            if let Some((_, start)) = self.unfinished.remove(&(thread, outlet)) {
                self.queue(outlet, &start);
            }
            self.queue(outlet, lines);
        }
        if !rest.is_empty() {
            let started = self.unfinished.entry((thread, outlet));
            started.or_insert((self.prints, String::new())).1 += rest;
        }
    }

    fn queue(&mut self, outlet: Outlet, text: &str) {
        match self.ready.last_mut() {
            Some((last, queued)) if *last == outlet => *queued += text,
            _ => self.ready.push((outlet, text.into())),
        }
    }

    /// Writes the whole lines so far. For the launching thread alone.
    pub fn flush(&mut self) {
        self.ready.drain(..).for_each(|(outlet, text)| super::write(outlet, text));
    }

    /// Gives up on the lines that a kernel's threads have left open, and puts `end` after each.
    pub fn end_lines(&mut self, end: &str) {
        let mut lines: Vec<_> = self.unfinished.drain().collect();
        sort_by_key(&mut lines, |(_, (number, _))| *number);
        for ((_, outlet), (_, text)) in lines {
            self.queue(outlet, &(text + end));
        }
    }

    /// Writes the rest, and says how many of the prints that `source` tried were dropped.
    pub fn finish(mut self, source: std::fmt::Arguments<'_>, tried: u64) {
        let (shown, dropped) = (self.prints, tried.saturating_sub(self.prints));
        self.end_lines(if dropped > 0 { "\n" } else { "" });
        self.flush();
        if dropped > 0 && !IS_MUTED.get() {
            let Limit { prints, bytes } = self.limit;
            eprintln!(
                "warning: {source} printed too much: dropped {dropped} of {tried} prints, after \
                 the first {shown}\n  help: one launch may print {prints} times and {} MiB; print \
                 from fewer threads, or raise {VARIABLE}",
                bytes >> 20
            );
        }
    }
}

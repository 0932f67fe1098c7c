//! Lets a thread leave a loop that may be waiting, through an atomic, for one that has panicked.

use super::output::Line;
use super::{Body, Value};
use crate::link::template::Location;

/// What a function has read from atomics so far.
#[derive(Default)]
pub(super) struct AtomicReads {
    pub count: usize,
    /// The variable that holds the result of the latest.
    latest: String,
}

impl AtomicReads {
    pub fn add(&mut self, result: &Value) {
        self.count += 1;
        self.latest.clone_from(&result.text);
    }

    /// No loop can wait on a result that it throws away.
    pub fn discard(&mut self, result: &Value) {
        if !self.latest.is_empty() && self.latest == result.text {
            self.count -= 1;
            self.latest.clear();
        }
    }
}

/// Where a loop's header is about to go.
pub(super) struct LoopStart {
    mark: usize,
    reads: usize,
    location: Location,
}

impl Body<'_> {
    pub(super) fn loop_start(&self) -> LoopStart {
        let (mark, location) = (self.out.mark(), self.out.location);
        LoopStart { mark, reads: self.atomic_reads.count, location }
    }

    /// Adds the poll to a finished loop that needs one. It counts turns, so that a short loop,
    /// such as one round a compare-exchange, never touches the flag.
    pub(super) fn poll_in_loop(&mut self, start: LoopStart) {
        if self.atomic_reads.count == start.reads {
            return;
        }
        let end = std::mem::replace(&mut self.out.location, start.location);
        let (turns, unwind) = (self.linker.symbol("turns", 'n'), self.unwind());
        let poll = format!("if (rs_must_stop(panic, {turns})) {{ panic.site = ~0u; {unwind} }}");
        self.out.insert(start.mark + 1, Line::Text(poll));
        self.out.insert(start.mark, Line::Text(format!("u32 {turns} = 0;")));
        self.out.location = end;
    }

    /// What a thread does as it starts to panic, for the sake of those that poll.
    pub(super) fn warn_pollers(&self) -> &'static str {
        if self.linker.needs.reads_atomics { "rs_stop_others(panic); " } else { "" }
    }
}

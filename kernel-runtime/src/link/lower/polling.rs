//! Lets a thread leave a loop that may be waiting, through an atomic or at a barrier, for one that
//! has panicked.

use super::output::Line;
use super::{Body, Value};
use crate::link::template::Location;

/// What a thread does as it starts to panic, for the sake of those that poll.
pub(super) const WARN_POLLERS: &str = "rs_stop_others(panic); ";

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
    barriers: usize,
    location: Location,
}

impl Body<'_> {
    pub(super) fn loop_start(&self) -> LoopStart {
        let (mark, location) = (self.out.mark(), self.out.location);
        LoopStart { mark, reads: self.atomic_reads.count, barriers: self.barriers, location }
    }

    /// Adds the poll to a finished loop that needs one. It counts turns, so that a short loop,
    /// such as one round a compare-exchange, never touches the flag.
    pub(super) fn poll_in_loop(&mut self, start: LoopStart, may_be_endless: bool) {
        let meets_others = may_be_endless && self.barriers > start.barriers;
        if self.atomic_reads.count == start.reads && !meets_others {
            return;
        }
        self.linker.polls = true;
        let end = std::mem::replace(&mut self.out.location, start.location);
        let (turns, unwind) = (self.linker.symbol("turns", 'n'), self.unwind());
        let poll = format!("if (rs_must_stop(panic, {turns})) {{ panic.site = ~0u; {unwind} }}");
        self.out.insert(start.mark + 1, Line::Text(poll));
        self.out.insert(start.mark, Line::Text(format!("u32 {turns} = 0;")));
        self.out.location = end;
    }
}

/// Only when all is lowered is it known whether any loop listens for [`WARN_POLLERS`].
pub(in crate::link) fn without_needless_warnings(definitions: String, polls: bool) -> String {
    if polls { definitions } else { definitions.replace(WARN_POLLERS, "") }
}

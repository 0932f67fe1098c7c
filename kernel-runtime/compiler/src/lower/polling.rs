//! Finds the loops that may be waiting, through an atomic, for a thread that has panicked.

use super::Value;
use crate::ir::VariableId;

/// What a function has read from atomics so far.
#[derive(Default)]
pub(super) struct AtomicReads {
    pub count: usize,
    /// The variable that holds the result of the latest.
    latest: Option<VariableId>,
}

impl AtomicReads {
    pub fn add(&mut self, result: &Value) {
        self.count += 1;
        self.latest = result.term.variable();
    }

    /// No loop can wait on a result that it throws away.
    pub fn discard(&mut self, result: &Value) {
        if self.latest.is_some() && self.latest == result.term.variable() {
            self.count -= 1;
            self.latest = None;
        }
    }
}

//! Copies of a loop, with labels and variables of their own.

use super::Walker;
use crate::ir::{Action, Loop, LoopRole, Renaming, Stmt, Usage, count_stmts};
use crate::template::Location;
use rustc_hash::FxHashMap;

/// How many statements a loop may have to be written twice.
const LONGEST_LOOP: usize = 400;

pub(super) struct Copy {
    /// Gives the copy's variables their values.
    pub before: Vec<Stmt>,
    pub it: Loop,
    /// Hands their values back, after the loop's own exit. Any other exit does so itself.
    pub after: Vec<Stmt>,
}

impl Walker<'_, '_> {
    /// The room that a copy of a loop would take, if it may have one.
    pub(super) fn room_for(&self, it: &Loop) -> Option<usize> {
        let size = count_stmts(&it.body);
        // Threads that wait for each other must stay in one copy.
        let may =
            it.role == LoopRole::Plain && !it.cooperates && !it.polls() && !self.is_in_fallback;
        (may && size <= LONGEST_LOOP.min(self.room)).then_some(size)
    }

    /// Its counters are its own, so that they can be narrower.
    pub(super) fn copy(&mut self, at: Location, it: &Loop) -> Copy {
        let inside = Usage::within(&it.body, self.usage.len());
        let (mut variables, mut before, mut after) = (FxHashMap::default(), Vec::new(), Vec::new());
        for (id, inside) in inside.iter().enumerate().filter(|(_, it)| it.writes > 0) {
            let is_local = inside.is_all_of(self.usage[id]);
            if is_local || self.is_relevant[id] && self.state.get(id).is_some() {
                let (old, own) = (self.routine.term(id), self.routine.twin(id));
                self.usage.push(self.usage[id]);
                self.is_relevant.push(self.is_relevant[id]);
                if !is_local {
                    before.push(Action::Assign(own.clone(), old.clone()).at(at));
                    after.push(Action::Assign(old, own.clone()).at(at));
                }
                variables.insert(id, own);
            }
        }
        let label = self.routine.label(it.label.name);
        let mut renaming = Renaming { variables, on_leaving: &after, ..Renaming::default() };
        renaming.labels.insert(it.label.number, label.number);
        let body = self.routine.copied(&it.body, &mut renaming);
        Copy { before, it: Loop { label, body, ..*it }, after }
    }
}

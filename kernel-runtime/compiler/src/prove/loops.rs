//! Loops.

use super::Walker;
use super::invariants::Carried;
use super::solver::{Effort, INFINITY, Interval};
use super::state::written_in;
use super::versions::Needs;
use crate::ir::{Action, Loop, LoopRole, Stmt, VariableId, any_stmt};
use crate::listing::Listing;
use crate::template::Location;

/// How often a loop is walked with invariants. After that it has none.
const MOST_TRIES: usize = 6;
/// How deep loops may nest in one that gets invariants, since each such loop walks all of them again.
const DEEPEST_NEST: usize = 7;

impl Walker<'_, '_> {
    pub(super) fn repeat(&mut self, at: Location, it: &Loop, out: &mut Vec<Stmt>) -> bool {
        let was_in_fallback = self.is_in_fallback;
        self.is_in_fallback |= it.role == LoopRole::Fallback;
        let goes_on = self.settle(at, it, out);
        self.is_in_fallback = was_in_fallback;
        goes_on
    }

    /// Walks a loop until its invariants hold, and then sees whether a second copy would help.
    fn settle(&mut self, at: Location, it: &Loop, out: &mut Vec<Stmt>) -> bool {
        let written = written_in(&it.body);
        let is_thorough = self.compared.is_none()
            && self.most_effort == Effort::Launch
            && self.walks > 0
            && depth(&it.body) <= DEEPEST_NEST;
        let mut carried =
            written.iter().filter(|_| is_thorough).filter_map(|&id| self.carried(id)).list();
        let (start, first, reliance) = (self.mark(), self.exits.len(), self.solver.reliance());
        let give_up = |this: &mut Self| {
            this.go_back(start);
            this.exits.truncate(first);
            this.solver.rely_less(reliance);
        };
        self.open.push((it.label, start));
        if !carried.is_empty() {
            self.forget(&written);
            self.probe(it, &mut carried);
            give_up(self);
            self.drop_unfounded(&mut carried);
        }
        let mut tries = 0;
        let (improved, needs) = loop {
            self.needs.push(Needs { age: self.solver.age(), ..Needs::default() });
            let assumed = if tries < MOST_TRIES { &carried[..] } else { &[] };
            match (self.turn(it, &written, assumed), self.needs.pop()) {
                (Some(improved), Some(needs)) => break (improved, needs),
                _ => give_up(self),
            }
            tries += 1;
        };
        self.open.pop();
        self.go_back(start);
        if is_thorough
            && any_stmt(&improved.body, &Stmt::is_panic)
            && let Some(choice) = self.in_two_versions(at, it, needs)
        {
            give_up(self);
            return self.stmt(&choice, out);
        }
        out.push(Action::Loop(improved).at(at));
        self.arrive(it.label, first, &it.body)
    }

    /// Walks any one turn. It gives nothing if an invariant turns out false.
    fn turn(&mut self, it: &Loop, written: &[VariableId], carried: &[Carried]) -> Option<Loop> {
        self.forget(written);
        let turns = self.solver.unknown(Interval::new(0, INFINITY));
        let heads = carried.iter().map(|one| self.head(it.label, one, turns)).list();
        let mut body = Vec::new();
        if !self.block(&it.body, &mut body) {
            return Some(Loop { body, may_be_endless: false, ..*it });
        }
        let failures = heads.iter().filter(|head| !self.upholds(it.label, head, turns)).count();
        let may_be_endless = failures == 0 && it.may_be_endless && !self.runs_out(&heads);
        (failures == 0).then_some(Loop { body, may_be_endless, ..*it })
    }
}

fn depth(stmts: &[Stmt]) -> usize {
    stmts.iter().fold(0, |deepest, stmt| {
        let [first, second] = stmt.blocks();
        let own = usize::from(matches!(stmt.action, Action::Loop(_)));
        deepest.max(own + depth(first).max(depth(second)))
    })
}

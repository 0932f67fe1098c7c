//! Copies of a loop, with labels and variables of their own.

use super::Walker;
use crate::link::ir::{
    Action, Label, Loop, Role, Stmt, Term, Usage, VariableId, each_stmt, rewrite_terms,
};
use crate::link::template::Location;
use crate::link::types::Type;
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

struct Renaming<'a> {
    variables: FxHashMap<VariableId, Term>,
    labels: FxHashMap<Label, Label>,
    after: &'a [Stmt],
}

impl Walker<'_, '_> {
    /// Whether a loop may be written again, which then counts against the routine's room.
    pub(super) fn has_room_for(&mut self, it: &Loop) -> bool {
        let mut size = 0;
        each_stmt(&it.body, &mut |_| size += 1);
        // Threads that wait for each other must stay in one copy.
        let may = !it.cooperates && !it.polls() && !self.is_in_fallback;
        let fits = may && it.role != Role::Trial && size <= LONGEST_LOOP.min(self.room);
        self.room -= if fits { size } else { 0 };
        fits
    }

    /// A variable that has a part in an index or a branch.
    pub(super) fn temporary(&mut self, ty: &Type) -> Term {
        let id = self.routine.variable(None, ty);
        self.usage.push(Usage::default());
        self.is_relevant.push(true);
        self.routine.term(id)
    }

    /// Its counters are its own, so that they can be narrower. If it `is_private`, all that it writes is.
    pub(super) fn copy(&mut self, at: Location, it: &Loop, is_private: bool) -> Copy {
        let inside = Usage::within(&it.body, self.usage.len());
        let (mut variables, mut before, mut after) = (FxHashMap::default(), Vec::new(), Vec::new());
        for (id, inside) in inside.iter().enumerate().filter(|(_, it)| it.writes > 0) {
            let is_local = inside.mentions == self.usage[id].mentions;
            if is_local || is_private || self.is_relevant[id] && self.state.get(id).is_some() {
                self.routine.variables.push(self.routine.variables[id].clone());
                self.usage.push(self.usage[id]);
                self.is_relevant.push(self.is_relevant[id]);
                let (old, own) = (self.routine.term(id), self.routine.term(self.usage.len() - 1));
                if !is_local {
                    before.push(Action::Assign(own.clone(), old.clone()).at(at));
                    after.push(Action::Assign(old, own.clone()).at(at));
                }
                variables.insert(id, own);
            }
        }
        let mut copy = Loop { label: self.routine.label(it.label.name), ..it.clone() };
        rewrite_terms(&mut copy.body, &|term| term.substituted(&|id| variables.get(&id).cloned()));
        let labels = FxHashMap::from_iter([(it.label, copy.label)]);
        self.relabel(&mut copy.body, &mut Renaming { variables, labels, after: &after });
        Copy { before, it: copy, after }
    }

    fn relabel(&mut self, stmts: &mut Vec<Stmt>, renaming: &mut Renaming<'_>) {
        for mut stmt in std::mem::take(stmts) {
            match &mut stmt.action {
                Action::Block(label, _) | Action::Loop(Loop { label, .. }) => {
                    let own = self.routine.label(label.name);
                    renaming.labels.insert(std::mem::replace(label, own), own);
                }
                Action::Exit(label) => match renaming.labels.get(label) {
                    Some(own) => *label = *own,
                    None => stmts.extend_from_slice(renaming.after),
                },
                Action::Effect(Some(result), _) => {
                    *result =
                        renaming.variables.get(result).and_then(Term::variable).unwrap_or(*result);
                }
                _ => {}
            }
            stmt.blocks_mut().into_iter().flatten().for_each(|block| self.relabel(block, renaming));
            stmts.push(stmt);
        }
    }
}

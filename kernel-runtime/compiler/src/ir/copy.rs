//! Writes statements again, with labels and variables of their own.

use super::{Action, Loop, Routine, Stmt, Term, VariableId};
use crate::listing::Listing;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Renaming<'a> {
    pub variables: FxHashMap<VariableId, Term>,
    /// The new number of each label, by its old one. Those inside the statements are added.
    pub labels: FxHashMap<usize, usize>,
    /// What to run before a jump to any other label.
    pub on_leaving: &'a [Stmt],
}

impl Routine {
    /// A new variable that is like another.
    pub fn twin(&mut self, id: VariableId) -> Term {
        self.variables.push(self.variables[id].clone());
        self.term(self.variables.len() - 1)
    }

    pub fn copied(&mut self, stmts: &[Stmt], renaming: &mut Renaming<'_>) -> Vec<Stmt> {
        let mut copy = stmts.to_vec();
        self.rename(&mut copy, renaming);
        copy
    }

    fn rename(&mut self, stmts: &mut Vec<Stmt>, renaming: &mut Renaming<'_>) {
        for mut stmt in std::mem::take(stmts) {
            stmt.substitute(&|id| renaming.variables.get(&id).cloned());
            match &mut stmt.action {
                Action::Block(label, _) | Action::Loop(Loop { label, .. }) => {
                    let own = self.label(label.name).number;
                    renaming.labels.insert(std::mem::replace(&mut label.number, own), own);
                }
                Action::Exit(label) => match renaming.labels.get(&label.number) {
                    Some(own) => label.number = *own,
                    None => stmts.extend_from_slice(renaming.on_leaving),
                },
                Action::Effect(Some(result), _) => {
                    *result =
                        renaming.variables.get(result).and_then(Term::variable).unwrap_or(*result);
                }
                _ => {}
            }
            stmt.blocks_mut().each(|block| self.rename(block, renaming));
            stmts.push(stmt);
        }
    }
}

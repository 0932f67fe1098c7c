//! Removes assignments and branches that nothing depends on.

use crate::ir::{Action, Routine, Stmt, VariableId, each_stmt, needed_by};
use crate::listing::Listing;

pub(super) fn dead_code(routine: &mut Routine) {
    let mut sources: Vec<Vec<VariableId>> = vec![Vec::new(); routine.variables.len()];
    let mut needed = Vec::new();
    each_stmt(&routine.body, &mut |stmt| {
        let owner = stmt.written().filter(|_| matches!(stmt.action, Action::Assign(..)));
        let list = owner.map_or(&mut needed, |owner| &mut sources[owner]);
        stmt.each_term(&mut |term| list.extend(term.variable()));
    });
    sweep(&mut routine.body, &needed_by(needed, sources));
}

fn sweep(stmts: &mut Vec<Stmt>, is_live: &[bool]) {
    stmts.retain_mut(|stmt| {
        stmt.blocks_mut().each(|block| sweep(block, is_live));
        match &mut stmt.action {
            Action::Assign(place, value) => {
                place.root().is_none_or(|id| is_live[id] && place != value)
            }
            Action::Effect(result, _) => {
                *result = result.filter(|&id| is_live[id]);
                true
            }
            Action::If(_, then, otherwise) => !then.is_empty() || !otherwise.is_empty(),
            _ => true,
        }
    });
}

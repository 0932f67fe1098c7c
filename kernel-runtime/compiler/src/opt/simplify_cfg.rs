//! Turns jumps into `if` and `else`, and drops what cannot be reached.

use crate::ir::{Action, Label, Routine, Stmt};

/// Each early exit that becomes an `else` nests the rest one level deeper.
const DEEPEST_ELSE: usize = 4;

pub(super) fn control_flow(routine: &mut Routine) {
    Tidier { exits: vec![0; routine.labels + 1] }.block(&mut routine.body);
}

struct Tidier {
    /// How many jumps that can be reached go to each label, by its number.
    exits: Vec<usize>,
}

impl Tidier {
    /// Tells whether control gets past the statements.
    fn block(&mut self, stmts: &mut Vec<Stmt>) -> bool {
        let mut out = Vec::with_capacity(stmts.len());
        let goes_on = std::mem::take(stmts).into_iter().all(|stmt| self.stmt(stmt, &mut out));
        *stmts = out;
        goes_on
    }

    fn stmt(&mut self, mut stmt: Stmt, out: &mut Vec<Stmt>) -> bool {
        let mut goes_on = !stmt.jumps();
        match &mut stmt.action {
            Action::Exit(label) => self.exits[label.number] += 1,
            Action::If(condition, then, otherwise) => {
                if let Some(known) = condition.known() {
                    let taken = if known != 0 { then } else { otherwise };
                    return std::mem::take(taken).into_iter().all(|stmt| self.stmt(stmt, out));
                }
                goes_on = self.block(then) | self.block(otherwise);
                if then.is_empty() {
                    *condition = condition.not();
                    std::mem::swap(then, otherwise);
                }
            }
            Action::Block(label, body) => {
                let falls_through = self.block(body);
                let exits = self.exits[label.number];
                goes_on = falls_through || exits > 0;
                if exits == 0 || fall_to(*label, body, 0) == exits {
                    out.append(body);
                    return goes_on;
                }
            }
            Action::Loop(it) => {
                self.block(&mut it.body);
                goes_on = self.exits[it.label.number] > 0;
            }
            _ => {}
        }
        out.push(stmt);
        goes_on
    }
}

/// Removes the jumps to a label that follows the statements, where it can, and counts them.
fn fall_to(label: Label, stmts: &mut Vec<Stmt>, depth: usize) -> usize {
    let leaves = |stmts: &[Stmt]| matches!(stmts.last(), Some(Stmt { action: Action::Exit(to), .. }) if *to == label);
    let is_early_exit = |stmt: &Stmt| matches!(&stmt.action, Action::If(_, then, otherwise) if leaves(then) && otherwise.is_empty());
    if depth < DEEPEST_ELSE
        && let Some(first) = stmts.iter().position(is_early_exit)
    {
        let rest = stmts.split_off(first + 1);
        if let Action::If(_, _, otherwise) = &mut stmts[first].action {
            *otherwise = rest;
        }
    }
    let mut removed = 0;
    if leaves(stmts) {
        stmts.pop();
        removed += 1;
    }
    if let Some(Action::If(_, then, otherwise)) = stmts.last_mut().map(|last| &mut last.action) {
        removed += fall_to(label, then, depth + 1) + fall_to(label, otherwise, depth + 1);
    }
    removed
}

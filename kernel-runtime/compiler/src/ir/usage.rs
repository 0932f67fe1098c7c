//! Walks over statements, and counts how they use their variables.

use super::{Action, Loop, Op, Routine, RoutineId, Stmt, Term, VariableId};
use crate::listing::Listing;

/// Visits statements in the order in which they are written, each before those inside it.
pub fn each_stmt(stmts: &[Stmt], visit: &mut dyn FnMut(&Stmt)) {
    for stmt in stmts {
        visit(stmt);
        stmt.blocks().iter().each(|block| each_stmt(block, visit));
    }
}

pub fn each_stmt_mut(stmts: &mut [Stmt], visit: &mut dyn FnMut(&mut Stmt)) {
    for stmt in stmts {
        visit(stmt);
        stmt.blocks_mut().each(|block| each_stmt_mut(block, visit));
    }
}

pub fn any_stmt(stmts: &[Stmt], test: &dyn Fn(&Stmt) -> bool) -> bool {
    let mut found = false;
    each_stmt(stmts, &mut |stmt| found = found || test(stmt));
    found
}

pub fn any_loop(routines: &[(RoutineId, Routine)], test: fn(&Loop) -> bool) -> bool {
    let is_it = |stmt: &Stmt| matches!(&stmt.action, Action::Loop(it) if test(it));
    routines.iter().any(|(_, routine)| any_stmt(&routine.body, &is_it))
}

pub fn count_stmts(stmts: &[Stmt]) -> usize {
    let mut count = 0;
    each_stmt(stmts, &mut |_| count += 1);
    count
}

/// How many of the statements return, or go to a label outside them. Panics do not count.
pub fn ways_out(stmts: &[Stmt]) -> usize {
    let (mut inner, mut count) = (Vec::new(), 0);
    each_stmt(stmts, &mut |stmt| match &stmt.action {
        Action::Block(label, _) | Action::Loop(Loop { label, .. }) => inner.push(*label),
        Action::Exit(label) => count += usize::from(!inner.contains(label)),
        Action::Return(_) => count += 1,
        _ => {}
    });
    count
}

/// Visits every term and every part of one.
pub fn each_term(stmts: &[Stmt], visit: &mut dyn FnMut(&Term)) {
    each_stmt(stmts, &mut |stmt| stmt.each_term(visit));
}

/// Has `rewrite` add what replaces each statement to a new list, after those inside it.
pub fn rewrite_stmts(stmts: &mut Vec<Stmt>, rewrite: &mut dyn FnMut(Stmt, &mut Vec<Stmt>)) {
    for mut stmt in std::mem::replace(stmts, Vec::with_capacity(stmts.len())) {
        stmt.blocks_mut().each(|block| rewrite_stmts(block, rewrite));
        rewrite(stmt, stmts);
    }
}

/// Replaces each statement's own terms.
pub fn rewrite_terms(stmts: &mut [Stmt], rewrite: &dyn Fn(&Term) -> Term) {
    each_stmt_mut(stmts, &mut |stmt| stmt.terms_mut().each(|term| *term = rewrite(term)));
}

/// For each variable, whether it is among the `roots`, or the `sources` of one that is needed.
pub fn needed_by(mut roots: Vec<VariableId>, mut sources: Vec<Vec<VariableId>>) -> Vec<bool> {
    let mut is_needed = vec![false; sources.len()];
    while let Some(id) = roots.pop() {
        is_needed[id] = true;
        roots.append(&mut sources[id]);
    }
    is_needed
}

/// How one variable is used.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// Being a parameter counts as one, and a write to a part of it as two.
    pub writes: usize,
    /// How often it is named, in whatever role.
    pub mentions: usize,
    /// Whether anything points to it or into it.
    pub is_addressed: bool,
}

impl Usage {
    pub fn of(routine: &Routine) -> Vec<Self> {
        let mut all = Self::within(&routine.body, routine.variables.len());
        routine.params.iter().each(|&param| all[param].writes += 1);
        all
    }

    pub fn within(stmts: &[Stmt], variables: usize) -> Vec<Self> {
        let mut all = vec![Self::default(); variables];
        each_stmt(stmts, &mut |stmt| {
            if let Some(written) = stmt.written() {
                all[written].writes += match &stmt.action {
                    Action::Assign(place, _) if place.variable().is_none() => 2,
                    Action::Assign(_, value) => usize::from(value.op != Op::Unset),
                    _ => {
                        all[written].mentions += 1;
                        1
                    }
                };
            }
            stmt.each_term(&mut |term| match term.op {
                Op::Variable(id) => all[id].mentions += 1,
                Op::Address if let Some(id) = term.args[0].root() => all[id].is_addressed = true,
                _ => {}
            });
        });
        all
    }

    /// Whether this use, by some statements, is the `whole` use. A parameter's first value is not theirs.
    pub fn is_all_of(self, whole: Self) -> bool {
        self.writes > 0 && (self.writes, self.mentions) == (whole.writes, whole.mentions)
    }

    /// Whether it keeps the one value that it is given.
    pub fn is_steady(self) -> bool {
        self.writes == 1 && !self.is_addressed
    }
}

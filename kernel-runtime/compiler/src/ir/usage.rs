//! Walks over statements, and counts how they use their variables.

use super::{Action, Loop, Op, Routine, RoutineId, Stmt, Term};

/// Visits statements in the order in which they are written, each before those inside it.
pub fn each_stmt(stmts: &[Stmt], visit: &mut dyn FnMut(&Stmt)) {
    for stmt in stmts {
        visit(stmt);
        stmt.blocks().into_iter().for_each(|block| each_stmt(block, visit));
    }
}

/// Visits every term and every part of one.
pub fn each_term(stmts: &[Stmt], visit: &mut dyn FnMut(&Term)) {
    each_stmt(stmts, &mut |stmt| stmt.terms().into_iter().flatten().for_each(|it| it.visit(visit)));
}

/// Replaces each statement's own terms.
pub fn rewrite_terms(stmts: &mut [Stmt], rewrite: &dyn Fn(&Term) -> Term) {
    for stmt in stmts {
        stmt.terms_mut().into_iter().flatten().for_each(|term| *term = rewrite(term));
        stmt.blocks_mut().into_iter().flatten().for_each(|block| rewrite_terms(block, rewrite));
    }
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
        routine.params.iter().for_each(|&param| all[param].writes += 1);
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
            for term in stmt.terms().into_iter().flatten() {
                term.visit(&mut |term| match term.op {
                    Op::Variable(id) => all[id].mentions += 1,
                    Op::Address => {
                        term.args[0].root().into_iter().for_each(|id| all[id].is_addressed = true);
                    }
                    _ => {}
                });
            }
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

pub fn any_loop(routines: &[(RoutineId, Routine)], test: fn(&Loop) -> bool) -> bool {
    let mut found = false;
    for (_, routine) in routines {
        each_stmt(&routine.body, &mut |stmt| {
            found |= matches!(&stmt.action, Action::Loop(it) if test(it));
        });
    }
    found
}

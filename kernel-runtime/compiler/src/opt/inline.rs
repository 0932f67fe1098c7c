//! Puts the bodies of routines in place of their calls.

use super::budget::CallGraph;
use crate::ir::{
    Action, Inlining, Label, Loop, Routine, RoutineId, Stmt, Term, VariableId, any_stmt,
    rewrite_stmts,
};
use crate::listing::Listing;
use crate::types::Types;

/// In a large program, how many statements a vendor's compiler may add with copies of one routine.
const VENDORS_ALLOWANCE: usize = 2000;
/// How deep the blocks of an inlined routine may nest. hipRTC allows 256 levels in all.
const DEEPEST: usize = 100;

pub(super) struct Inliner<'a> {
    routines: &'a [Routine],
    is_inlined: Vec<bool>,
    /// For each routine, whether the vendor's compiler may inline it. NVRTC does wherever it may.
    vendor_may: Vec<bool>,
    /// For each routine, whether a thread can end in it.
    pub may_leave: Vec<bool>,
}

/// One copy of a routine's body, inside another routine.
struct Copy {
    first_variable: VariableId,
    first_label: usize,
    /// Where a `return` goes, and where it leaves its value.
    end: Option<(Label, Option<Term>)>,
}

impl<'a> Inliner<'a> {
    /// Each routine comes after those that it calls.
    pub fn new(routines: &'a [Routine], types: &Types) -> Self {
        let (mut wanted, mut may_leave, mut depths) = (Vec::new(), Vec::new(), Vec::new());
        for routine in routines {
            let panics = any_stmt(&routine.body, &|stmt| match &stmt.action {
                Action::Loop(it) => it.polls(),
                _ => can_panic(stmt, &may_leave),
            });
            let may_steer = |&param: &VariableId| types.may_steer(&routine.variables[param].ty);
            // A helper that has nothing to do with any proof reads better as a function.
            let is_worth_it = match routine.inlining {
                Inlining::Always | Inlining::Forced => true,
                Inlining::Never | Inlining::Native { .. } => false,
                Inlining::Free => {
                    panics
                        || routine.params.iter().any(may_steer)
                        || types.may_steer(&routine.result)
                }
            };
            let depth =
                Some(depth(&routine.body, &depths)).filter(|&it| is_worth_it && it <= DEEPEST);
            wanted.push(depth.is_some());
            depths.push(depth.unwrap_or(0));
            may_leave.push(panics);
        }
        let graph = CallGraph::of(routines);
        let allowed = routines.iter().map(|it| it.inlining != Inlining::Never).list();
        let is_inlined = graph.affordable(&wanted, 0);
        let vendor_may = graph.after(&is_inlined).affordable(&allowed, VENDORS_ALLOWANCE);
        Self { routines, is_inlined, vendor_may, may_leave }
    }

    pub fn can_panic(&self, stmts: &[Stmt]) -> bool {
        any_stmt(stmts, &|stmt| can_panic(stmt, &self.may_leave))
    }

    pub fn expanded(&self, id: RoutineId) -> Routine {
        let mut routine = self.routines[id].clone();
        // A vendor's compiler must not inline what was too much here.
        if matches!(routine.inlining, Inlining::Always | Inlining::Free) && !self.vendor_may[id] {
            routine.inlining = Inlining::Never;
        }
        let copy = Copy { first_variable: 0, first_label: 0, end: None };
        routine.body = self.copied(std::mem::take(&mut routine.body), &copy, &mut routine);
        routine
    }

    fn copied(&self, mut stmts: Vec<Stmt>, copy: &Copy, into: &mut Routine) -> Vec<Stmt> {
        rewrite_stmts(&mut stmts, &mut |mut stmt, out| {
            if copy.end.is_some() {
                stmt.substitute(&|id| Some(into.term(id + copy.first_variable)));
            }
            match &mut stmt.action {
                Action::Effect(Some(result), _) => *result += copy.first_variable,
                Action::Block(label, _)
                | Action::Loop(Loop { label, .. })
                | Action::Exit(label) => label.number += copy.first_label,
                Action::Return(value) if let Some((end, result)) = &copy.end => {
                    if let (Some(result), Some(value)) = (result, value.take()) {
                        out.push(Action::Assign(result.clone(), value).at(stmt.at));
                    }
                    stmt.action = Action::Exit(*end);
                }
                _ => {}
            }
            match stmt.callee().filter(|&callee| self.is_inlined[callee]) {
                Some(callee) => self.call(&self.routines[callee], &stmt, into, out),
                None => out.push(stmt),
            }
        });
        stmts
    }

    fn call(&self, callee: &Routine, call: &Stmt, into: &mut Routine, out: &mut Vec<Stmt>) {
        let Action::Effect(result, effect) = &call.action else { return };
        let end = into.label("returned");
        let copy = Copy {
            first_variable: into.variables.len(),
            first_label: into.labels,
            end: Some((end, result.map(|id| into.term(id)))),
        };
        into.variables.extend_from_slice(&callee.variables);
        into.labels += callee.labels;
        for (param, argument) in callee.params.iter().zip(&effect.args) {
            let param = into.term(param + copy.first_variable);
            out.push(Action::Assign(param, argument.clone()).at(call.at));
        }
        out.push(Action::Block(end, self.copied(callee.body.clone(), &copy, into)).at(call.at));
    }
}

/// Whether the statement itself can end its thread.
fn can_panic(stmt: &Stmt, may_leave: &[bool]) -> bool {
    stmt.is_panic() || stmt.callee().is_some_and(|callee| may_leave[callee])
}

/// How deep the statements nest, if each call brings its callee's depth with it.
fn depth(stmts: &[Stmt], callees: &[usize]) -> usize {
    stmts.iter().fold(0, |deepest, stmt| {
        let [first, second] = stmt.blocks();
        let inside = depth(first, callees).max(depth(second, callees));
        deepest.max(1 + stmt.callee().map_or(inside, |callee| callees[callee]))
    })
}

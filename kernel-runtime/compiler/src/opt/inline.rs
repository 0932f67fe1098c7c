//! Puts the bodies of routines in place of their calls.

use super::budget::CallGraph;
use crate::ir::{
    Action, Inlining, Label, Op, Routine, RoutineId, Stmt, Term, VariableId, any_stmt,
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
        let original = &self.routines[id];
        let mut routine = original.clone();
        // A vendor's compiler must not inline what was too much here.
        if matches!(routine.inlining, Inlining::Always | Inlining::Free) && !self.vendor_may[id] {
            routine.inlining = Inlining::Never;
        }
        let copy = Copy { first_variable: 0, first_label: 0, end: None };
        routine.body = self.copied(&original.body, &copy, &mut routine);
        routine
    }

    fn copied(&self, stmts: &[Stmt], copy: &Copy, into: &mut Routine) -> Vec<Stmt> {
        let mut out = Vec::with_capacity(stmts.len());
        for stmt in stmts {
            let term = |term: &Term| match copy.end {
                Some(_) => term.substituted(&|id| Some(into.term(id + copy.first_variable))),
                None => term.clone(),
            };
            let label = |label: &Label| Label { number: label.number + copy.first_label, ..*label };
            let action = match &stmt.action {
                Action::Assign(place, value) => Action::Assign(term(place), term(value)),
                Action::Effect(result, effect) => {
                    let (result, effect) =
                        (result.map(|id| id + copy.first_variable), term(effect));
                    match effect.op {
                        Op::Call(callee) if self.is_inlined[callee] => {
                            self.call(callee, &effect.args, result, stmt, into, &mut out);
                            continue;
                        }
                        _ => Action::Effect(result, effect),
                    }
                }
                Action::If(condition, then, otherwise) => Action::If(
                    term(condition),
                    self.copied(then, copy, into),
                    self.copied(otherwise, copy, into),
                ),
                Action::Block(name, body) => {
                    Action::Block(label(name), self.copied(body, copy, into))
                }
                Action::Loop(it) => {
                    let body = self.copied(&it.body, copy, into);
                    Action::Loop(crate::ir::Loop { label: label(&it.label), body, ..*it })
                }
                Action::Exit(name) => Action::Exit(label(name)),
                Action::Return(value) => match (&copy.end, value.as_ref().map(term)) {
                    (Some((end, result)), value) => {
                        let assign = |(result, value)| Action::Assign(result, value).at(stmt.at);
                        out.extend(result.clone().zip(value).map(assign));
                        Action::Exit(*end)
                    }
                    (None, value) => Action::Return(value),
                },
                Action::Panic(_) | Action::Unreachable => stmt.action.clone(),
            };
            out.push(action.at(stmt.at));
        }
        out
    }

    fn call(
        &self,
        callee: RoutineId,
        arguments: &[Term],
        result: Option<VariableId>,
        call: &Stmt,
        into: &mut Routine,
        out: &mut Vec<Stmt>,
    ) {
        let callee = &self.routines[callee];
        let end = into.label("returned");
        let copy = Copy {
            first_variable: into.variables.len(),
            first_label: into.labels,
            end: Some((end, result.map(|id| into.term(id)))),
        };
        into.variables.extend_from_slice(&callee.variables);
        into.labels += callee.labels;
        for (param, argument) in callee.params.iter().zip(arguments) {
            let param = into.term(param + copy.first_variable);
            out.push(Action::Assign(param, argument.clone()).at(call.at));
        }
        out.push(Action::Block(end, self.copied(&callee.body, &copy, into)).at(call.at));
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

//! Follows what a loop loads, to see whether it could go on with values that are made up.

use super::Walker;
use crate::link::ir::{
    Action, Comparison, Label, Loop, Op, Stmt, Term, Usage, VariableId, is_doomed,
};
use crate::link::types::Type;

/// The index and the length, if the statement is a bounds check.
pub(super) fn bounds_check(stmt: &Stmt) -> Option<(&Term, &Term)> {
    let Action::If(condition, then, otherwise) = &stmt.action else { return None };
    let (Op::Compare(Comparison::AtLeast), [index, len]) = (&condition.op, &condition.args[..])
    else {
        return None;
    };
    (is_doomed(then) && otherwise.is_empty() && index.ty == Type::USIZE).then_some((index, len))
}

fn may_load(term: &Term) -> bool {
    let is_pointer = |arg: &Term| matches!(arg.ty, Type::Ref(_) | Type::Ptr(_));
    term.op == Op::Deref || matches!(term.op, Op::Cpp(_)) && term.args.iter().any(is_pointer)
}

/// What a loop does with the values that it loads.
pub(super) struct Survey<'a> {
    usage: &'a [Usage],
    /// How the loop alone uses each variable.
    inside: Vec<Usage>,
    /// Whether each variable depends on a load in the loop.
    is_data: Vec<bool>,
    /// These do not count as data.
    in_bounds: &'a [VariableId],
    /// The loop's label, and those inside it.
    labels: Vec<Label>,
}

impl Survey<'_> {
    fn is_data(&self, term: &Term) -> bool {
        term.any(&|it| {
            may_load(it)
                || it.variable().is_some_and(|id| self.is_data[id] || self.usage[id].is_addressed)
        })
    }

    /// Finds more variables that are data. Fails unless the loop is without effects, and ends in
    /// its own way, whatever it loads.
    fn spread(&mut self, stmts: &[Stmt], is_chosen: bool) -> Option<()> {
        stmts.iter().try_for_each(|stmt| match &stmt.action {
            Action::Assign(place, value) => {
                let id = place.root().filter(|&id| !self.usage[id].is_addressed)?;
                let is_data = is_chosen || self.is_data(value) || self.is_data(place);
                self.is_data[id] |= is_data && !self.in_bounds.contains(&id);
                Some(())
            }
            Action::If(_, then, otherwise) if is_doomed(then) => self.spread(otherwise, is_chosen),
            Action::If(condition, ..) => {
                let is_chosen = is_chosen || self.is_data(condition);
                stmt.blocks().into_iter().try_for_each(|block| self.spread(block, is_chosen))
            }
            Action::Block(label, body) => {
                self.labels.push(*label);
                self.spread(body, is_chosen)
            }
            Action::Exit(label) => (!is_chosen && self.labels.contains(label)).then_some(()),
            Action::Unreachable => (!is_chosen).then_some(()),
            _ => None,
        })
    }

    /// The index and the length, if the statement checks the bounds of an index that is data.
    pub fn gather(&self, stmt: &Stmt) -> Option<(Term, Term)> {
        let (index, len) = bounds_check(stmt)?;
        let is_loaded = |id: VariableId| self.is_data[id] && self.inside[id].writes == 1;
        // The length is read before the loop too.
        let is_fixed =
            len.is_fixed_place() && len.root().is_some_and(|id| self.inside[id].writes == 0);
        let is_steady = len.known().is_some() || is_fixed && !self.is_data(len);
        (index.variable().is_some_and(is_loaded) && is_steady).then(|| (index.clone(), len.clone()))
    }

    /// Whether no address depends on data, which could then be out of bounds.
    pub fn is_safe(&self, stmts: &[Stmt]) -> bool {
        let is_wild = |term: &Term| match term.op {
            Op::Element => self.is_data(&term.args[1]),
            _ => may_load(term) && term.args.iter().any(|arg| self.is_data(arg)),
        };
        stmts.iter().all(|stmt| {
            !stmt.terms().into_iter().flatten().any(|term| term.any(&is_wild))
                && stmt.blocks().into_iter().all(|block| is_doomed(block) || self.is_safe(block))
        })
    }
}

impl Walker<'_, '_> {
    /// It fails unless the loop is without effects, and its loads decide none of its jumps.
    pub(super) fn survey<'s>(
        &'s self,
        it: &Loop,
        in_bounds: &'s [VariableId],
    ) -> Option<Survey<'s>> {
        let count = self.usage.len();
        let (inside, is_data) = (Usage::within(&it.body, count), vec![false; count]);
        let mut survey =
            Survey { usage: &self.usage, inside, is_data, in_bounds, labels: vec![it.label] };
        let mut known = Vec::new();
        while known != survey.is_data {
            known.clone_from(&survey.is_data);
            survey.spread(&it.body, false)?;
        }
        Some(survey)
    }
}

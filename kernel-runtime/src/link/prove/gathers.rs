//! Takes the branches out of a loop that gathers by indices that it loads, and that writes no memory.
//!
//! A check in each turn keeps the vendors' compilers from unrolling such a loop, and so leaves one
//! load in flight. So a *trial* copy reads element zero in place of any that is out of bounds, and
//! notes that it has. Only then is its work thrown away, and the loop run again with its checks.

use super::Walker;
use super::copies::Copy;
use crate::link::describe::Scalar;
use crate::link::ir::{
    Action, Binary, Comparison, Label, Loop, Op, Role, Stmt, Term, Usage, VariableId, each_stmt,
    is_doomed,
};
use crate::link::template::Location;
use crate::link::types::Type;

/// What a loop does with the values that it loads.
struct Survey<'a> {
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
            it.op == Op::Deref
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
    fn gather(&self, stmt: &Stmt) -> Option<(Term, Term)> {
        let Action::If(condition, then, otherwise) = &stmt.action else { return None };
        let (Op::Compare(Comparison::AtLeast), [index, len]) = (&condition.op, &condition.args[..])
        else {
            return None;
        };
        let is_written = |it: &Term| it.variable().is_some_and(|id| self.inside[id].writes > 0);
        let is_loaded = |id: VariableId| self.is_data[id] && self.inside[id].writes == 1;
        let is_check = is_doomed(then) && otherwise.is_empty() && index.ty == Type::USIZE;
        (is_check
            && index.variable().is_some_and(is_loaded)
            && !self.is_data(len)
            && !len.any(&is_written))
        .then(|| (index.clone(), len.clone()))
    }

    /// Whether no address depends on data, which could then be out of bounds.
    fn is_safe(&self, stmts: &[Stmt]) -> bool {
        let is_wild = |term: &Term| match term.op {
            Op::Deref => self.is_data(&term.args[0]),
            _ => term.op == Op::Element && self.is_data(&term.args[1]),
        };
        stmts.iter().all(|stmt| {
            !stmt.terms().into_iter().flatten().any(|term| term.any(&is_wild))
                && stmt.blocks().into_iter().all(|block| is_doomed(block) || self.is_safe(block))
        })
    }
}

impl Walker<'_, '_> {
    /// The statement that makes a trial of a loop, if it is one that gathers.
    pub(super) fn with_trial(&mut self, at: Location, it: &Loop) -> Option<Stmt> {
        let mut gathers = false;
        let survey = self.survey(it, &[])?;
        each_stmt(&it.body, &mut |stmt| gathers |= survey.gather(stmt).is_some());
        (gathers && self.has_room_for(it)).then_some(())?;

        let Copy { before: mut trial, it: mut copy, mut after } = self.copy(at, it, true);
        let (mut found, survey) = (Vec::new(), self.survey(&copy, &[])?);
        each_stmt(&copy.body, &mut |stmt| found.extend(survey.gather(stmt)));
        let failed = self.temporary(&Type::BOOL);
        let mut stand_ins = Vec::new();
        self.without_branches(&mut copy.body, &found, &failed, &mut stand_ins);
        self.survey(&copy, &stand_ins)?.is_safe(&copy.body).then_some(())?;

        let done = self.routine.label("gathered");
        after.push(Action::Exit(done).at(at));
        trial.push(Action::Assign(failed.clone(), Term::int(0, Scalar::Bool)).at(at));
        trial.push(Action::Loop(Loop { role: Role::Trial, ..copy }).at(at));
        trial.push(Action::If(failed.not(), after, Vec::new()).at(at));
        let has_first = |(_, len): &(Term, Term)| {
            len.compare(Comparison::Unequal, &Term::int(0, Scalar::Usize))
        };
        let can_try = found.iter().map(has_first).reduce(|all, one| all.with(Op::Both, &one))?;
        let again = Loop { unroll: Some(1), role: Role::Replay, ..it.clone() };
        let both = vec![Action::If(can_try, trial, Vec::new()).at(at), Action::Loop(again).at(at)];
        Some(Action::Block(done, both).at(at))
    }

    fn survey<'s>(&'s self, it: &Loop, in_bounds: &'s [VariableId]) -> Option<Survey<'s>> {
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

    /// Puts a note in place of each check, and a harmless index in place of the one that it checks.
    fn without_branches(
        &mut self,
        stmts: &mut Vec<Stmt>,
        gathers: &[(Term, Term)],
        failed: &Term,
        stand_ins: &mut Vec<VariableId>,
    ) {
        let mut rest = std::mem::take(stmts).into_iter();
        while let Some(mut stmt) = rest.next() {
            let check = match &stmt.action {
                Action::If(condition, then, otherwise)
                    if is_doomed(then) && otherwise.is_empty() =>
                {
                    gathers
                        .iter()
                        .find(|(index, len)| *condition == index.compare(Comparison::AtLeast, len))
                }
                _ => None,
            };
            let Some((index, len)) = check else {
                for block in stmt.blocks_mut().into_iter().flatten() {
                    self.without_branches(block, gathers, failed, stand_ins);
                }
                stmts.push(stmt);
                continue;
            };
            let stand_in = self.temporary(&Type::USIZE);
            stand_ins.extend(stand_in.variable());
            let set =
                |value: &Term| vec![Action::Assign(stand_in.clone(), value.clone()).at(stmt.at)];
            let fails = failed.binary(Binary::Or, &index.compare(Comparison::AtLeast, len));
            stmts.push(Action::Assign(failed.clone(), fails).at(stmt.at));
            stmts.push(
                Action::If(failed.clone(), set(&Term::int(0, Scalar::Usize)), set(index))
                    .at(stmt.at),
            );
            index_by(rest.as_mut_slice(), index, &stand_in);
        }
    }
}

/// Indexes by `new` in place of `old`, for as long as that keeps its value.
fn index_by(stmts: &mut [Stmt], old: &Term, new: &Term) -> bool {
    fn within(term: &Term, old: &Term, new: &Term) -> Term {
        let mut args: Vec<Term> = term.args.iter().map(|arg| within(arg, old, new)).collect();
        if matches!(term.op, Op::Offset | Op::Element) && args[1] == *old {
            args[1] = new.clone();
        }
        term.with_args(args)
    }
    stmts.iter_mut().all(|stmt| {
        stmt.terms_mut().into_iter().flatten().for_each(|term| *term = within(term, old, new));
        stmt.written() != old.variable()
            && stmt.blocks_mut().into_iter().flatten().all(|block| index_by(block, old, new))
    })
}

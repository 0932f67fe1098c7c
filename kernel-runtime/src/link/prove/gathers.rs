//! Takes the branches out of a loop that gathers by indices that it loads, and that writes no memory.
//!
//! A check in each turn keeps the vendors' compilers from unrolling such a loop, and so leaves one
//! load in flight. So a *trial* copy reads the last element in place of any that is out of bounds, and
//! notes that it has. Only then is its work thrown away, and the loop run again with its checks.

use super::Walker;
use super::copies::Copy;
use super::loads::bounds_check;
use crate::link::describe::Scalar;
use crate::link::ir::{Action, Binary, Comparison, Loop, Op, Role, Stmt, Term, each_stmt};
use crate::link::template::Location;
use crate::link::types::Type;

const NARROW: Type = Type::Scalar(Scalar::U32);

/// A bounds check of an index that is data.
struct Gather {
    index: Term,
    len: Term,
    /// The index, unless a check of it has failed. It is in the bounds of all its checks so far.
    stand_in: Term,
    /// The highest index in any turn.
    highest: Term,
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
        let mut gathers: Vec<Gather> = Vec::new();
        for (index, len) in found {
            let same = gathers.iter().find(|other| other.index == index);
            let stand_in = same.map_or_else(|| self.temporary(&NARROW), |it| it.stand_in.clone());
            if !gathers.iter().any(|other| other.index == index && other.len == len) {
                gathers.push(Gather { index, len, stand_in, highest: self.temporary(&NARROW) });
            }
        }
        without_branches(&mut copy.body, &gathers);
        let stand_ins: Vec<_> = gathers.iter().filter_map(|it| it.stand_in.variable()).collect();
        self.survey(&copy, &stand_ins)?.is_safe(&copy.body).then_some(())?;

        let (mut can_try, mut has_passed) =
            (Term::int(1, Scalar::Bool), Term::int(1, Scalar::Bool));
        for Gather { index, len, stand_in, highest } in &gathers {
            // A chain of indices starts with one from before the loop.
            if trial.iter().any(|stmt| stmt.written() == index.variable()) {
                trial.push(Action::Assign(stand_in.clone(), saturated(index)).at(at));
            }
            let last = len.binary(Binary::Sub, &Term::int(1, Scalar::Usize));
            let fits = last.compare(Comparison::Less, &Term::int(u32::MAX.into(), Scalar::Usize));
            can_try = can_try.with(Op::Both, &fits);
            has_passed = has_passed
                .with(Op::Both, &highest.compare(Comparison::Less, &len.cast(Scalar::U32)));
            trial.push(Action::Assign(highest.clone(), Term::int(0, Scalar::U32)).at(at));
        }
        let done = self.routine.label("gathered");
        after.push(Action::Exit(done).at(at));
        trial.push(Action::Loop(Loop { role: Role::Trial, ..copy }).at(at));
        trial.push(Action::If(has_passed, after, Vec::new()).at(at));
        let again = Loop { unroll: Some(1), role: Role::Replay, ..it.clone() };
        let both = vec![Action::If(can_try, trial, Vec::new()).at(at), Action::Loop(again).at(at)];
        Some(Action::Block(done, both).at(at))
    }
}

impl Gather {
    /// Notes the index, and brings its stand-in into bounds.
    fn in_place_of_check(&self, at: Location) -> [Stmt; 2] {
        let last = self.len.cast(Scalar::U32).binary(Binary::Sub, &Term::int(1, Scalar::U32));
        let set = |place: &Term, text, other| {
            Action::Assign(place.clone(), Term::cpp(text, NARROW, vec![place.clone(), other]))
                .at(at)
        };
        [
            set(&self.highest, "($1 > $2 ? $1 : $2)", saturated(&self.index)),
            set(&self.stand_in, "($1 < $2 ? $1 : $2)", last),
        ]
    }
}

/// An index in 32 bits. That costs nothing if it was loaded so.
fn saturated(index: &Term) -> Term {
    Term::cpp("($1 >> 32 ? ~0u : (u32)$1)", NARROW, vec![index.clone()])
}

/// Puts a note in place of each check, and a harmless index in place of the one that it checks.
fn without_branches(stmts: &mut Vec<Stmt>, gathers: &[Gather]) {
    let mut rest = std::mem::take(stmts).into_iter();
    while let Some(mut stmt) = rest.next() {
        let checked = bounds_check(&stmt);
        if let Some(gather) = gathers.iter().find(|it| checked == Some((&it.index, &it.len))) {
            stmts.extend(gather.in_place_of_check(stmt.at));
            index_by(rest.as_mut_slice(), &gather.index, &gather.stand_in.cast(Scalar::Usize));
            continue;
        }
        stmt.blocks_mut().into_iter().flatten().for_each(|block| without_branches(block, gathers));
        let loaded = gathers.iter().find(|it| it.index.variable() == stmt.written());
        let start =
            loaded.map(|it| Action::Assign(it.stand_in.clone(), saturated(&it.index)).at(stmt.at));
        stmts.push(stmt);
        stmts.extend(start);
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

//! Writes the copy of a long array as a loop. NVRTC would give it a load and a store for each
//! element, and then take seconds over every thousand of those.
//!
//! The order of the elements cannot matter, since two places of one type are the same or apart.

use crate::ir::{Action, Binary, Comparison, Loop, Op, Routine, Stmt, Term, rewrite_stmts};
use crate::template::Location;
use crate::types::{Type, Types};
use rustc_hash::FxHashMap;

/// More than a thread's registers hold, so a loop puts nothing in memory that was not there.
const LONG_BYTES: usize = 1024;
const UNROLLED: i128 = 8;

pub(super) fn as_loops(routine: &mut Routine, types: &Types) {
    let mut body = std::mem::take(&mut routine.body);
    let mut copier = Copier { routine, types, answers: FxHashMap::default() };
    rewrite_stmts(&mut body, &mut |stmt, out| match &stmt.action {
        Action::Assign(to, from) if is_place(from) && copier.has_long_array(&to.ty) => {
            let (to, from) = (copier.pinned(to, stmt.at, out), copier.pinned(from, stmt.at, out));
            copier.copy(&to, &from, stmt.at, out);
        }
        _ => out.push(stmt),
    });
    routine.body = body;
}

struct Copier<'a> {
    routine: &'a mut Routine,
    types: &'a Types,
    /// Those of `has_long_array`.
    answers: FxHashMap<Type, bool>,
}

impl Copier<'_> {
    /// Without one, a struct's copy would only turn into a statement for each member.
    fn has_long_array(&mut self, ty: &Type) -> bool {
        let types = self.types;
        let is_long = |it: &Type| {
            matches!(it, Type::Array(..))
                && !types.is_empty(it)
                && types.size_and_align(it).0 > LONG_BYTES
        };
        *self.answers.entry(ty.clone()).or_insert_with(|| types.contains(ty, &is_long))
    }

    /// The same place, in a form that the copy's own writes cannot move.
    fn pinned(&mut self, place: &Term, at: Location, out: &mut Vec<Stmt>) -> Term {
        if place.is_fixed_place() {
            return place.clone();
        }
        let pointer = self.routine.temporary(&place.ty.clone().reference());
        let address = place.apply(Op::Address, pointer.ty.clone());
        out.push(Action::Assign(pointer.clone(), address).at(at));
        pointer.apply(Op::Deref, place.ty.clone())
    }

    fn copy(&mut self, to: &Term, from: &Term, at: Location, out: &mut Vec<Stmt>) {
        if !self.has_long_array(&to.ty) {
            return out.push(Action::Assign(to.clone(), from.clone()).at(at));
        }
        let Type::Array(element, len) = &to.ty else {
            for (index, part) in self.types.parts(&to.ty).iter().enumerate() {
                self.copy(&to.part(index, part), &from.part(index, part), at, out);
            }
            return;
        };
        let (index, label) = (self.routine.temporary(&Type::USIZE), self.routine.label("copied"));
        let is_done = index.compare(Comparison::AtLeast, &Term::usize(*len));
        let mut body = vec![Action::If(is_done, vec![Action::Exit(label).at(at)], vec![]).at(at)];
        self.copy(&to.element(&index, element), &from.element(&index, element), at, &mut body);
        body.push(Action::Assign(index.clone(), index.binary(Binary::Add, &Term::usize(1))).at(at));
        let unroll = Some(if element.scalar().is_some() { UNROLLED } else { 1 });
        let it = Loop { label, body, unroll, is_counted: true, ..Loop::default() };
        out.push(Action::Assign(index, Term::usize(0)).at(at));
        out.push(Action::Loop(it).at(at));
    }
}

fn is_place(term: &Term) -> bool {
    matches!(term.base().op, Op::Variable(_) | Op::Static(_) | Op::Deref)
}

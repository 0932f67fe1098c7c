//! Gives each member of a struct a variable of its own.

use crate::ir::{
    Action, Op, Routine, Stmt, Term, Usage, VariableId, each_stmt, each_term, rewrite_stmts,
};
use crate::listing::Listing;
use crate::template::Location;
use crate::types::{Member, Type, Types};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// The members that lead from a variable to a part that must stay in one piece.
type Pin = Vec<usize>;

/// Splits the variables that hold integers or pointers, and tells whether there was any.
pub(super) fn aggregates(routine: &mut Routine, types: &Types) -> bool {
    each_stmt(&routine.body, &mut |stmt| {
        // What it was loaded from has been split since.
        if let Some((id, value)) = stmt.assignment()
            && value.op == Op::Build
        {
            routine.variables[id].is_whole = false;
        }
    });
    let (usage, pins) = (Usage::of(routine), pins(routine));
    let mut splitter = Splitter { routine, types, parts: FxHashMap::default(), built: Vec::new() };
    for (id, pins) in pins.iter().enumerate() {
        let variable = &splitter.routine.variables[id];
        let stays = usage[id].mentions == 0 || variable.is_whole || variable.offset.is_some();
        let pins = pins.iter().map(Vec::as_slice).list();
        let built = if stays { None } else { splitter.in_pieces(id, &pins) };
        splitter.built.push(built);
    }
    if splitter.built.iter().all(Option::is_none) {
        return false;
    }
    let mut out = Vec::new();
    for index in 0..splitter.routine.params.len() {
        let param = splitter.routine.params[index];
        if let Some(built) = splitter.built[param].clone() {
            splitter.routine.variables[param].is_whole = true;
            let (whole, at) = (splitter.routine.term(param), splitter.routine.location);
            splitter.assign(&built, &whole, at, &mut out);
        }
    }
    let mut body = std::mem::take(&mut splitter.routine.body);
    rewrite_stmts(&mut body, &mut |stmt, out| splitter.stmt(stmt, out));
    out.append(&mut body);
    routine.body = out;
    true
}

fn pins(routine: &Routine) -> Vec<Vec<Pin>> {
    /// A pointer to an element can reach the whole array, so the way ends there.
    fn way_to(place: &Term) -> (Pin, bool) {
        let Some(inner) = place.args.first() else { return (Vec::new(), true) };
        let (mut way, goes_on) = way_to(inner);
        let Op::Member(index, _) = place.op else { return (way, false) };
        way.extend(goes_on.then_some(index));
        (way, goes_on)
    }
    let mut pins = vec![Vec::new(); routine.variables.len()];
    each_term(&routine.body, &mut |term| {
        let is_pinned = match (&term.op, term.args.first().map(|array| &array.ty)) {
            (Op::Element, Some(Type::Array(_, len))) => {
                term.args[1].known().is_none_or(|index| index >= *len as i128)
            }
            _ => term.op == Op::Address,
        };
        if is_pinned && let Some(root) = term.args[0].root() {
            pins[root].push(way_to(&term.args[0]).0);
        }
    });
    pins
}

struct Splitter<'a> {
    routine: &'a mut Routine,
    types: &'a Types,
    /// The parts of each type. One that is not worth splitting has none.
    parts: FxHashMap<Type, Rc<[Member]>>,
    /// What stands for each variable that is split.
    built: Vec<Option<Term>>,
}

impl Splitter<'_> {
    fn parts(&mut self, ty: &Type) -> Rc<[Member]> {
        if let Some(parts) = self.parts.get(ty) {
            return Rc::clone(parts);
        }
        let is_worth_it = self.types.may_steer(ty) && !self.types.is_wide_enum(ty);
        let parts = if is_worth_it { self.types.parts(ty) } else { Vec::new() };
        let parts = Rc::<[Member]>::from(parts);
        self.parts.insert(ty.clone(), Rc::clone(&parts));
        parts
    }

    /// A value like the variable's, which is built of new variables.
    fn in_pieces(&mut self, id: VariableId, pins: &[&[usize]]) -> Option<Term> {
        let whole = self.routine.variables[id].clone();
        if whole.ty.scalar().is_some() || pins.iter().any(|pin| pin.is_empty()) {
            return None;
        }
        let mut pieces = Vec::new();
        for (index, part) in self.parts(&whole.ty).iter().enumerate() {
            let suffix = part.name.trim_end_matches(|c: char| c.is_ascii_digit());
            let suffix = suffix.strip_suffix('_').unwrap_or(&part.name);
            let name = whole.name.as_ref().map(|name| format!("{name}_{suffix}").into());
            let piece = self.routine.variable(name, &part.ty);
            self.routine.variables[piece].outlives_block = whole.outlives_block;
            let inside = pins.iter().filter(|pin| pin[0] == index).map(|pin| &pin[1..]);
            let built = self.in_pieces(piece, &inside.list());
            pieces.push(built.unwrap_or_else(|| self.routine.term(piece)));
        }
        (!pieces.is_empty()).then(|| Term::new(Op::Build, whole.ty, pieces))
    }

    fn stmt(&mut self, mut stmt: Stmt, out: &mut Vec<Stmt>) {
        stmt.substitute(&|id| self.built[id].clone());
        match &mut stmt.action {
            Action::Assign(place, value) if place.op == Op::Build => {
                let value = self.apart_from(place, value, stmt.at, out);
                self.assign(place, &value, stmt.at, out);
            }
            Action::Effect(Some(result), _) if self.built[*result].is_some() => {
                let (built, at) = (self.built[*result].clone(), stmt.at);
                *result = self.whole(&self.routine.variables[*result].ty.clone());
                let whole = self.routine.term(*result);
                out.push(stmt);
                built.inspect(|built| self.assign(built, &whole, at, out));
            }
            _ => out.push(stmt),
        }
    }

    fn whole(&mut self, ty: &Type) -> VariableId {
        let id = self.routine.variable(None, ty);
        self.routine.variables[id].is_whole = true;
        id
    }

    /// A form of `value` that assigning to the pieces of `place`, one by one, does not change.
    fn apart_from(
        &mut self,
        place: &Term,
        value: &Term,
        at: Location,
        out: &mut Vec<Stmt>,
    ) -> Term {
        // A piece that stays in memory may be read through a pointer.
        let reads = |term: &Term| {
            term.op == Op::Deref || term.variable().is_some() && place.any(&|piece| piece == term)
        };
        if value.op == Op::Build {
            return value.map_args(&mut |arg| self.apart_from(place, arg, at, out));
        } else if !value.any(&reads) {
            return value.clone();
        }
        self.held(value, at, out)
    }

    /// Puts a value in a variable that stays in one piece.
    fn held(&mut self, value: &Term, at: Location, out: &mut Vec<Stmt>) -> Term {
        let id = self.whole(&value.ty);
        out.push(Action::Assign(self.routine.term(id), value.clone()).at(at));
        self.routine.term(id)
    }

    fn assign(&mut self, place: &Term, value: &Term, at: Location, out: &mut Vec<Stmt>) {
        if place.op != Op::Build {
            return out.push(Action::Assign(place.clone(), value.clone()).at(at));
        }
        let is_blank = matches!(value.op, Op::Zero | Op::Unset);
        if !is_blank && value.op != Op::Build && !value.is_fixed_place() {
            let whole = self.held(value, at, out);
            return self.assign(place, &whole, at, out);
        }
        for (index, part) in self.parts(&place.ty).iter().enumerate() {
            let part = match is_blank {
                true => Term::nullary(value.op.clone(), part.ty.clone()),
                false => value.part(index, part),
            };
            self.assign(&place.args[index], &part, at, out);
        }
    }
}

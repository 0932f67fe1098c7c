//! Terms: what each is known to be, and a better way to write it.

use super::Walker;
use super::alignment::ALIGNMENT;
use super::relevance::{is_index, passes_on};
use super::solver::{Effort, Interval, Meaning, Operation, Poly, Relation};
use super::state::Number;
use crate::description::Scalar;
use crate::ir::{Op, Term, VariableId};
use crate::listing::Listing;
use crate::types::Type;

pub(super) struct Value {
    pub term: Term,
    /// Its polynomial is lost if the type is not followed.
    pub number: Number,
}

/// The type, if it is one whose values are followed.
pub(super) fn followed(ty: &Type) -> Option<Scalar> {
    ty.scalar().filter(|&it| it == Scalar::Bool || it.is_integer() && it.bits() <= 64)
}

impl Walker<'_, '_> {
    pub(super) fn follows(&self, id: VariableId) -> bool {
        let ty = &self.routine.variables[id].ty;
        !self.usage[id].is_addressed && (followed(ty).is_some() || self.is_followed_pointer(ty))
    }

    /// A term whose own value steers nothing.
    pub(super) fn data(&mut self, term: &Term) -> Term {
        let improved = self.value(term, Effort::Glance).term;
        self.audited(term, improved)
    }

    /// A place or an effect, of which only the operands can be improved.
    pub(super) fn place(&mut self, term: &Term) -> Term {
        if term.op == Op::Deref {
            let pointer = self.data(&term.args[0]);
            return term.with_args(vec![self.aligned(&term.args[0], pointer, &term.ty)]);
        }
        let is_indexing = matches!(term.op, Op::Element | Op::Offset);
        term.map_args(&mut |arg| match is_indexing && is_index(&arg.ty) {
            true => {
                let mut index = self.value(arg, Effort::Launch);
                let index = self.narrowed(&mut index, Effort::Launch);
                self.audited(arg, index)
            }
            false if term.op == Op::Address => self.place(arg),
            false => self.data(arg),
        })
    }

    pub(super) fn value(&mut self, term: &Term, effort: Effort) -> Value {
        let effort = if is_index(&term.ty) { Effort::Launch } else { effort }.min(self.most_effort);
        let Some(scalar) = followed(&term.ty) else { return self.other(term) };
        let mut value = self.number(term, scalar, effort);
        let poly = &mut value.number.poly;
        if let Some(known) = poly.known() {
            value.term = Term::int(known, scalar);
            *poly = Poly::constant(scalar.wrap(known));
            value.number.is_small = false;
        } else if poly.is_lost() {
            value.number = self.unknown(scalar);
        }
        value
    }

    pub(super) fn unknown(&mut self, scalar: Scalar) -> Number {
        Poly::from(self.solver.unknown(Interval::of_type(scalar))).into()
    }

    fn number(&mut self, term: &Term, scalar: Scalar, effort: Effort) -> Value {
        let same = |poly: Poly| Value { term: term.clone(), number: poly.into() };
        if let Some(offset) = self.offset(term) {
            let input = Meaning::Input(offset, scalar, u64::MAX >> (64 - scalar.bits()));
            return same(self.solver.atom(input, Interval::of_type(scalar)));
        }
        match term.op {
            Op::Int(value) => same(Poly::constant(value)),
            Op::Variable(id) if self.follows(id) => {
                let number = self.state.get(id).cloned().unwrap_or_else(|| {
                    let number = self.unknown(scalar);
                    self.state.set(id, Some(number.clone()));
                    number
                });
                Value { term: term.clone(), number: self.as_guarded(number, scalar) }
            }
            Op::Position(position, axis) => same(self.positions[axis][position as usize].clone()),
            Op::WarpSize => same(self.warp_size.clone()),
            Op::Lane => same(self.lane.clone()),
            Op::SharedBytes => {
                same(self.solver.atom(Meaning::SharedBytes, Interval::of_type(scalar)))
            }
            Op::LowAddress => {
                let pointer = self.other(&term.args[0]);
                let rest = self.solver.unknown(Interval::ALL).into();
                let number = pointer.number.poly.plus_times(ALIGNMENT, &rest).into();
                Value { term: term.with_args(vec![pointer.term]), number }
            }
            Op::Both | Op::Either => self.short_circuit(term, effort),
            _ if term.args.is_empty()
                || !term.args.iter().all(|arg| followed(&arg.ty).is_some()) =>
            {
                Value { term: self.place(term), number: Poly::LOST.into() }
            }
            _ => {
                let inner = if passes_on(term) { effort } else { Effort::Glance };
                let args = term.args.iter().map(|arg| self.value(arg, inner)).list();
                self.operation(term, scalar, args, effort)
            }
        }
    }

    /// A term that is no integer.
    fn other(&mut self, term: &Term) -> Value {
        let mut poly = Poly::LOST;
        let improved = match (&term.op, &term.args[..]) {
            (Op::Cast, [from])
                if is_index(&from.ty) && term.ty.scalar().is_some_and(Scalar::is_float) =>
            {
                let mut index = self.value(from, Effort::Launch);
                let is_plain = index.number.is_small && self.is_exact(&mut index, self.most_effort);
                let index = if is_plain { index.term.cast(Scalar::I32) } else { index.term };
                term.with_args(vec![self.audited(from, index)])
            }
            _ if self.is_followed_pointer(&term.ty) => {
                poly = self.low_bits(term);
                self.place(term)
            }
            _ => self.place(term),
        };
        Value { term: improved, number: poly.into() }
    }

    /// Where a place lies in the parameter block, if it does.
    pub(super) fn offset(&self, place: &Term) -> Option<usize> {
        let root = place.root().filter(|&root| self.usage[root].writes == 1)?;
        let start = self.routine.variables[root].offset?;
        let Some(whole) = place.args.first() else { return Some(start) };
        let within = match (&place.op, &whole.ty) {
            (Op::Element, Type::Array(element, len)) => {
                let index =
                    usize::try_from(place.args[1].known()?).ok().filter(|index| index < len)?;
                index * self.types.size_and_align(element).0
            }
            (Op::Member(index, _), ty) => self.types.placed_parts(ty).get(*index)?.0,
            _ => return None,
        };
        Some(self.offset(whole)? + within)
    }

    fn short_circuit(&mut self, term: &Term, effort: Effort) -> Value {
        let is_and = term.op == Op::Both;
        // `a || b` is `!(!a && !b)`.
        let flipped = |poly: &Poly| if is_and { poly.clone() } else { poly.affine(-1, 1) };
        let left = self.value(&term.args[0], effort);
        if left.number.poly.known() == Some((!is_and).into()) {
            return left;
        }
        let mark = self.solver.mark();
        self.solver.assume(&left.number.poly, Relation::of(is_and));
        let is_skipped = if is_and { term.args[0].not() } else { term.args[0].clone() };
        let right = self.unless(&is_skipped, |this| this.value(&term.args[1], effort));
        self.solver.forget_since(mark);
        let both = self.solver.both(&flipped(&left.number.poly), &flipped(&right.number.poly));
        Value { term: term.with_args(vec![left.term, right.term]), number: flipped(&both).into() }
    }

    /// The number in the form that the path knows most about. If it may have wrapped, and has
    /// been tested since, that is the wrapped value.
    pub(super) fn as_guarded(&self, number: Number, scalar: Scalar) -> Number {
        let poly = self.solver.resolved(&number.poly);
        let wrapped = Meaning::Apply(Operation::Wrap(scalar), [poly.clone(), Poly::constant(0)]);
        match self.solver.find(&wrapped).filter(|&atom| self.solver.has_facts(atom)) {
            Some(atom) => Poly::from(atom).into(),
            None => Number { poly, ..number },
        }
    }

    /// Whether the value's polynomial is in the range of its type, and so is the value itself.
    pub(super) fn is_exact(&mut self, value: &mut Value, effort: Effort) -> bool {
        let Some(scalar) = followed(&value.term.ty) else { return false };
        let range = Interval::of_type(scalar);
        if self.solver.range(&value.number.poly).is_within(range) {
            return true;
        }
        let (is_small, poly) = (self.is_small(value, effort), &value.number.poly);
        (is_small && scalar.is_signed() || self.solver.proves(&poly.affine(1, -range.low), effort))
            && (is_small || self.solver.proves(&poly.affine(-1, range.high), effort))
    }

    /// The value itself, and no longer modulo anything.
    pub(super) fn exact(&mut self, value: &mut Value, effort: Effort) -> Poly {
        match followed(&value.term.ty) {
            Some(scalar) if !self.is_exact(value, effort) => {
                self.solver.apply_to(Operation::Wrap(scalar), &value.number.poly)
            }
            _ => value.number.poly.clone(),
        }
    }

    /// Whether the value has at least 32 bits, and is what widening an `i32` would give.
    pub(super) fn is_small(&mut self, value: &mut Value, effort: Effort) -> bool {
        let (number, effort) = (&mut value.number, effort.min(self.most_effort));
        if followed(&value.term.ty).is_none_or(|scalar| scalar.bits() < 32) {
            return false;
        }
        number.is_small = number.is_small
            || self.solver.range(&number.poly).is_within(Interval::I32)
            || self.solver.proves(&number.poly.affine(-1, Interval::I32.high), effort)
                && self.solver.proves(&number.poly.affine(1, -Interval::I32.low), effort);
        number.is_small
    }

    /// The term, written as a widened `i32` if it is one.
    pub(super) fn narrowed(&mut self, value: &mut Value, effort: Effort) -> Term {
        match followed(&value.term.ty) {
            Some(scalar) if effort == Effort::Launch && self.is_small(value, effort) => {
                value.term.cast(Scalar::I32).cast(scalar)
            }
            _ => value.term.clone(),
        }
    }
}

//! The result of lowering an expression, and the temporaries that keep Rust's evaluation order.

use super::{Body, Lowered};
use crate::description::Scalar;
use crate::ir::{Action, Op, Term, VariableId};
use crate::listing::Listing;
use crate::types::Type;

/// Larger terms go into a temporary, which keeps lines readable and brackets shallow.
const LARGEST_TERM: usize = 24;

#[derive(Clone)]
pub(super) struct Value {
    /// For a slice, the term of its reference.
    pub term: Term,
    pub ty: Type,
    pub form: Form,
    /// Whether the term gives the same value wherever it is evaluated from here on.
    pub stable: bool,
    /// Whether a pattern reached it through a reference, and so binds it by reference.
    pub binds_by_reference: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Computed,
    /// Valid as a static initialiser.
    Constant,
    /// A constant that has been put in global memory, or a part of one.
    Static,
    Place {
        /// The variable that it is part of, unless it lies behind a pointer.
        root: Option<VariableId>,
        /// Whether its address is stable.
        fixed: bool,
    },
}

impl Value {
    pub fn new(term: Term, form: Form, stable: bool) -> Self {
        Self { ty: term.ty.clone(), term, form, stable, binds_by_reference: false }
    }

    pub fn constant(term: Term) -> Self {
        Self::new(term, Form::Constant, true)
    }

    pub fn unit() -> Self {
        Self::zero(&Type::Unit)
    }

    /// It is also the only value of a type that holds no data.
    pub fn zero(ty: &Type) -> Self {
        Self::constant(Term::nullary(Op::Zero, ty.clone()))
    }

    pub fn bool(value: bool) -> Self {
        Self::integer(value.into(), Scalar::Bool)
    }

    pub fn integer(value: i128, scalar: Scalar) -> Self {
        Self::constant(Term::int(value, scalar))
    }

    /// The result of an operation on `inputs`.
    pub fn of(op: Op, ty: &Type, inputs: &[Self]) -> Self {
        let args = inputs.iter().map(|input| input.term.clone()).list();
        Self::derived(Term::new(op, ty.clone(), args), inputs)
    }

    /// A term that depends on nothing but `inputs`.
    pub fn derived<'a>(term: Term, inputs: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut value = Self::constant(term);
        if value.known().is_some() {
            return value;
        }
        for input in inputs {
            value.stable &= input.stable;
            if input.form != Form::Constant {
                value.form = Form::Computed;
            }
        }
        value
    }

    /// The same value, but no longer something that can be borrowed in place.
    pub fn copied(self) -> Self {
        let form = if let Form::Place { .. } = self.form { Form::Computed } else { self.form };
        Self { form, binds_by_reference: false, ..self }
    }

    /// For the result of a function, which no static initialiser may call.
    pub fn computed(self) -> Self {
        Self { form: Form::Computed, ..self }
    }

    pub fn known(&self) -> Option<i128> {
        self.term.known()
    }

    /// Whether the term is cheap enough to write twice, and reads no memory but a variable's.
    fn is_simple(&self) -> bool {
        let mut term = &self.term;
        while let Op::Member(..) = term.op {
            term = &term.args[0];
        }
        term.args.is_empty()
    }
}

/// A moment in the lowering of a function.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    line: usize,
    effects: usize,
}

impl Body<'_> {
    /// A position that statements can be inserted at later.
    pub(super) fn mark(&self) -> usize {
        self.routine.body.len()
    }

    /// A variable with no value yet.
    pub(super) fn variable(&mut self, name: Option<&str>, ty: &Type) -> (VariableId, Value) {
        let held = if let Type::Slice(_) = ty { &ty.clone().reference() } else { ty };
        let id = self.routine.variable(name.map(Into::into), held);
        let form = Form::Place { root: Some(id), fixed: true };
        (id, Value { ty: ty.clone(), ..Value::new(self.routine.term(id), form, true) })
    }

    /// A variable that starts here, with or without a value.
    pub(super) fn declared(&mut self, name: Option<&str>, ty: &Type, value: Option<Term>) -> Value {
        let (_, place) = self.variable(name, ty);
        let value = value.unwrap_or_else(|| Term::nullary(Op::Unset, ty.clone()));
        self.push(Action::Assign(place.term.clone(), value));
        place
    }

    /// Evaluates `value` now, into a temporary.
    pub(super) fn temporary(&mut self, value: &Value) -> Value {
        self.temporary_at(self.mark(), value)
    }

    pub(super) fn temporary_at(&mut self, mark: usize, value: &Value) -> Value {
        let (_, temporary) = self.variable(None, &value.ty);
        let assignment = Action::Assign(temporary.term.clone(), value.term.clone());
        self.routine.body.insert(mark, assignment.at(self.location));
        temporary
    }

    /// A form of `value` that can be written more than once, and reads memory at most once.
    pub(super) fn reusable(&mut self, value: Value) -> Value {
        let stays = value.is_simple() || self.leads_to_captures(&value.term);
        if stays { value } else { self.held(&value) }
    }

    pub(super) fn shortened(&mut self, value: Value) -> Value {
        let too_long = value.term.size > LARGEST_TERM && value.form == Form::Computed;
        if too_long { self.held(&value) } else { value }
    }

    pub(super) fn now(&self) -> Moment {
        Moment { line: self.mark(), effects: self.effects }
    }

    /// `value` as it was at `then`, whatever has been written since.
    pub(super) fn as_of(&mut self, then: Moment, value: Value) -> Value {
        let unchanged = value.stable || then.effects == self.effects;
        if unchanged { value } else { self.temporary_at(then.line, &value) }
    }

    /// The place that `place` named at `then`, whatever has been written since.
    pub(super) fn place_as_of(&mut self, then: Moment, place: Value) -> Value {
        match place.form {
            _ if then.effects == self.effects => place,
            Form::Place { .. } => self.pinned(then.line, place),
            _ => self.as_of(then, place),
        }
    }

    /// The same place, with an address that is worked out at `mark` and never changes.
    pub(super) fn pinned(&mut self, mark: usize, place: Value) -> Value {
        let Form::Place { root, fixed: false } = place.form else { return place };
        if self.leads_to_captures(&place.term) {
            return place;
        }
        let address = self.place_address(&place);
        let address = self.temporary_at(mark, &address);
        Value { form: Form::Place { root, fixed: true }, ..address.target(place.ty) }
    }

    /// Lowers `count` operands from left to right, so that none sees a later one's writes.
    pub(super) fn in_order(
        &mut self,
        count: usize,
        operand: &mut dyn FnMut(&mut Self, usize) -> Lowered,
    ) -> Lowered<Vec<Value>> {
        let mut pending = Vec::with_capacity(count);
        for index in 0..count {
            pending.push((operand(self, index)?, self.now()));
        }
        // Last first, so that each insertion leaves the earlier moments where they are.
        let held = pending.into_iter().rev().map(|(value, then)| self.as_of(then, value));
        let mut values = held.list();
        values.reverse();
        Ok(values)
    }
}

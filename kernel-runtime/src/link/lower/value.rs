//! The result of lowering an expression, and the temporaries that keep Rust's evaluation order.

use super::output::{Line, VariableId};
use super::{Body, Lowered};
use crate::link::types::Type;

/// Longer expressions go into a temporary, which keeps lines readable and brackets shallow.
const LONGEST_EXPRESSION: usize = 140;

#[derive(Clone)]
pub(super) struct Value {
    /// A C++ expression without effects, bracketed so that any operator can follow it.
    pub text: String,
    pub ty: Type,
    pub form: Form,
    /// Whether the text gives the same value wherever it is evaluated from here on.
    pub stable: bool,
    /// The value of an integer or `bool`, if it is known.
    pub known: Option<i128>,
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
    pub fn new(text: String, ty: Type, form: Form, stable: bool) -> Self {
        Self { text, ty, form, stable, known: None, binds_by_reference: false }
    }

    pub fn constant(text: String, ty: Type) -> Self {
        Self::new(text, ty, Form::Constant, true)
    }

    pub fn unit() -> Self {
        Self::constant("Unit{}".into(), Type::Unit)
    }

    pub fn bool(value: bool) -> Self {
        Self { known: Some(value.into()), ..Self::constant(value.to_string(), Type::BOOL) }
    }

    /// The result of a pure C++ operator on `inputs`.
    pub fn derived<'a>(text: String, ty: Type, inputs: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut value = Self::constant(text, ty);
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

    /// For the result of a C++ function, which no static initialiser may call.
    pub fn computed(self) -> Self {
        Self { form: Form::Computed, ..self }
    }

    /// The text without the brackets around it, for where none are needed.
    pub fn bare(&self) -> &str {
        inside_brackets(&self.text).unwrap_or(&self.text)
    }

    /// Whether the text is cheap enough to write twice.
    fn is_simple(&self) -> bool {
        self.known.is_some() || self.text.chars().all(|c| c.is_alphanumeric() || "_.".contains(c))
    }
}

/// The inside of `text`, if one pair of brackets encloses all of it.
pub(super) fn inside_brackets(text: &str) -> Option<&str> {
    let inner = text.strip_prefix('(')?.strip_suffix(')')?;
    let step = |depth: usize, byte| match byte {
        b'(' => Some(depth + 1),
        b')' => depth.checked_sub(1),
        _ => Some(depth),
    };
    inner.bytes().try_fold(0, step).map(|_| inner)
}

/// A moment in the lowering of a function.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    line: usize,
    effects: usize,
}

impl Body<'_> {
    /// A variable with no declaration yet.
    pub(super) fn variable(&mut self, name: Option<&str>, ty: &Type) -> (VariableId, Value) {
        let cpp_type = self.cpp(ty);
        let id = self.out.variable(name, cpp_type);
        let form = Form::Place { root: Some(id), fixed: true };
        (id, Value::new(self.out.variables[id].name.clone(), ty.clone(), form, true))
    }

    /// Evaluates `value` now, into a temporary.
    pub(super) fn temporary(&mut self, value: &Value) -> Value {
        self.temporary_at(self.out.mark(), value)
    }

    pub(super) fn temporary_at(&mut self, mark: usize, value: &Value) -> Value {
        let (id, temporary) = self.variable(None, &value.ty);
        self.out.insert(mark, Line::Declare(id, Some(value.bare().into())));
        temporary
    }

    /// A form of `value` that can be written more than once, and reads memory at most once.
    pub(super) fn reusable(&mut self, value: Value) -> Value {
        if value.is_simple() { value } else { self.temporary(&value) }
    }

    pub(super) fn shortened(&mut self, value: Value) -> Value {
        let too_long = value.text.len() > LONGEST_EXPRESSION && value.form == Form::Computed;
        if too_long { self.temporary(&value) } else { value }
    }

    pub(super) fn now(&self) -> Moment {
        Moment { line: self.out.mark(), effects: self.effects }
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
        let address = self.place_address(&place);
        let address = self.temporary_at(mark, &address);
        Value { form: Form::Place { root, fixed: true }, ..address.target(place.ty) }
    }

    /// Lowers `count` operands from left to right, so that none sees a later one's writes.
    pub(super) fn in_order(
        &mut self,
        count: usize,
        mut operand: impl FnMut(&mut Self, usize) -> Lowered,
    ) -> Lowered<Vec<Value>> {
        let mut pending = Vec::with_capacity(count);
        for index in 0..count {
            pending.push((operand(self, index)?, self.now()));
        }
        // Last first, so that each insertion leaves the earlier moments where they are.
        let held = pending.into_iter().rev().map(|(value, then)| self.as_of(then, value));
        let mut values: Vec<_> = held.collect();
        values.reverse();
        Ok(values)
    }
}

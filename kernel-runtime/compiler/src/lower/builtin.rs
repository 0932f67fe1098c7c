//! The `$name(…)` operations of templates: the steps of patterns, cells and the library's intrinsics.

use super::{Body, Form, Lowered, Value};
use crate::abi::Outlet;
use crate::description::Scalar;
use crate::ir::{Action, Binary, Comparison, Intrinsic, Op, Term};
use crate::template::{Expr, Name, PlaceUse};
use crate::types::Type;

impl Body<'_> {
    pub(super) fn builtin(&mut self, name: Name, arguments: &[Expr], access: PlaceUse) -> Lowered {
        match (name, arguments) {
            ("panic", [Expr::Constant(message), arguments]) => self.panic(*message, arguments),
            ("print", [Expr::Constant(text), values]) => self.print(Outlet::Stdout, *text, values),
            ("eprint", [Expr::Constant(text), values]) => self.print(Outlet::Stderr, *text, values),
            ("unreachable", []) => self.unreachable(),
            ("overflow_checks", []) => Ok(Value::bool(self.caller.overflow_checks)),
            ("unique_number", []) => {
                self.context.symbols += 1;
                Ok(Value::integer(self.context.symbols as i128, Scalar::U32))
            }
            ("let", [Expr::Local(name), value]) => self.bind_in_condition(name, value),
            // A cell is written through a shared borrow, so nothing on the way needs `IndexMut`.
            ("cell", [cell]) => self.place(cell, PlaceUse::Read),
            (_, [subject, rest @ ..]) => {
                let subject = self.place(subject, access)?;
                self.operate(name, subject, rest)
            }
            _ => self.bug("an operation is unknown"),
        }
    }

    fn operate(&mut self, name: Name, subject: Value, rest: &[Expr]) -> Lowered {
        let count = |index: usize| match rest.get(index) {
            Some(Expr::Number(text)) => text.parse().unwrap_or(0),
            _ => 0,
        };
        match (name, rest) {
            // One load, so that the value that is checked is the value that is used.
            ("load", []) => {
                let copy = self.temporary(&subject);
                copy.term.variable().inspect(|&id| _ = self.loaded.insert(id));
                Ok(copy)
            }
            ("peel", []) => Ok(subject.peeled()),
            ("bind", []) if subject.binds_by_reference => {
                Ok(self.address_of(subject, PlaceUse::Read))
            }
            ("bind", []) => Ok(subject),
            ("len", []) => self.len(&subject),
            ("is", [Expr::Local(variant)]) => {
                let index = self.variant_index(&subject.ty, variant)?;
                Ok(self.is_variant(&subject, index))
            }
            ("field", [Expr::Local(variant), Expr::Local(field) | Expr::Number(field)]) => {
                let index = self.variant_index(&subject.ty, variant)?;
                self.field(&subject, index, field)
            }
            ("field_from_end", [Expr::Local(variant), _]) => {
                let index = self.variant_index(&subject.ty, variant)?;
                let fields = self.variant_fields(&subject.ty, index)?.len();
                self.field(&subject, index, &fields.saturating_sub(count(1)).to_string())
            }
            ("at", [_]) => {
                let (base, index) =
                    (self.indexable(subject), Value::integer(count(0) as i128, Scalar::Usize));
                self.element(&base, &index)
            }
            ("at_from_end", [_]) => {
                let base = self.indexable(subject);
                let index = self.shorter_by(&base, count(0))?;
                self.element(&base, &index)
            }
            ("between", [_, _]) => self.between(subject, count(0), count(1)),
            ("discriminant", []) => self.discriminant(subject.peeled(), Scalar::I64),
            ("takes_any_bits", []) => {
                Ok(Value::bool(self.context.types.takes_any_bits(&subject.ty)))
            }
            ("bytes", []) => {
                self.context.unit.reads_texts = true;
                let ty = Type::Slice(Type::Scalar(Scalar::U8).into()).reference();
                Ok(Value::of(Op::Intrinsic(Intrinsic::TextBytes), &ty, &[subject]).computed())
            }
            ("measured", []) => self.check_measurable(&subject),
            ("clone", []) => self.clone_of(&subject),
            _ => self.bug("an operation is unknown"),
        }
    }

    fn shorter_by(&mut self, base: &Value, count: usize) -> Lowered {
        let len = self.len(base)?;
        let count = Term::usize(count);
        Ok(Value::derived(len.term.binary(Binary::Sub, &count), [&len]))
    }

    /// What `rest @ ..` matches: all but the first `before` and the last `after` elements.
    fn between(&mut self, subject: Value, before: usize, after: usize) -> Lowered {
        let base = self.indexable(subject);
        let index = Value::integer(before as i128, Scalar::Usize);
        let first = self.element(&base, &index)?;
        let first = self.address_of(first, PlaceUse::Read);
        let (term, ty) = match &base.ty {
            Type::Array(element, len) => {
                let ty = Type::Array(element.clone(), len.saturating_sub(before + after));
                (first.term.apply(Op::Cast, ty.clone().reference()), ty)
            }
            slice => {
                let len = self.shorter_by(&base, before + after)?;
                let parts = vec![first.term.clone(), len.term];
                (Term::new(Op::Build, slice.clone().reference(), parts), slice.clone())
            }
        };
        let rest = Value::derived(term, [&first]).target(ty);
        Ok(Value { binds_by_reference: base.binds_by_reference, ..rest })
    }

    /// Binds a name that must outlive the block of the condition that it stands in.
    fn bind_in_condition(&mut self, name: Name, value: &Expr) -> Lowered {
        let value = self.expr(value)?;
        // Each alternative of an or-pattern binds the same names.
        if !self.locals.contains_key(name) {
            let (id, place) = self.variable(Some(name), &value.ty);
            self.routine.variables[id].outlives_block = true;
            self.locals.insert(name, Value { stable: false, ..place });
        }
        self.push(Action::Assign(self.locals[name].term.clone(), value.term));
        Ok(Value::bool(true))
    }

    /// `*reference` copied, which is all that a derived `clone` does for types with no `Drop`.
    fn clone_of(&mut self, reference: &Value) -> Lowered {
        let value = self.deref(reference)?;
        if self.has_custom_clone(&value.ty) {
            return self.error(format_args!(
                "`{}` cannot be cloned in GPU code, which needs a `#[derive(Clone)]` below `#[gpu_device]`",
                self.rust(&value.ty)
            ));
        }
        Ok(value.copied())
    }

    fn has_custom_clone(&self, ty: &Type) -> bool {
        let types = &self.context.types;
        types.declares(ty, &|part| {
            types.record(part).is_some_and(|record| !record.derives_clone)
                || self.captured_gaps(part).iter().any(|gap| self.has_custom_clone(gap))
        })
    }

    /// The type that stands for a closure is a probe's, which captures nothing.
    fn check_measurable(&self, pointer: &Value) -> Lowered {
        if let Type::Ptr(ty) = &pointer.ty
            && self.context.types.contains(ty, &|part| self.behaviour(part).is_some())
        {
            return self.error("GPU code cannot ask for the size or the alignment of a closure");
        }
        Ok(Value::unit())
    }

    /// Whether `left` matches the constant `right`, as a pattern does. Each part is read only once
    /// the tag or the length has shown that it is there.
    pub(super) fn structurally_equal(&mut self, left: &Value, right: &Value) -> Lowered {
        let (left, right) = (left.clone().peeled(), right.clone().peeled());
        let mut pairs = Vec::new();
        match &left.ty {
            Type::Scalar(_) | Type::Text | Type::Ptr(_) => {
                return Ok(left.compare(Comparison::Equal, &right));
            }
            Type::Array(..) | Type::Slice(_) => {
                let lens = (self.len(&left)?, self.len(&right)?);
                let len = self.known_constant(&lens.1)?;
                pairs.push(lens);
                for index in 0..len {
                    let index = Value::integer(index, Scalar::Usize);
                    pairs.push((self.element(&left, &index)?, self.element(&right, &index)?));
                }
            }
            Type::Unit => {}
            ty => {
                let mut variant = 0;
                if let Some(record) = self.context.types.record(ty).filter(|it| it.tagged) {
                    let tag = self.known_constant(&self.tag(&right))?;
                    let mut variants = 0..record.variants.len();
                    variant = variants.find(|&it| record.tag_of(it) == tag).unwrap_or_default();
                    pairs.push((self.tag(&left), self.tag(&right)));
                }
                // Only the first three fields of the library's `RangeInclusive` are those of `core`'s.
                let record = self.context.types.record(ty);
                let is_model = record.is_some_and(|it| it.finite && it.name == "Inclusive");
                let count = if is_model { 3 } else { usize::MAX };
                for field in self.variant_fields(ty, variant)?.into_iter().take(count) {
                    pairs.push((self.member(&left, &field), self.member(&right, &field)));
                }
            }
        }
        let mut all = Value::bool(true).term;
        for (left, right) in pairs {
            all = all.with(Op::Both, &self.structurally_equal(&left, &right)?.term);
        }
        Ok(Value::new(all, Form::Computed, false))
    }

    fn known_constant(&self, value: &Value) -> Lowered<i128> {
        let known = self.evaluated(&value.term, &|_| None).and_then(|term| term.known());
        known.map_or_else(|| self.bug("a constant in a pattern has no value"), Ok)
    }
}

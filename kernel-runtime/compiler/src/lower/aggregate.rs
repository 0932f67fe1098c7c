//! Builds arrays, structs, tuples and enums.

use super::{Body, Lowered, Value};
use crate::ir::{Op, Term};
use crate::template::{Expr, HoleId, RecordLiteral};
use crate::types::{Member, Type};

impl Value {
    pub fn array(ty: &Type, elements: &[Self]) -> Self {
        if elements.is_empty() { Self::zero(ty) } else { Self::of(Op::Build, ty, elements) }
    }
}

impl Body<'_> {
    pub(super) fn array_type(&mut self, hole: HoleId) -> Lowered<(Type, Type, usize)> {
        let ty = self.type_hole(hole)?;
        let Type::Array(element, len) = ty.clone() else { return self.bug("an array has no type") };
        Ok((ty, *element, len))
    }

    pub(super) fn coerced(&mut self, expr: &Expr, to: &Type) -> Lowered {
        let value = self.expr(expr)?;
        self.coerce(value, to)
    }

    pub(super) fn array(&mut self, hole: HoleId, elements: &[Expr]) -> Lowered {
        let (ty, element, _) = self.array_type(hole)?;
        let values =
            self.in_order(elements.len(), |this, i| this.coerced(&elements[i], &element))?;
        Ok(Value::array(&ty, &values))
    }

    pub(super) fn variant_index(&mut self, ty: &Type, name: &str) -> Lowered<usize> {
        let Some(record) = self.context.types.record(ty) else { return self.misfit(ty, "matched") };
        match record.variants.iter().position(|variant| !record.tagged || variant.name == name) {
            Some(index) => Ok(index),
            None => self.error(format_args!(
                "`{name}` is no variant of `{}`: in GPU code, a variant keeps its own name, and a \
                 constant in a pattern has a name in capitals",
                self.rust(ty)
            )),
        }
    }

    pub(super) fn variant_fields(&mut self, ty: &Type, variant: usize) -> Lowered<Vec<Member>> {
        let types = &self.context.types;
        match types.record(ty) {
            Some(record) => Ok(types.fields(record, variant)),
            None => self.misfit(ty, "taken apart"),
        }
    }

    pub(super) fn record_literal(&mut self, literal: &RecordLiteral) -> Lowered {
        let ty = self.type_hole(literal.ty)?;
        let variant = self.variant_index(&ty, literal.variant)?;
        let members = self.variant_fields(&ty, variant)?;
        let record = self.context.types.record(&ty).into_iter();
        let names: Vec<&str> =
            record.flat_map(|r| &r.variants[variant].fields).map(|f| f.0).collect();
        let mut written = self.in_order(literal.fields.len() + 1, |this, i| {
            match (literal.fields.get(i), &literal.rest) {
                (Some((name, value)), _) => match names.iter().position(|known| known == name) {
                    Some(index) => this.coerced(value, &members[index].ty),
                    None => this.bug("a field is unknown"),
                },
                (None, Some(rest)) => this.expr(rest).map(|rest| this.reusable(rest)),
                (None, None) => Ok(Value::unit()),
            }
        })?;
        let rest = written.pop().unwrap_or_else(Value::unit);
        let fields = names.iter().zip(&members).map(|(name, member)| {
            match literal.fields.iter().position(|field| field.0 == *name) {
                Some(index) => written[index].clone(),
                None => self.member(&rest, member),
            }
        });
        let fields: Vec<Value> = fields.collect();
        self.build_record(&ty, variant, &fields)
    }

    pub(super) fn build_record(&mut self, ty: &Type, variant: usize, fields: &[Value]) -> Lowered {
        let types = &self.context.types;
        let Some(record) = types.record(ty) else { return self.bug("a struct has no layout") };
        let mut parts = Vec::from_iter(
            record.tagged.then(|| Term::int(record.tag_of(variant), record.tag_type())),
        );
        if types.is_wide_enum(ty) {
            let own = types.fields(record, variant).into_iter().find(|it| !types.is_empty(&it.ty));
            let start =
                own.and_then(|own| types.members(ty).iter().position(|it| it.name == own.name));
            parts.extend(
                fields.iter().map(|it| it.term.clone()).filter(|it| !types.is_empty(&it.ty)),
            );
            return Ok(Value::derived(
                Term::new(Op::Variant(start.unwrap_or(1)), ty.clone(), parts),
                fields,
            ));
        }
        for other in 0..record.variants.len() {
            let zero = |field: Member| Term::nullary(Op::Zero, field.ty);
            match other == variant {
                true => parts.extend(fields.iter().map(|field| field.term.clone())),
                false => parts.extend(types.fields(record, other).into_iter().map(zero)),
            }
        }
        parts.retain(|part| !types.is_empty(&part.ty));
        Ok(Value::derived(Term::new(Op::Build, ty.clone(), parts), fields))
    }
}

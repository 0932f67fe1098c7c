//! Builds arrays, structs, tuples and enums.

use super::{Body, Lowered, Value};
use crate::ir::{Op, Term};
use crate::listing::Listing;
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
        Ok((ty, (*element).clone(), len))
    }

    pub(super) fn coerced(&mut self, expr: &Expr, to: &Type) -> Lowered {
        let value = self.expr(expr)?;
        self.coerce(value, to)
    }

    pub(super) fn array(&mut self, hole: HoleId, elements: &[Expr]) -> Lowered {
        let (ty, element, _) = self.array_type(hole)?;
        let values =
            self.in_order(elements.len(), &mut |this, i| this.coerced(&elements[i], &element))?;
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
        let record = self.context.types.record(&ty);
        let names = record.map_or(Vec::new(), |it| {
            it.variants[variant].fields.iter().map(|field| field.0).list()
        });
        let mut written = self.in_order(literal.fields.len() + 1, &mut |this, i| match (
            literal.fields.get(i),
            &literal.rest,
        ) {
            (Some((name, value)), _) => match names.iter().position(|known| known == name) {
                Some(index) => this.coerced(value, &members[index].ty),
                None => this.bug("a field is unknown"),
            },
            (None, Some(rest)) => this.expr(rest).map(|rest| this.reusable(rest)),
            (None, None) => Ok(Value::unit()),
        })?;
        let rest = written.pop().unwrap_or_else(Value::unit);
        let fields = names.iter().zip(&members).map(|(name, member)| {
            match literal.fields.iter().position(|field| field.0 == *name) {
                Some(index) => written[index].clone(),
                None => self.member(&rest, member),
            }
        });
        let fields = fields.list();
        self.build_record(&ty, variant, &fields)
    }

    pub(super) fn build_record(&mut self, ty: &Type, variant: usize, fields: &[Value]) -> Lowered {
        let types = &self.context.types;
        let Some(record) = types.record(ty) else { return self.bug("a struct has no layout") };
        let (mut op, mut parts) = (Op::Build, Vec::new());
        if record.tagged {
            parts.push(Term::int(record.tag_of(variant), record.tag_type()));
        }
        if types.is_wide_enum(ty) {
            let own = types.fields(record, variant).into_iter().find(|it| !types.is_empty(&it.ty));
            let start =
                own.and_then(|own| types.members(ty).iter().position(|it| it.name == own.name));
            op = Op::Variant(start.unwrap_or(1));
        }
        for other in 0..record.variants.len() {
            if other == variant {
                fields.iter().each(|field| parts.push(field.term.clone()));
            } else if op == Op::Build {
                let others = types.fields(record, other).into_iter();
                others.each(|field| parts.push(Term::nullary(Op::Zero, field.ty)));
            }
        }
        parts.retain(|part| !types.is_empty(&part.ty));
        Ok(Value::derived(Term::new(op, ty.clone(), parts), fields))
    }
}

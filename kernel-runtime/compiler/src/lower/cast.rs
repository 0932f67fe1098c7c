//! `as`.

use super::{Body, Lowered, Value};
use crate::description::Scalar;
use crate::ir::{Intrinsic, Op, Term};
use crate::listing::Listing;
use crate::types::Type;

impl Body<'_> {
    pub(super) fn cast(&mut self, value: Value, to: &Type) -> Lowered {
        let is_thin = |to: &Type| !matches!(to, Type::Slice(_));
        let by = |intrinsic, term: &Term| term.apply(Op::Intrinsic(intrinsic), to.clone());
        self.note_conversion(&value, to);
        let has_pointer = matches!(value.ty, Type::Ptr(_)) || matches!(to, Type::Ptr(_));
        if has_pointer && value.known().is_none() {
            self.check_cast(&value.ty, to)?;
            // A number may be the address of any variable of a caller's.
            self.touches_memory |= value.ty.scalar().is_some();
        }
        let term = match (&value.ty, to) {
            (from, _) if from == to => return Ok(self.copy_of(value)),
            (Type::Scalar(from), Type::Scalar(target)) if from.is_float() && !target.is_float() => {
                return Ok(
                    Value::derived(by(Intrinsic::Saturate, &value.term), [&value]).computed()
                );
            }
            (Type::Scalar(_), Type::Scalar(target)) => value.term.cast(*target),
            (Type::Named(_), Type::Scalar(target)) => return self.discriminant(value, *target),
            (Type::Ptr(_), Type::Scalar(_)) | (Type::Scalar(_), Type::Ptr(_)) => {
                by(Intrinsic::AddressCast, &value.term)
            }
            (Type::Ref(from) | Type::Ptr(from), Type::Ptr(target)) if is_thin(target) => {
                let thin = if is_thin(from) { value.term.clone() } else { value.term.ptr() };
                thin.apply(Op::Cast, to.clone())
            }
            _ => return self.coerce(value, to),
        };
        Ok(Value::derived(term, [&value]))
    }

    pub(super) fn discriminant(&mut self, value: Value, to: Scalar) -> Lowered {
        let Some(record) = self.context.types.record(&value.ty).filter(|record| record.tagged)
        else {
            return self.misfit(&value.ty, "cast to a number");
        };
        let discriminants = record.variants.iter().map(|v| v.discriminant).list();
        let ty = Type::Scalar(to);
        if discriminants.iter().enumerate().all(|(index, &it)| it == record.tag_of(index)) {
            return self.cast(self.tag(&value), &ty);
        }
        let tag = self.reusable(self.tag(&value));
        let mut args = discriminants.iter().map(|discriminant| Term::int(*discriminant, to)).list();
        args.insert(0, tag.term.clone());
        Ok(Value::derived(Term::intrinsic(Intrinsic::Select, ty, args), [&tag]))
    }
}

//! `as`.

use super::{Body, Form, Lowered, Value};
use crate::link::describe::Scalar;
use crate::link::types::Type;

impl Body<'_> {
    pub(super) fn cast(&mut self, value: Value, to: &Type) -> Lowered {
        let ty = self.cpp(to);
        let is_thin = |to: &Type| !matches!(to, Type::Slice(_));
        let text = match (&value.ty, to) {
            (from, _) if from == to => return Ok(value.copied()),
            (Type::Scalar(from), Type::Scalar(target)) if from.is_float() && !target.is_float() => {
                let text = format!("rs_saturate<{ty}>({})", value.bare());
                return Ok(Value::derived(text, to.clone(), [&value]).computed());
            }
            (Type::Scalar(from), Type::Scalar(target)) => match value.known {
                Some(known) if target.is_integer() => return Ok(self.integer(known, *target)),
                _ if from.bits() > target.bits() => {
                    return Ok(self.narrowed(&value.text, *target, &[&value]));
                }
                _ => format!("(({ty}){})", value.text),
            },
            (Type::Named(_), Type::Scalar(target)) => return self.discriminant(value, *target),
            (Type::Ptr(_), Type::Scalar(_)) | (Type::Scalar(_), Type::Ptr(_)) => {
                format!("(({ty})(usize){})", value.text)
            }
            (Type::Ref(from) | Type::Ptr(from), Type::Ptr(target)) if is_thin(target) => {
                format!("(({ty}){}{})", value.text, if is_thin(from) { "" } else { ".ptr" })
            }
            _ => return self.coerce(value, to),
        };
        Ok(Value::derived(text, to.clone(), [&value]))
    }

    /// The expression `wide` of `inputs`, cut down to `to`. The CUDA prelude says why 16 bits differ.
    pub(super) fn narrowed(&mut self, wide: &str, to: Scalar, inputs: &[&Value]) -> Value {
        let ty = self.cpp(&Type::Scalar(to));
        let mut value =
            Value::derived(format!("(({ty}){wide})"), Type::Scalar(to), inputs.iter().copied());
        if to.bits() == 16 && value.form != Form::Constant {
            value.text = format!("rs_narrow<{ty}>({wide})");
        }
        value
    }

    pub(super) fn discriminant(&mut self, value: Value, to: Scalar) -> Lowered {
        let Some(record) = self.linker.types.record(&value.ty).filter(|record| record.tagged)
        else {
            return self.misfit(&value.ty, "cast to a number");
        };
        let discriminants: Vec<i128> = record.variants.iter().map(|v| v.discriminant).collect();
        let ty = Type::Scalar(to);
        if discriminants.iter().copied().eq(0..discriminants.len() as i128) {
            return self.cast(value.tag(), &ty);
        }
        let tag = self.reusable(value.tag());
        let mut text = String::from("(");
        for (index, discriminant) in discriminants.iter().enumerate() {
            let number = self.integer(*discriminant, to).text;
            let is_last = index + 1 == discriminants.len();
            text +=
                &if is_last { number } else { format!("{} == {index} ? {number} : ", tag.text) };
        }
        Ok(Value::derived(text + ")", ty, [&tag]))
    }
}

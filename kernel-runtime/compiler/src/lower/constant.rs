//! Literals, and constants whose values come from the host.

use super::{Body, Form, Lowered, Value};
use crate::description::{Datum, Hole, Scalar};
use crate::ir::{Op, Term};
use crate::listing::Listing;
use crate::template::{Expr, HoleId, PlaceUse};
use crate::types::Type;

/// A constant with more parts than this is emitted once, in global memory.
const LARGEST_INLINE_CONSTANT: usize = 24;

impl Value {
    pub fn from_bits(bits: u128, scalar: Scalar) -> Self {
        match scalar.is_float() {
            true => Self::constant(Term::nullary(Op::Float(bits as u64), Type::Scalar(scalar))),
            false => Self::integer(bits.cast_signed(), scalar),
        }
    }
}

impl Body<'_> {
    /// Lowers `expr`, giving it the type `ty` if it is a bare literal.
    pub(super) fn expr_of_type(&mut self, expr: &Expr, ty: &Type) -> Lowered {
        let Expr::Number(text) = expr else { return self.expr(expr) };
        let Some(scalar) = ty.scalar() else { return self.misfit(ty, "written as a number") };
        let bits = match scalar {
            Scalar::F32 => text.parse().ok().map(|x: f32| x.to_bits().into()),
            Scalar::F64 => text.parse().ok().map(|x: f64| x.to_bits().into()),
            _ => match text.strip_prefix('-') {
                Some(magnitude) => magnitude.parse().ok().map(u128::wrapping_neg),
                None => text.parse().ok(),
            },
        };
        match bits {
            Some(bits) => Ok(Value::from_bits(bits, scalar)),
            None => self.bug("a literal is malformed"),
        }
    }

    pub(super) fn constant(&mut self, hole: HoleId) -> Lowered {
        let Hole::Constant(ty, read) = self.hole(hole) else {
            // A function, used as a closure.
            let ty = self.type_hole(hole)?;
            return Ok(Value::zero(&ty));
        };
        let ty = self.resolve(ty);
        let Some(datum) = read(&self.context.types.facts) else {
            return self.error(format_args!(
                "a constant of type `{}` cannot be used in this generic GPU code: add the bound \
                 `DeviceValue` to its type parameter, or mark the type `#[gpu_device]`",
                self.rust(&ty)
            ));
        };
        let value = self.located(&datum, &ty, false)?;
        Ok(if value.term.size > LARGEST_INLINE_CONSTANT { self.stored(value) } else { value })
    }

    /// A whole constant, or what a reference in one points to. A slice is held as an array.
    fn located(&mut self, datum: &Datum, ty: &Type, is_pointed_to: bool) -> Lowered {
        let Datum::At(bytes, datum) = datum else { return self.bug("a constant has no address") };
        let value = match (&**datum, ty) {
            (Datum::Parts(_, parts), Type::Slice(element)) => {
                self.datum(datum, &Type::Array(element.clone(), parts.len()))?
            }
            _ => self.datum(datum, ty)?,
        };
        self.as_on_host(bytes, is_pointed_to, value)
    }

    fn datum(&mut self, datum: &Datum, ty: &Type) -> Lowered {
        match (datum, ty) {
            (Datum::Bits(bits), Type::Scalar(scalar)) => Ok(Value::from_bits(*bits, *scalar)),
            (Datum::Text(text), Type::Text) => {
                let texts = &mut self.context.unit.texts;
                let index = texts.iter().position(|known| known == text).unwrap_or(texts.len());
                texts.extend((index == texts.len()).then(|| text.clone()));
                Ok(Value::constant(Term::nullary(Op::Int(index as i128), Type::Text)))
            }
            (_, Type::Unit) => Ok(Value::unit()),
            (_, Type::Ref(to)) => {
                let target = self.located(datum, to, true)?;
                let reference = self.address_of(target, PlaceUse::Read);
                self.coerce(reference, ty)
            }
            (Datum::Parts(_, parts), Type::Array(element, _)) => {
                let elements = parts.iter().map(|part| self.datum(part, element));
                let elements = elements.list_ok()?;
                Ok(Value::array(ty, &elements))
            }
            (Datum::Parts(variant, parts), Type::Named(_)) => {
                let members = self.variant_fields(ty, *variant)?;
                if parts.len() != members.len() {
                    return self.bug("a constant does not match its type");
                }
                let fields = parts.iter().zip(&members).map(|(part, m)| self.datum(part, &m.ty));
                let fields = fields.list_ok()?;
                self.build_record(ty, *variant, &fields)
            }
            _ => self.bug("a constant does not match its type"),
        }
    }

    /// Puts a constant in global memory, where equal ones share a place unless that could show.
    pub(super) fn stored(&mut self, value: Value) -> Value {
        if value.form == Form::Static {
            return value;
        }
        // A vendor's compiler would not take an infinite result for a constant.
        let constant = self.evaluated(&value.term, &|_| None).unwrap_or(value.term.clone());
        let known = self.context.unit.statics.iter().position(|(_, term)| *term == constant);
        let index = known.filter(|_| !self.context.addresses.is_exact).unwrap_or_else(|| {
            let name = self.context.symbol("constant", 'c');
            self.context.unit.statics.push((name, constant));
            self.context.unit.statics.len() - 1
        });
        let term = Term::nullary(Op::Static(index), value.ty.clone());
        Value { term, form: Form::Static, ..value }
    }
}

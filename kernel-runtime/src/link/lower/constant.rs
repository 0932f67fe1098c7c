//! Literals, and constants whose values come from the host.

use super::{Body, Form, Lowered, Value};
use crate::link::describe::{Datum, Hole, Scalar};
use crate::link::template::{Access, Expr, HoleId};
use crate::link::types::Type;
use std::fmt::Write;

/// A constant whose initialiser is longer than this is emitted once, in global memory.
const LONGEST_INLINE_CONSTANT: usize = 200;

impl Scalar {
    /// `value` cut down to this type. A `u128` keeps its bits, and so may come out negative.
    pub(super) fn wrap(self, value: i128) -> i128 {
        let unused = 128 - self.bits();
        let top = value << unused;
        if self.is_signed() { top >> unused } else { (top.cast_unsigned() >> unused).cast_signed() }
    }

    /// The lowest value of a signed type.
    pub(super) fn min(self) -> i128 {
        i128::MIN >> (128 - self.bits())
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
            Some(bits) => Ok(self.scalar(bits, scalar)),
            None => self.bug("a literal is malformed"),
        }
    }

    pub(super) fn integer(&mut self, value: i128, scalar: Scalar) -> Value {
        let (value, ty) = (scalar.wrap(value), Type::Scalar(scalar));
        let name = self.cpp(&ty);
        let text = match (scalar.bits(), scalar.is_signed()) {
            _ if scalar == Scalar::Bool => return Value::bool(value != 0),
            (128, _) if u64::try_from(value).is_err() => {
                format!("(({name})((u128){}ull << 64 | {}ull))", (value >> 64) as u64, value as u64)
            }
            (32, false) => format!("{value}u"),
            (64, false) => format!("{value}ull"),
            (32, true) if value >= 0 => format!("{value}"),
            (64, true) if value >= 0 => format!("{value}ll"),
            // C++ has no negative literals, and the magnitude of the lowest value fits no signed type.
            (64, true) if value == scalar.min() => format!("(({name}){}ull)", value as u64),
            (128, _) => format!("(({name}){value}ull)"),
            _ => format!("(({name}){value})"),
        };
        let known = (scalar.is_signed() || value >= 0).then_some(value);
        Value { known, ..Value::constant(text, ty) }
    }

    fn scalar(&mut self, bits: u128, scalar: Scalar) -> Value {
        // The shortest decimal that reads back exactly. The rest go by their bits.
        let (decimal, is_plain, suffixes) = match scalar {
            Scalar::F32 => {
                let x = f32::from_bits(bits as u32);
                (format!("{x:?}"), x.is_normal() || x == 0.0, ("f", "u"))
            }
            Scalar::F64 => {
                let x = f64::from_bits(bits as u64);
                (format!("{x:?}"), x.is_normal() || x == 0.0, ("", "ull"))
            }
            _ => return self.integer(bits.cast_signed(), scalar),
        };
        let text = if !is_plain {
            format!("rs_bit_cast({}, {bits:#x}{})", scalar.rust_name(), suffixes.1)
        } else if decimal.starts_with('-') {
            format!("({decimal}{})", suffixes.0)
        } else {
            decimal + suffixes.0
        };
        Value::constant(text, Type::Scalar(scalar))
    }

    /// The only value of a type that holds no data.
    pub(super) fn empty(&mut self, ty: &Type) -> Value {
        Value::constant(format!("{}{{}}", self.cpp(ty)), ty.clone())
    }

    pub(super) fn constant(&mut self, hole: HoleId) -> Lowered {
        let Hole::Constant(ty, read) = self.hole(hole) else {
            // A function, used as a closure.
            let ty = self.type_hole(hole)?;
            return Ok(self.empty(&ty));
        };
        let ty = self.resolve(ty);
        let Some(datum) = read(&self.linker.types.facts) else {
            return self.error(format_args!(
                "a constant of type `{}` cannot be used in this generic GPU code: add the bound \
                 `DeviceValue` to its type parameter, or mark the type `#[gpu_device]`",
                self.rust(&ty)
            ));
        };
        let value = self.datum(&datum, &ty)?;
        Ok(if value.text.len() > LONGEST_INLINE_CONSTANT { self.stored(value) } else { value })
    }

    fn datum(&mut self, datum: &Datum, ty: &Type) -> Lowered {
        match (datum, ty) {
            (Datum::Bits(bits), Type::Scalar(scalar)) => Ok(self.scalar(*bits, *scalar)),
            (Datum::Text(text), Type::Text) => {
                let texts = &mut self.linker.texts;
                let index = texts.iter().position(|known| known == text).unwrap_or(texts.len());
                texts.extend((index == texts.len()).then(|| text.clone()));
                Ok(Value::constant(format!("{index}u"), Type::Text))
            }
            (_, Type::Unit) => Ok(Value::unit()),
            (_, Type::Ref(to)) => {
                let target = match (datum, &**to) {
                    (Datum::Parts(_, parts), Type::Slice(element)) => {
                        self.datum(datum, &Type::Array(element.clone(), parts.len()))?
                    }
                    _ => self.datum(datum, to)?,
                };
                let reference = self.address_of(target, Access::Read);
                self.coerce(reference, ty)
            }
            (Datum::Parts(_, parts), Type::Array(element, _)) => {
                let elements = parts.iter().map(|part| self.datum(part, element));
                let elements = elements.collect::<Lowered<Vec<_>>>()?;
                Ok(self.build_array(ty, &elements))
            }
            (Datum::Parts(variant, parts), Type::Named(_)) => {
                let members = self.variant_fields(ty, *variant)?;
                let fields = parts.iter().zip(&members).map(|(part, m)| self.datum(part, &m.ty));
                let fields = fields.collect::<Lowered<Vec<_>>>()?;
                self.build_record(ty, *variant, &fields)
            }
            _ => self.bug("a constant does not match its type"),
        }
    }

    /// Puts a constant in global memory, once for the whole program.
    pub(super) fn stored(&mut self, value: Value) -> Value {
        if value.form == Form::Static {
            return value;
        }
        let ty = self.cpp(&value.ty);
        let key = format!("{ty} {}", value.text);
        let name = self.linker.static_names.get(&key).cloned().unwrap_or_else(|| {
            let name = self.linker.symbol("constant", 'c');
            _ = writeln!(
                self.linker.statics,
                "static __device__ {ty} const {name} = {};",
                value.bare()
            );
            self.linker.static_names.insert(key, name.clone());
            name
        });
        Value { text: name, form: Form::Static, ..value }
    }
}

//! The places where a program can panic, and how their messages travel.

use super::describe::{Datum, Facts};
use super::template::Location;
use super::types::{Type, Types};

/// How many elements of a slice a panic can send back.
pub(super) const SLICE_ELEMENTS: usize = 8;

pub(super) struct Site {
    pub location: Location,
    pub message: Message,
}

#[derive(Clone)]
pub(super) enum Message {
    Fixed(String),
    /// The payload is the length and the index.
    OutOfBounds,
    /// The payload is the arguments, laid out as [`words`] says.
    Formatted {
        arguments: Type,
        format: fn(&Datum, &Facts) -> Option<String>,
        text: &'static str,
    },
}

impl Message {
    /// Stands in for a message whose values cannot be shown.
    pub fn unformatted(text: &str) -> String {
        format!("{text} (the values are too large to send back from the GPU)")
    }

    pub fn render(&self, payload: &[u64], types: &Types, texts: &[String]) -> String {
        match self {
            Self::Fixed(text) => text.clone(),
            Self::OutOfBounds => {
                let [len, index] = payload.first_chunk().copied().unwrap_or_default();
                format!("index out of bounds: the len is {len} but the index is {index}")
            }
            Self::Formatted { arguments, format, text } => (Payload { types, texts })
                .decode(arguments, payload)
                .and_then(|datum| format(&datum, &types.facts))
                .unwrap_or_else(|| Self::unformatted(text)),
        }
    }
}

/// How many words a value takes in a payload, or `None` if it cannot travel.
///
/// A reference travels as its target, a slice as its length and first elements, and an enum as its
/// tag and then the fields of that variant.
pub(super) fn words(types: &Types, ty: &Type) -> Option<usize> {
    fn within(depth: u32, types: &Types, ty: &Type) -> Option<usize> {
        // A type that refers to itself has no bound.
        let words = |ty: &Type| within(depth.checked_sub(1)?, types, ty);
        match ty {
            Type::Scalar(scalar) => Some(scalar.bits().div_ceil(64) as usize),
            Type::Text => Some(1),
            Type::Unit | Type::Never => Some(0),
            Type::Ptr(_) => None,
            Type::Ref(to) => words(to),
            Type::Slice(element) => words(element)?.checked_mul(SLICE_ELEMENTS)?.checked_add(1),
            Type::Array(element, len) => words(element)?.checked_mul(*len),
            Type::Named(_) => {
                // Nothing builds a type that has no record, so there is nothing to send.
                let Some(record) = types.record(ty) else { return Some(0) };
                let mut largest = 0;
                for variant in 0..record.variants.len() {
                    let fields = types.fields(record, variant);
                    let total = |sum: usize, ty| sum.checked_add(words(ty)?);
                    largest = largest.max(fields.iter().map(|f| &f.ty).try_fold(0, total)?);
                }
                largest.checked_add(usize::from(record.tagged))
            }
        }
    }
    within(12, types, ty)
}

struct Payload<'a> {
    types: &'a Types,
    texts: &'a [String],
}

impl Payload<'_> {
    fn decode(&self, ty: &Type, payload: &[u64]) -> Option<Datum> {
        let first = || usize::try_from(*payload.first()?).ok();
        Some(match ty {
            Type::Scalar(_) => {
                let halves = payload.get(..words(self.types, ty)?)?.iter().rev();
                Datum::Bits(halves.fold(0, |bits, half| bits << 64 | u128::from(*half)))
            }
            Type::Text => Datum::Text(self.texts.get(first()?)?.clone()),
            Type::Unit => Datum::Parts(0, Vec::new()),
            Type::Never | Type::Ptr(_) => return None,
            Type::Ref(to) => self.decode(to, payload)?,
            Type::Slice(element) => {
                let len = first().filter(|len| *len <= SLICE_ELEMENTS)?;
                self.parts(0, std::iter::repeat_n(&**element, len), &payload[1..])?
            }
            Type::Array(element, len) => {
                self.parts(0, std::iter::repeat_n(&**element, *len), payload)?
            }
            Type::Named(_) => {
                let record = self.types.record(ty)?;
                let variant = if record.tagged { first()? } else { 0 };
                record.variants.get(variant)?;
                let fields = self.types.fields(record, variant);
                let types = fields.iter().map(|field| &field.ty);
                self.parts(variant, types, &payload[usize::from(record.tagged)..])?
            }
        })
    }

    fn parts<'t>(
        &self,
        variant: usize,
        types: impl Iterator<Item = &'t Type>,
        mut payload: &[u64],
    ) -> Option<Datum> {
        let parts = types.map(|ty| {
            let part = self.decode(ty, payload)?;
            payload = payload.get(words(self.types, ty)?..)?;
            Some(part)
        });
        Some(Datum::Parts(variant, parts.collect::<Option<_>>()?))
    }
}

//! Reads a value back from its words, which a faulty `unsafe` kernel may have overwritten.

use super::wire::words;
use crate::description::Datum;
use crate::listing::Listing;
use crate::types::{Type, Types};

/// The longest slice of empty elements, whose length no count of words bounds.
const MOST_EMPTY_ELEMENTS: usize = 1 << 20;

/// `None` if the words run out, or are no value of the type.
pub fn decode(types: &Types, texts: &[String], ty: &Type, payload: &[u64]) -> Option<Datum> {
    Reader { types, texts, rest: payload }.value(ty)
}

struct Reader<'a> {
    types: &'a Types,
    texts: &'a [String],
    rest: &'a [u64],
}

impl Reader<'_> {
    fn index(&mut self) -> Option<usize> {
        usize::try_from(*self.rest.split_off_first()?).ok()
    }

    fn value(&mut self, ty: &Type) -> Option<Datum> {
        Some(match ty {
            Type::Scalar(_) | Type::Ptr(_) => {
                let halves = self.rest.split_off(..words(self.types, ty)?)?.iter().rev();
                Datum::Bits(halves.fold(0, |bits, half| bits << 64 | u128::from(*half)))
            }
            Type::Text => Datum::Text(self.texts.get(self.index()?)?.clone()),
            Type::Unit => Datum::Parts(0, Vec::new()),
            Type::Never => return None,
            Type::Ref(to) => self.value(to)?,
            Type::Slice(element) => {
                let len = self.index()?;
                self.elements(element, len)?
            }
            Type::Array(element, len) => self.elements(element, *len)?,
            Type::Named(_) => {
                let (record, start) = (self.types.record(ty)?, self.rest);
                let tag = if record.tagged { self.index()? } else { 0 };
                let variant =
                    (0..record.variants.len()).find(|&it| record.tag_of(it) as usize == tag)?;
                let fields = self.types.fields(record, variant);
                let parts = fields.iter().map(|field| self.value(&field.ty));
                let parts = parts.list_some()?;
                if let Some(padded) = words(self.types, ty) {
                    self.rest = start.get(padded..)?;
                }
                Datum::Parts(variant, parts)
            }
        })
    }

    fn elements(&mut self, element: &Type, len: usize) -> Option<Datum> {
        (len <= self.rest.len().max(MOST_EMPTY_ELEMENTS)).then_some(())?;
        Some(Datum::Parts(0, (0..len).map(|_| self.value(element)).list_some()?))
    }
}

//! How the values in a message travel from a GPU to the host, as 64-bit words.
//!
//! A reference travels as its target, a slice as its length and elements, and an enum as its tag and
//! the fields of that variant. Whatever holds no slice has a fixed size, to which variants are padded.

pub use super::decode::decode;

use crate::types::{Type, Types};

/// Whether values of the type can travel. Those of one that refers to itself have no bound.
pub fn can_travel(types: &Types, ty: &Type) -> bool {
    fn within(outer: &mut Vec<Type>, types: &Types, ty: &Type) -> bool {
        if outer.contains(ty) {
            return false;
        }
        outer.push(ty.clone());
        let can = match ty {
            Type::Ref(part) | Type::Slice(part) | Type::Array(part, _) => {
                within(outer, types, part)
            }
            _ => types.members(ty).iter().all(|member| within(outer, types, &member.ty)),
        };
        outer.pop();
        can
    }
    within(&mut Vec::new(), types, ty)
}

/// How many words every value of a type that can travel takes, or `None` if that varies.
pub fn words(types: &Types, ty: &Type) -> Option<usize> {
    match ty {
        Type::Scalar(scalar) => Some(scalar.bits().div_ceil(64) as usize),
        Type::Ptr(to) if matches!(**to, Type::Slice(_)) => Some(2),
        Type::Text | Type::Ptr(_) => Some(1),
        Type::Unit | Type::Never => Some(0),
        Type::Ref(to) => words(types, to),
        Type::Slice(_) => None,
        Type::Array(element, len) => words(types, element)?.checked_mul(*len),
        Type::Named(_) => {
            // Nothing builds a type that has no record, so there is nothing to send.
            let Some(record) = types.record(ty) else { return Some(0) };
            let mut largest = 0;
            for variant in 0..record.variants.len() {
                let fields = types.fields(record, variant);
                let total = |sum: usize, ty| sum.checked_add(words(types, ty)?);
                largest = largest.max(fields.iter().map(|field| &field.ty).try_fold(0, total)?);
            }
            largest.checked_add(usize::from(record.tagged))
        }
    }
}

/// Whether each word of a type that can travel has a constant index, so that no loop sends them.
pub fn is_straight(types: &Types, ty: &Type) -> bool {
    match ty {
        Type::Slice(_) | Type::Array(..) => words(types, ty) == Some(0),
        Type::Ref(to) => is_straight(types, to),
        _ => {
            types.record(ty).is_none() || {
                types.members(ty).iter().all(|member| is_straight(types, &member.ty))
            }
        }
    }
}

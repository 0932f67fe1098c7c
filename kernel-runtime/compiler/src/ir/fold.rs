//! Simplifies a term as it is built.

use super::{Binary, Op, Term};
use crate::description::Scalar;
use crate::types::Type;

/// A simpler term for the operation, if one is plain to see.
pub(super) fn fold(op: &Op, ty: &Type, args: &[Term]) -> Option<Term> {
    let boolean = |value: bool| Term::int(value.into(), Scalar::Bool);
    let Some(first) = args.first() else {
        let scalar = ty.scalar().filter(|_| *op == Op::Zero)?;
        let zero = if scalar.is_float() { Op::Float(0) } else { Op::Int(0) };
        return Some(Term::nullary(zero, ty.clone()));
    };
    let second = args.get(1).and_then(Term::known);
    match (op, &first.op) {
        (Op::Member(index, _), Op::Build) => first.args.get(*index).cloned(),
        (Op::Member(0, _), Op::Variant(_)) => first.args.first().cloned(),
        (Op::Member(index, _), Op::Variant(start)) => {
            let own = index.checked_sub(*start).and_then(|at| first.args.get(1 + at));
            Some(own.cloned().unwrap_or_else(|| Term::nullary(Op::Zero, ty.clone())))
        }
        (Op::Element, Op::Build) => first.args.get(usize::try_from(second?).ok()?).cloned(),
        (Op::Member(..), Op::Zero | Op::Unset) => Some(Term::nullary(first.op.clone(), ty.clone())),
        (Op::Deref, Op::Address) | (Op::Address, Op::Deref) => Some(first.args[0].clone()),
        (Op::Cast, _) if first.ty == *ty => Some(first.clone()),
        // A pointer into an array stays a place in it for as long as it can.
        (Op::Cast, Op::Address) => match (&first.args[0].ty, ty) {
            (Type::Array(element, _), Type::Ref(to)) if element == to => {
                element_at(&first.args[0], 0)
            }
            _ => None,
        },
        (Op::Offset, Op::Address) if first.args[0].op == Op::Element => {
            let [array, start] = &first.args[0].args[..] else { return None };
            element_at(array, start.known()? + second?)
        }
        (Op::Cast, Op::Int(value)) => Some(Term::int(*value, ty.integer()?)),
        (Op::Cast, Op::Cast) => {
            let (to, by_way_of) = (ty.integer()?, first.ty.integer()?);
            (to.bits() <= by_way_of.bits()).then(|| first.args[0].cast(to))
        }
        (Op::Not, Op::Int(value)) => {
            Some(ty.integer().map_or(boolean(*value == 0), |scalar| Term::int(!value, scalar)))
        }
        (Op::Not, Op::Not) => Some(first.args[0].clone()),
        (Op::Not, Op::Compare(comparison)) => {
            first.args[0].ty.integer()?;
            Some(first.args[0].compare(comparison.negated(), &first.args[1]))
        }
        (Op::Compare(comparison), _) => Some(boolean(comparison.holds(first.known()?, second?))),
        (Op::Both | Op::Either, _) => {
            let decides = i128::from(*op == Op::Either);
            let (known, other) = match first.known() {
                Some(known) => (known, &args[1]),
                None => (second?, first),
            };
            Some(if known == decides { boolean(known != 0) } else { other.clone() })
        }
        (Op::Offset, _) if second == Some(0) => Some(first.clone()),
        (Op::Overflows(operator), _) => {
            let scalar = first.ty.integer().filter(|scalar| scalar.bits() <= 64)?;
            let result = operator.apply(first.known()?, second?);
            Some(boolean(result.is_none_or(|result| scalar.wrap(result) != result)))
        }
        (Op::Binary(operator) | Op::Exact(operator), _) => {
            match (operator, first.known(), second) {
                (Binary::Add | Binary::Sub, _, Some(0)) | (Binary::Mul, _, Some(1)) => {
                    return Some(first.clone());
                }
                (Binary::Add, Some(0), _) | (Binary::Mul, Some(1), _) => {
                    return Some(args[1].clone());
                }
                _ => {}
            }
            let scalar = ty.integer().filter(|scalar| scalar.bits() <= 64)?;
            let is_shift = matches!(operator, Binary::Shl | Binary::Shr);
            let right = if is_shift { second? & i128::from(scalar.bits() - 1) } else { second? };
            Some(Term::int(operator.apply(first.known()?, right)?, scalar))
        }
        _ => None,
    }
}

/// The address of an element, if the array has it.
fn element_at(array: &Term, index: i128) -> Option<Term> {
    let Type::Array(element, len) = &array.ty else { return None };
    let place = array.element(&Term::int(index, Scalar::Usize), element);
    (0..*len as i128)
        .contains(&index)
        .then(|| place.apply(Op::Address, place.ty.clone().reference()))
}

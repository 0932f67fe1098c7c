//! The rules of terms: they are pure, and their types agree.

use super::{Checked, Verifier, require};
use crate::description::Scalar;
use crate::ir::print::Printer;
use crate::ir::{Binary, Op, Term};
use crate::types::{Member, Type};

/// Whether two types are the same to a GPU, which does not tell references from pointers.
pub(super) fn is_alike(left: &Type, right: &Type) -> bool {
    match (left, right) {
        (Type::Ref(left) | Type::Ptr(left), Type::Ref(right) | Type::Ptr(right))
        | (Type::Slice(left), Type::Slice(right)) => is_alike(left, right),
        (Type::Array(left, len), Type::Array(right, other)) => {
            len == other && is_alike(left, right)
        }
        _ => left == right,
    }
}

/// What a pointer that is no slice leads to.
fn target(ty: &Type) -> Option<&Type> {
    let (Type::Ref(to) | Type::Ptr(to)) = ty else { return None };
    ty.slice_element().is_none().then_some(to)
}

fn is_float(ty: &Type) -> bool {
    ty.scalar().is_some_and(Scalar::is_float)
}

impl Verifier<'_> {
    pub(super) fn term(&mut self, term: &Term) -> Checked {
        term.args.iter().try_for_each(|arg| self.term(arg))?;
        let is_pure = match term.op {
            Op::Call(_) | Op::IsWhole(_) => false,
            Op::Intrinsic(intrinsic) => !intrinsic.effects().is_ordered(),
            _ => true,
        };
        require(is_pure, "a term has an effect")?;
        if let (Some(id), Some(assigned), true) = (term.variable(), &self.assigned, self.is_reached)
        {
            require(assigned.contains(&id), "a variable is used before it is assigned")?;
        }
        if self.is_well_typed(term)? {
            return Ok(());
        }
        let text = Printer { routine: self.routine, types: self.types }.term(term);
        let types = Vec::from_iter(term.args.iter().map(|arg| self.types.rust(&arg.ty))).join(", ");
        Err(format!("`{text}` cannot take ({types}) and give {}", self.types.rust(&term.ty)))
    }

    fn is_well_typed(&mut self, term: &Term) -> Checked<bool> {
        let ty = &term.ty;
        let args = Vec::from_iter(term.args.iter().map(|arg| &arg.ty));
        Ok(match (&term.op, &args[..]) {
            (Op::Int(value), []) => match ty.scalar() {
                Some(Scalar::Bool) => matches!(value, 0 | 1),
                Some(scalar) => !scalar.is_float() && scalar.wrap(*value) == *value,
                None => *ty == Type::Text,
            },
            (Op::Float(_), []) => is_float(ty),
            (Op::Variable(id), []) => is_alike(self.type_of(*id)?, ty),
            (Op::Zero | Op::Unset | Op::Static(_) | Op::Symbol(_), []) | (Op::Intrinsic(_), _) => {
                true
            }
            (Op::Position(_, 0..3), []) => *ty == Type::USIZE,
            (Op::WarpSize | Op::Lane | Op::SharedBytes, []) => *ty == Type::Scalar(Scalar::U32),
            (Op::Shared(_), []) => target(ty).is_some(),

            (Op::Member(index, name), [whole]) => {
                let part = self.parts(whole).get(*index);
                part.is_some_and(|part| part.name == **name && is_alike(&part.ty, ty))
            }
            (Op::Element, [Type::Array(element, _), index]) => {
                is_alike(element, ty) && index.integer().is_some()
            }
            (Op::Build, _) if let Type::Array(element, len) = ty => {
                args.len() == *len && args.iter().all(|arg| is_alike(arg, element))
            }
            (Op::Build, _) => {
                let parts = self.parts(ty);
                parts.len() == args.len()
                    && parts.iter().zip(args).all(|(part, arg)| is_alike(&part.ty, arg))
            }
            (Op::Variant(start), _) => {
                let all = self.parts(ty);
                let parts = Vec::from_iter(
                    all.iter().take(1).chain(all.iter().skip(*start)).take(args.len()),
                );
                parts.len() == args.len()
                    && parts.iter().zip(args).all(|(part, arg)| is_alike(&part.ty, arg))
            }

            (Op::Offset, [start, by]) => {
                target(ty).is_some() && is_alike(start, ty) && by.integer().is_some()
            }
            (Op::Deref, [pointer]) => target(pointer).is_some_and(|to| is_alike(to, ty)),
            (Op::Address, [place]) => {
                matches!(term.args[0].base().op, Op::Variable(_) | Op::Deref | Op::Static(_))
                    && target(ty).is_some_and(|to| is_alike(to, place))
            }
            (Op::Aligned(_), [pointer]) => target(ty).is_some() && is_alike(pointer, ty),
            (Op::LowAddress, [pointer]) => target(pointer).is_some() && *ty == Type::USIZE,

            (Op::Cast, [Type::Scalar(from)]) => {
                ty.scalar().is_some() && (is_float(ty) || !from.is_float())
            }
            (Op::Cast, [from]) => target(from).and(target(ty)).is_some(),
            (Op::Not, [operand]) => *operand == ty && (ty.integer().is_some() || *ty == Type::BOOL),
            (
                Op::Binary(Binary::Shl | Binary::Shr) | Op::Exact(Binary::Shl | Binary::Shr),
                [a, by],
            ) => *a == ty && ty.integer().is_some() && by.integer().is_some(),
            (Op::Binary(_) | Op::Exact(_), [a, b]) => *a == ty && *b == ty && ty.scalar().is_some(),
            (Op::Overflows(Binary::Add | Binary::Sub | Binary::Mul), [a, b]) => {
                a == b && a.integer().is_some() && *ty == Type::BOOL
            }
            (Op::Compare(_), [a, b]) => {
                let is_simple = a.scalar().is_some() || target(a).is_some() || **a == Type::Text;
                is_simple && is_alike(a, b) && *ty == Type::BOOL
            }
            (Op::Both | Op::Either, [a, b]) => [*a, *b, ty] == [&Type::BOOL; 3],
            (Op::Count(_), [operand]) => {
                operand.integer().is_some() && *ty == Type::Scalar(Scalar::U32)
            }
            _ => false,
        })
    }

    /// The members of a struct or a slice.
    fn parts(&mut self, ty: &Type) -> &[Member] {
        let types = self.types;
        let parts = || if let Type::Array(..) = ty { Vec::new() } else { types.parts(ty) };
        self.parts.entry(ty.clone()).or_insert_with(parts)
    }
}

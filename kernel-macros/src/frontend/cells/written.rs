//! Locals that hold an output, but whose type is written out or whose value comes later.

use super::place::release;
use super::{CellRewriter, Held, Loan};
use syn::{Expr, Type, parse_quote};

/// Whether an output could stand for a value of this type, or for a part of it.
pub fn may_name_cells(ty: &Type) -> bool {
    match ty {
        Type::Reference(reference) => matches!(*reference.elem, Type::Slice(_) | Type::Array(_)),
        Type::Tuple(tuple) => tuple.elems.iter().any(may_name_cells),
        _ => false,
    }
}

/// Makes a slice of cells of each part of `ty` that holds one, and ordinary Rust of the others.
pub fn retype(ty: &mut Type, mut value: Option<&mut Expr>, held: Held) {
    let is_plain = Held::of_type(ty) == Held::Plain;
    match (&mut *ty, held) {
        (Type::Tuple(tuple), Held::Tuple(parts)) => {
            for (index, (ty, part)) in tuple.elems.iter_mut().zip(parts).enumerate() {
                retype(ty, part_of(value.as_deref_mut(), index), part);
            }
        }
        (Type::Reference(reference), held) if held.sequence().is_some() => match &*reference.elem {
            Type::Slice(syn::TypeSlice { elem, .. }) if is_plain => {
                *ty = parse_quote!(&[::kernel_runtime::DeviceCell<#elem>]);
            }
            // A shared borrow of a row can be of a copy.
            Type::Array(syn::TypeArray { elem, .. }) => match (held, value) {
                (Held::Borrowed { loan: Loan::Shared | Loan::Implied, .. }, Some(value)) => {
                    release(value, Held::Borrowed { layers: 0, loan: Loan::Shared });
                }
                _ => *ty = parse_quote!(&[::kernel_runtime::DeviceCell<#elem>]),
            },
            _ => {}
        },
        (_, held) => value.into_iter().for_each(|value| release(value, held.clone())),
    }
}

fn part_of(value: Option<&mut Expr>, index: usize) -> Option<&mut Expr> {
    if let Expr::Tuple(tuple) = value? { tuple.elems.get_mut(index) } else { None }
}

impl CellRewriter<'_> {
    pub(super) fn is_first_assignment(&self, target: &Expr) -> bool {
        match target {
            Expr::Tuple(tuple) => tuple.elems.iter().all(|part| self.is_first_assignment(part)),
            _ => matches!(self.local(target), Some((_, Held::Unassigned))),
        }
    }

    /// Lets a local that was declared with no value hold part of an output.
    pub(super) fn assign_first(&mut self, target: &Expr, mut value: Option<&mut Expr>, held: Held) {
        match (target, held) {
            (Expr::Tuple(targets), Held::Tuple(parts)) => {
                for (index, (target, part)) in targets.elems.iter().zip(parts).enumerate() {
                    self.assign_first(target, part_of(value.as_deref_mut(), index), part);
                }
            }
            (_, held @ (Held::Slice(..) | Held::View(_)))
                if let Some((position, _)) = self.local(target) =>
            {
                *self.scope.at_mut(position) = held;
            }
            (_, held) => value.into_iter().for_each(|value| release(value, held.clone())),
        }
    }
}

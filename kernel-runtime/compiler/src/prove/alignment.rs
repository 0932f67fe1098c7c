//! Follows the lowest bits of pointers, for the library's checks of alignment, and so that an element
//! such as `[f32; 4]` takes one load.

use super::Walker;
use super::solver::{Effort, Interval, Meaning, Operation, Poly, Relation};
use crate::description::Scalar;
use crate::ir::{Op, Stmt, Term, each_term};
use crate::types::{Type, Types};

/// A pointer is followed modulo this, which is the size of the widest load.
pub(super) const ALIGNMENT: i128 = 16;

pub(super) fn matters(body: &[Stmt], types: &Types) -> bool {
    let mut matters = false;
    each_term(body, &mut |term| {
        matters = matters
            || term.op == Op::LowAddress
            || term.op == Op::Deref && widest(types, &term.ty).is_some();
    });
    matters
}

/// The alignment that each element of a buffer has, if that is more than its type asks for.
fn widest(types: &Types, ty: &Type) -> Option<usize> {
    (matches!(ty, Type::Array(..) | Type::Named(_)) && !types.is_empty(ty)).then_some(())?;
    let (size, align) = types.size_and_align(ty);
    Some(1 << size.trailing_zeros().min(ALIGNMENT.ilog2())).filter(|&widest| widest > align)
}

impl Walker<'_, '_> {
    pub(super) fn is_followed_pointer(&self, ty: &Type) -> bool {
        self.follows_pointers && ty.is_thin_pointer()
    }

    /// `improved`, which stands for a pointer to a `target`, with its alignment if that is of use.
    pub(super) fn aligned(&mut self, pointer: &Term, improved: Term, target: &Type) -> Term {
        let is_thorough = self.follows_pointers && self.most_effort == Effort::Launch;
        let Some(align) = is_thorough.then(|| widest(self.types, target)).flatten() else {
            return improved;
        };
        let bits = self
            .low_bits(pointer)
            .map(&|product, factor| (product, factor.rem_euclid(align as i128)));
        let rest = self.solver.apply(Operation::Remainder, &bits, &Poly::constant(align as i128));
        match rest.is_uniform() && self.solver.settles(&rest, Relation::Zero) {
            true => improved.apply(Op::Aligned(align), improved.ty.clone()),
            false => improved,
        }
    }

    pub(super) fn low_bits(&mut self, pointer: &Term) -> Poly {
        if let Some(offset) = self.offset(pointer) {
            let bits = Meaning::Input(offset, Scalar::U64, ALIGNMENT as u64 - 1);
            return self.solver.atom(bits, Interval::new(0, ALIGNMENT - 1));
        }
        match (&pointer.op, &pointer.args[..], &pointer.ty) {
            (Op::Variable(id), ..) if self.follows(*id) => {
                self.state.get(*id).map_or(Poly::LOST, |number| number.poly.clone())
            }
            (Op::Shared(offset), ..) => Poly::constant(*offset as i128),
            (Op::Cast, [from], _) if self.is_followed_pointer(&from.ty) => self.low_bits(from),
            (Op::Offset, [start, count], Type::Ref(to) | Type::Ptr(to))
                if !self.types.is_empty(to) =>
            {
                let count = self.value(count, Effort::Launch).number.poly;
                self.low_bits(start).plus_times(self.types.size_and_align(to).0 as i128, &count)
            }
            _ => Poly::LOST,
        }
    }
}

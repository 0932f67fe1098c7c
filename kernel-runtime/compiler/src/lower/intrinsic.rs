//! Calls of intrinsics. Those that indices and pointers pass through become plain terms and
//! statements, which the optimiser and the prover can follow.

use super::{Body, Lowered, Value};
use crate::description::{Function, Scalar};
use crate::ir::{Action, Binary, Comparison, Count, Effects, Group, Intrinsic, Op, Position, Term};
use crate::listing::Listing;
use crate::types::Type;
use Intrinsic::*;

impl Body<'_> {
    pub(super) fn intrinsic(
        &mut self,
        function: &Function,
        intrinsic: Intrinsic,
        mut arguments: Vec<Value>,
    ) -> Lowered {
        let (ty, _) = self.signature(function, 0)?;
        self.check_intrinsic(intrinsic, &arguments, &ty)?;
        if intrinsic.repeats_operands() {
            arguments = arguments.into_iter().map(|argument| self.reusable(argument)).list();
        }
        let args = self.operands(function, intrinsic, &arguments);
        match intrinsic {
            Unroll => {
                self.unroll = arguments.first().and_then(Value::known);
                Ok(Value::unit())
            }
            WarpIsWhole | BlockIsWhole => {
                let group = if intrinsic == WarpIsWhole { Group::Warp } else { Group::Block };
                Ok(self.declared(None, &ty, Some(Term::nullary(Op::IsWhole(group), Type::BOOL))))
            }
            _ if intrinsic.effects().is_ordered() => self.effect(intrinsic, &ty, args),
            _ => {
                let term = self.shared_slice(function, intrinsic, &ty);
                let term = term.or_else(|| self.plain(intrinsic, &ty, &args));
                let term = term.unwrap_or_else(|| Term::intrinsic(intrinsic, ty.clone(), args));
                Ok(Value { ty, ..Value::derived(term, &arguments).computed() })
            }
        }
    }

    /// The arguments, and then the offset and the size of any shared memory that it needs.
    fn operands(&self, function: &Function, intrinsic: Intrinsic, given: &[Value]) -> Vec<Term> {
        // A slice's length would otherwise stay alive, and keep the slice in one piece.
        let ignores_len = matches!(intrinsic, LoadsTilesFrom | LoadTile | StorePair | CopyAsync);
        let given = given.iter().map(|Value { term, .. }| match term.ty.slice_element() {
            Some(_) if ignores_len => term.ptr(),
            _ => term.clone(),
        });
        let mut operands = given.list();
        if let Some([offset, bytes, _]) = self.shared_array(function) {
            operands.push(Term::usize(offset));
            operands.push(Term::usize(bytes));
        }
        operands
    }

    fn effect(&mut self, intrinsic: Intrinsic, ty: &Type, args: Vec<Term>) -> Lowered {
        self.effects += 1;
        self.touches_memory = true;
        let target = |pointer: &Term| match &pointer.ty {
            Type::Ref(to) => pointer.apply(Op::Deref, (**to).clone()),
            _ => pointer.apply(Op::Deref, ty.clone()),
        };
        match (intrinsic, &args[..]) {
            (NoteReads, _) => {}
            (_, [pointer, ..]) if self.points_to_no_data(pointer) => return Ok(Value::zero(ty)),
            (CellGet, [cell]) => {
                // As for an item of `iter`.
                if self.is_library() {
                    self.note_copy(ty);
                }
                return Ok(self.declared(None, ty, Some(target(cell))));
            }
            (CellSet, [cell, value]) => self.push(Action::Assign(target(cell), value.clone())),
            (SetReference, [option, reference]) => {
                let option = target(option);
                let values = [Term::int(1, Scalar::U32), reference.clone()];
                let members = self.context.types.members(&option.ty);
                for (index, (member, value)) in members.iter().zip(&values).enumerate() {
                    self.push(Action::Assign(option.part(index, member), value.clone()));
                }
            }
            (Unreachable, _) => return self.jump(Action::Unreachable),
            _ => {
                let has = |effects| intrinsic.effects().intersects(effects);
                let result = self.evaluate_now(Term::intrinsic(intrinsic, ty.clone(), args));
                if has(Effects::ATOMIC_READ) {
                    self.atomic_reads.add(&result);
                }
                self.barriers += usize::from(has(Effects::BARRIER));
                let is_collective =
                    has(Effects::BARRIER | Effects::WARP | Effects::FENCE | Effects::ASYNC);
                self.collectives += usize::from(is_collective);
                return Ok(result);
            }
        }
        Ok(Value::unit())
    }

    /// Such a type takes up room on a GPU, where Rust gives it none.
    fn points_to_no_data(&self, pointer: &Term) -> bool {
        matches!(&pointer.ty, Type::Ref(to) | Type::Ptr(to) if self.context.types.is_empty(to))
    }

    /// A pure intrinsic's result, if other terms can say it.
    fn plain(&self, intrinsic: Intrinsic, ty: &Type, args: &[Term]) -> Option<Term> {
        let types = &self.context.types;
        let build = |parts: Vec<Term>| Term::new(Op::Build, ty.clone(), parts);
        let converted = |pointer: Term, to: &Type| match is_spelled_alike(&pointer.ty, to) {
            true => pointer,
            false => pointer.apply(Op::Cast, to.clone()),
        };
        Some(match (intrinsic, args) {
            (Same, [same]) if is_spelled_alike(&same.ty, ty) => same.clone(),
            (Zero, _) => Term::nullary(Op::Zero, ty.clone()),
            (True, _) => Term::int(1, Scalar::Bool),
            (SliceLen, [slice]) => slice.len(),
            (SliceIsEmpty, [slice]) => slice.len().compare(Comparison::Equal, &Term::usize(0)),
            (SlicePointer, [slice]) => converted(slice.ptr(), ty),
            (SliceElement, [slice, _]) if self.points_to_no_data(&slice.ptr()) => {
                converted(slice.ptr(), ty)
            }
            (SlicePart, [slice, _, len]) if self.points_to_no_data(&slice.ptr()) => {
                build(vec![slice.ptr(), len.clone()])
            }
            (SliceElement, [slice, index]) => converted(slice.ptr().with(Op::Offset, index), ty),
            (SlicePart, [slice, start, len]) => {
                build(vec![slice.ptr().with(Op::Offset, start), len.clone()])
            }
            (SliceCast, [slice, len]) => {
                let pointer = ty.slice_element()?.clone().reference();
                build(vec![converted(slice.ptr(), &pointer), len.clone()])
            }
            (SliceFromParts, _) => build(args.into()),
            (SliceOfOne, [only]) => build(vec![only.clone(), Term::usize(1)]),
            (NoReference, _) => {
                let mut payload = Term::nullary(Op::Unset, types.members(ty).get(1)?.ty.clone());
                if payload.ty.slice_element().is_some() {
                    let parts = vec![payload.ptr(), Term::usize(0)];
                    payload = Term::new(Op::Build, payload.ty.clone(), parts);
                }
                build(vec![Term::int(0, Scalar::U32), payload])
            }
            (PointerAdd | PointerSub | WrappingPointerAdd | WrappingPointerSub, [pointer, _]) => {
                self.points_to_no_data(pointer).then(|| pointer.clone())?
            }
            // It asks about a type, so a branch on it parts no threads.
            (ReducesInHardware, [value]) => match value.ty.scalar() {
                Some(scalar @ (Scalar::U32 | Scalar::I32)) => {
                    Term::intrinsic(intrinsic, ty.clone(), vec![Term::int(0, scalar)])
                }
                _ => Term::int(0, Scalar::Bool),
            },
            (LowAddress, [slice]) => slice.ptr().apply(Op::LowAddress, ty.clone()),
            (_, []) => position(intrinsic, ty)?,
            _ => arithmetic(intrinsic, ty, args)?,
        })
    }
}

fn is_spelled_alike(left: &Type, right: &Type) -> bool {
    match (left, right) {
        (Type::Ref(left) | Type::Ptr(left), Type::Ref(right) | Type::Ptr(right)) => left == right,
        _ => left == right,
    }
}

fn position(intrinsic: Intrinsic, ty: &Type) -> Option<Term> {
    let along = |axis| {
        let of = |position| Term::nullary(Op::Position(position, axis), Type::USIZE);
        Some(match intrinsic {
            ThreadIdx => of(Position::Thread),
            BlockIdx => of(Position::Block),
            BlockDim => of(Position::BlockExtent),
            GridDim => of(Position::GridExtent),
            GlobalIdx => {
                let first = of(Position::Block).binary(Binary::Mul, &of(Position::BlockExtent));
                first.binary(Binary::Add, &of(Position::Thread))
            }
            _ => return None,
        })
    };
    Some(match intrinsic {
        WarpSize => Term::nullary(Op::WarpSize, ty.clone()),
        Lane => Term::nullary(Op::Lane, ty.clone()),
        _ => Term::new(Op::Build, ty.clone(), vec![along(0)?, along(1)?, along(2)?]),
    })
}

/// The operations on integers.
fn arithmetic(intrinsic: Intrinsic, ty: &Type, args: &[Term]) -> Option<Term> {
    let first = args.first()?;
    if matches!(intrinsic, Same | Cast) {
        first.ty.scalar().filter(|from| !from.is_float())?;
        return Some(first.cast(ty.integer()?));
    }
    let scalar = first.ty.integer()?;
    let with = |operator| Some(first.binary(operator, &args.get(1)?.cast(scalar)));
    let overflowing = |operator| {
        let parts = vec![with(operator)?, first.overflows(operator, &args[1])];
        Some(Term::new(Op::Build, ty.clone(), parts))
    };
    let count = |count| Some(first.apply(Op::Count(count), ty.clone()));
    let zero = Term::int(0, scalar);
    match intrinsic {
        WrappingAdd => with(Binary::Add),
        WrappingSub => with(Binary::Sub),
        WrappingMul => with(Binary::Mul),
        WrappingNeg => Some(zero.binary(Binary::Sub, first)),
        WrappingShl => Some(first.binary(Binary::Shl, args.get(1)?)),
        WrappingShr => Some(first.binary(Binary::Shr, args.get(1)?)),
        WrappingMulAdd => Some(with(Binary::Mul)?.binary(Binary::Add, args.get(2)?)),
        OverflowingAdd => overflowing(Binary::Add),
        OverflowingSub => overflowing(Binary::Sub),
        OverflowingMul => overflowing(Binary::Mul),
        CountOnes => count(Count::Ones),
        LeadingZeros => count(Count::LeadingZeros),
        TrailingZeros => count(Count::TrailingZeros),
        IsPositive => Some(first.compare(Comparison::Greater, &zero)),
        IsNegative => Some(first.compare(Comparison::Less, &zero)),
        _ => None,
    }
}

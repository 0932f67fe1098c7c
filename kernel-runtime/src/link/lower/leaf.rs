//! Leaves: functions that are one C++ expression. Those that indices and pointers pass through
//! become terms that the optimiser understands, and the others stay text.

use super::{Body, Lowered, Value};
use crate::link::describe::{Function, Need, Scalar};
use crate::link::ir::{Action, Binary, Comparison, Count, Group, Op, Position, Term};
use crate::link::types::Type;

/// How the effects start that no other thread takes part in. Any other may be a warp's or a block's.
const SOLITARY: [&str; 5] = ["rs_fetch_", "rs_load_str", "rs_store_", "rs_read_", "rs_write_"];

impl Body<'_> {
    pub(super) fn leaf(
        &mut self,
        function: &Function,
        ordered: bool,
        mut arguments: Vec<Value>,
    ) -> Lowered {
        if matches!(function.needs[..], [Need::Unroll]) {
            self.unroll = arguments.first().and_then(Value::known);
            return Ok(Value::unit());
        }
        let (ty, _) = self.signature(function, 0)?;
        for (index, argument) in arguments.iter_mut().enumerate() {
            if function.text.matches(&format!("${}", index + 1)).count() > 1 {
                *argument = self.reusable(argument.clone());
            }
        }
        let args: Vec<Term> = arguments.iter().map(|argument| argument.term.clone()).collect();
        let groups = [("rs_warp_is_whole", Group::Warp), ("rs_block_is_whole", Group::Block)];
        if let Some((_, group)) = groups.into_iter().find(|it| it.0 == function.text) {
            return Ok(self.declared(None, &ty, Some(Term::leaf(Op::IsWhole(group), Type::BOOL))));
        } else if !ordered {
            let term = match self.understood(function, &ty, &args)? {
                Some(term) => term,
                None => self.opaque(function, &ty, args)?,
            };
            return Ok(Value { ty, ..Value::derived(term, &arguments).computed() });
        }
        self.effects += 1;
        self.touches_memory = true;
        let result = self.effect(function, &ty, args)?;
        for need in &function.needs {
            match need {
                Need::AtomicRead => self.atomic_reads.add(&result),
                Need::Barrier => self.barriers += 1,
                _ => {}
            }
        }
        Ok(result)
    }

    fn effect(&mut self, function: &Function, ty: &Type, args: Vec<Term>) -> Lowered {
        let target = |pointer: &Term| match &pointer.ty {
            Type::Ref(to) => pointer.apply(Op::Deref, (**to).clone()),
            _ => pointer.apply(Op::Deref, ty.clone()),
        };
        match (function.text, &args[..]) {
            ("(void)0", _) => {}
            ("(*$1)", [cell]) => return Ok(self.declared(None, ty, Some(target(cell)))),
            ("*$1 = $2", [cell, value]) => self.push(Action::Assign(target(cell), value.clone())),
            ("rs_set_some($1, $2)", [option, reference]) => {
                let option = target(option);
                let values = [Term::int(1, Scalar::U32), reference.clone()];
                let members = self.linker.types.members(&option.ty);
                for (index, (member, value)) in members.iter().zip(values).enumerate() {
                    self.push(Action::Assign(option.part(index, member), value));
                }
            }
            ("__builtin_unreachable()", _) => return self.jump(Action::Unreachable),
            _ => {
                let is_solitary = SOLITARY.iter().any(|start| function.text.starts_with(start));
                self.meetings += usize::from(!is_solitary);
                let effect = self.opaque(function, ty, args)?;
                return Ok(self.evaluate_now(effect));
            }
        }
        Ok(Value::unit())
    }

    /// The text itself, in which a slice's parts are operands of their own.
    fn opaque(&mut self, function: &Function, ty: &Type, args: Vec<Term>) -> Lowered<Term> {
        let mut pieces = function.text.split('$');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        let mut operands = Vec::new();
        for piece in pieces {
            let (digit, mut rest) = piece.split_at_checked(1).unwrap_or_default();
            match digit.parse::<usize>() {
                Ok(0) => text += "$0",
                Ok(index) if index <= args.len() => {
                    let mut operand = args[index - 1].clone();
                    if let Some(after) = rest.strip_prefix(".ptr") {
                        (operand, rest) = (operand.ptr(), after);
                    }
                    operands.push(operand);
                    text += &format!("${}", operands.len());
                }
                _ if digit == "S" => text += &self.shared_offset(function)?.to_string(),
                _ if digit == "B" => text += &self.shared_bytes(function)?.to_string(),
                _ => return self.bug("a leaf names an argument that it lacks"),
            }
            text += rest;
        }
        Ok(Term::cpp(&text, ty.clone(), operands))
    }

    fn understood(
        &mut self,
        function: &Function,
        ty: &Type,
        args: &[Term],
    ) -> Lowered<Option<Term>> {
        let build = |parts: Vec<Term>| Term::new(Op::Build, ty.clone(), parts);
        let pointer = || Term::leaf(Op::Zero, ty.clone()).ptr().ty.clone();
        let size = || ty.slice_element().map_or(0, |of| self.linker.types.size_and_align(of).0);
        let usize = |value: usize| Term::int(value as i128, Scalar::Usize);
        let shared = |offset| Term::leaf(Op::Shared(offset), pointer());
        Ok(Some(match (function.text, args) {
            ("$1", [same]) if is_spelled_alike(&same.ty, ty) => same.clone(),
            ("$0{}", _) => Term::leaf(Op::Zero, ty.clone()),
            ("$1.len", [slice]) => slice.len(),
            ("($1.len == 0)", [slice]) => slice.len().compare(Comparison::Equal, &usize(0)),
            ("$1.ptr", [slice]) => slice.ptr(),
            ("(&$1.ptr[$2])" | "($1.ptr + $2)", [slice, index]) => {
                slice.ptr().with(Op::Offset, index)
            }
            ("(($0)($1.ptr + $2))", [slice, index]) => {
                slice.ptr().with(Op::Offset, index).apply(Op::Cast, ty.clone())
            }
            ("$0{$1.ptr + $2, $3}" | "($0{$1.ptr + $2, $3})", [slice, start, len]) => {
                build(vec![slice.ptr().with(Op::Offset, start), len.clone()])
            }
            ("$0{(decltype($0::ptr))$1.ptr, $2}" | "rs_regrouped<$0>($1, $2)", [slice, len]) => {
                build(vec![slice.ptr().apply(Op::Cast, pointer()), len.clone()])
            }
            ("$0{$1, $2}", [_, _]) if ty.slice_element().is_some() => build(args.into()),
            ("$0{$1, 1}", [only]) => build(vec![only.clone(), usize(1)]),
            ("rs_none<$0>()", _) => {
                let members = self.linker.types.members(ty);
                let Some(payload) = members.get(1).map(|member| &member.ty) else {
                    return Ok(None);
                };
                let unset = Term::leaf(Op::Unset, payload.clone());
                let with_len =
                    || Term::new(Op::Build, payload.clone(), vec![unset.ptr(), usize(0)]);
                let payload = payload.slice_element().map_or(unset.clone(), |_| with_len());
                build(vec![Term::int(0, Scalar::U32), payload])
            }
            ("rs_shared_array<$0>($S, $B)", _) if size() > 0 => {
                let len = usize(self.shared_bytes(function)? / size());
                build(vec![shared(self.shared_offset(function)?), len])
            }
            ("rs_shared_rest<$0>($S)", _) if size() > 0 => {
                let offset = self.shared_offset(function)?;
                let all =
                    Term::leaf(Op::SharedBytes, Type::Scalar(Scalar::U32)).cast(Scalar::Usize);
                let len =
                    all.binary(Binary::Sub, &usize(offset)).binary(Binary::Div, &usize(size()));
                build(vec![shared(offset), len])
            }
            // It asks about a type, so a branch on it parts no threads.
            ("rs_reduces_in_hardware($1)", [value]) => match value.ty.scalar() {
                Some(scalar @ (Scalar::U32 | Scalar::I32)) => {
                    Term::cpp(function.text, ty.clone(), vec![Term::int(0, scalar)])
                }
                _ => Term::int(0, Scalar::Bool),
            },
            ("rs_low_address($1.ptr)", [slice]) => slice.ptr().apply(Op::LowAddress, ty.clone()),
            (text, []) => return Ok(position(text, ty)),
            (text, _) => return Ok(arithmetic(text, ty, args)),
        }))
    }
}

fn is_spelled_alike(left: &Type, right: &Type) -> bool {
    match (left, right) {
        (Type::Ref(left) | Type::Ptr(left), Type::Ref(right) | Type::Ptr(right)) => left == right,
        _ => left == right,
    }
}

fn position(text: &str, ty: &Type) -> Option<Term> {
    let of = |position, axis| Term::leaf(Op::Position(position, axis), Type::USIZE);
    let along = |axis| match text.strip_prefix("$0{rs_")?.split_once("_x, ")?.0 {
        "thread_idx" => Some(of(Position::Thread, axis)),
        "block_idx" => Some(of(Position::Block, axis)),
        "block_extent" => Some(of(Position::BlockExtent, axis)),
        "grid_extent" => Some(of(Position::GridExtent, axis)),
        "global_idx" => {
            let first =
                of(Position::Block, axis).binary(Binary::Mul, &of(Position::BlockExtent, axis));
            Some(first.binary(Binary::Add, &of(Position::Thread, axis)))
        }
        _ => None,
    };
    Some(match text {
        "(($0)0)" if ty.scalar().is_some() => Term::leaf(Op::Zero, ty.clone()),
        "rs_warp_size" => Term::leaf(Op::WarpSize, ty.clone()),
        "(rs_lane() % rs_warp_size)" => Term::leaf(Op::Lane, ty.clone()),
        _ => Term::new(Op::Build, ty.clone(), vec![along(0)?, along(1)?, along(2)?]),
    })
}

fn arithmetic(text: &str, ty: &Type, args: &[Term]) -> Option<Term> {
    let integer = |ty: &Type| ty.scalar().filter(|scalar| scalar.is_integer());
    let first = args.first()?;
    if matches!(text, "$1" | "(($0)$1)" | "((usize)$1)" | "((u32)$1)" | "rs_narrow<$0>($1)") {
        return Some(first.cast(integer(ty)?))
            .filter(|_| first.ty.scalar().is_some_and(|it| !it.is_float()));
    }
    let scalar = integer(&first.ty)?;
    let with = |operator| Some(first.binary(operator, &args.get(1)?.cast(scalar)));
    let overflowing = |operator| {
        Some(Term::new(
            Op::Build,
            ty.clone(),
            vec![with(operator)?, first.overflows(operator, &args[1])],
        ))
    };
    let count = |count| Some(first.apply(Op::Count(count), ty.clone()));
    let zero = Term::int(0, scalar);
    args.iter().try_for_each(|arg| integer(&arg.ty).map(drop))?;
    match text {
        "rs_wrapping_add($1, $2)"
        | "rs_wrapping_add<$0>($1, $2)"
        | "rs_wrapping_add($1, ($0)$2)"
        | "(($0)((rs_Unsigned<$0>::type)$1 + $2))"
        | "(($0)($1 + $2))" => with(Binary::Add),
        "rs_wrapping_sub($1, $2)"
        | "rs_wrapping_sub($1, ($0)$2)"
        | "(($0)((rs_Unsigned<$0>::type)$1 - $2))"
        | "(($0)($1 - $2))" => with(Binary::Sub),
        "rs_wrapping_mul($1, $2)" | "(($0)($1 * $2))" => with(Binary::Mul),
        "rs_wrapping_sub(($0)0, $1)" => Some(zero.binary(Binary::Sub, first)),
        "rs_wrapping_shl($1, $2)" => Some(first.binary(Binary::Shl, args.get(1)?)),
        "rs_wrapping_shr($1, $2)" => Some(first.binary(Binary::Shr, args.get(1)?)),
        "($1 * $2 + $3)" => Some(with(Binary::Mul)?.binary(Binary::Add, args.get(2)?)),
        "$0{rs_wrapping_add($1, $2), rs_add_overflows($1, $2)}" => overflowing(Binary::Add),
        "$0{rs_wrapping_sub($1, $2), rs_sub_overflows($1, $2)}" => overflowing(Binary::Sub),
        "$0{rs_wrapping_mul($1, $2), rs_mul_overflows($1, $2)}" => overflowing(Binary::Mul),
        "rs_count_ones($1)" => count(Count::Ones),
        "rs_leading_zeros($1)" => count(Count::LeadingZeros),
        "rs_trailing_zeros($1)" => count(Count::TrailingZeros),
        "($1 > 0)" => Some(first.compare(Comparison::Greater, &zero)),
        "($1 < 0)" => Some(first.compare(Comparison::Less, &zero)),
        _ => None,
    }
}

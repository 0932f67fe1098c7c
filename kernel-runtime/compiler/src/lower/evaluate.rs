//! Works out the value of a term that depends on nothing but constants.

use super::Body;
use crate::description::Scalar;
use crate::ir::{Action, Binary, Comparison, Inlining, Intrinsic, Op, Term, VariableId};
use crate::listing::Listing;
use crate::types::Type;
use rustc_hash::FxHashMap;
use std::cmp::Ordering;

type Variables<'a> = &'a dyn Fn(VariableId) -> Option<Term>;

impl Body<'_> {
    /// The term as a static initialiser, which is made of literals and the addresses of statics.
    pub(super) fn evaluated(&self, term: &Term, variables: Variables<'_>) -> Option<Term> {
        match term.op {
            Op::Variable(id) => return variables(id),
            Op::Static(index) => return Some(self.context.unit.statics[index].1.clone()),
            Op::Address => {
                let is_fixed = !term.any(&|part| part.variable().is_some());
                let is_static = matches!(term.args[0].base().op, Op::Static(_));
                return (is_static && is_fixed).then(|| term.clone());
            }
            _ => {}
        }
        let args = term.args.iter().map(|arg| self.evaluated(arg, variables));
        let term = term.with_args(args.list_some()?);
        match (&term.op, &term.args[..]) {
            (
                Op::Int(_) | Op::Float(_) | Op::Zero | Op::Build | Op::Variant(_) | Op::Address,
                _,
            ) => Some(term),
            (Op::Cast | Op::Intrinsic(Intrinsic::AddressCast), _) if term.ty.is_pointer() => {
                Some(term)
            }
            (Op::Element, [array, _]) if array.op == Op::Zero => {
                Some(Term::nullary(Op::Zero, term.ty.clone()))
            }
            (Op::Intrinsic(Intrinsic::Select), [index, choices @ ..]) => {
                choices.get(usize::try_from(index.known()?).ok()?).cloned()
            }
            (Op::Call(routine), arguments) => self.result_of(*routine, arguments),
            (_, [first, ..]) if matches!(first.op, Op::Float(_)) => on_floats(&term),
            _ => on_integers(&term),
        }
    }

    /// Runs a function that only builds a value, as those of `core`'s do that rustc promotes.
    fn result_of(&self, routine: usize, arguments: &[Term]) -> Option<Term> {
        let routine = Some(&self.context.unit.routines[routine])
            .filter(|it| it.inlining == Inlining::Always)?;
        let mut values = FxHashMap::default();
        let given = routine.params.iter().zip(arguments);
        given.each(|(&param, argument)| _ = values.insert(param, argument.clone()));
        for stmt in &routine.body {
            let evaluated = |term| self.evaluated(term, &|id| values.get(&id).cloned());
            match &stmt.action {
                Action::Assign(place, value) => {
                    _ = values.insert(place.variable()?, evaluated(value)?)
                }
                Action::Return(value) => return evaluated(value.as_ref()?),
                _ => return None,
            }
        }
        None
    }
}

/// An `f32` is widened, since rounding twice gives the same result for these operations.
fn float(term: &Term) -> Option<f64> {
    let Op::Float(bits) = term.op else { return None };
    let is_single = term.ty == Type::Scalar(Scalar::F32);
    Some(if is_single { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) })
}

fn rounded(single: f32, double: f64, scalar: Scalar) -> Term {
    let bits = if scalar == Scalar::F32 { single.to_bits().into() } else { double.to_bits() };
    Term::nullary(Op::Float(bits), Type::Scalar(scalar))
}

fn compared(comparison: Comparison, order: Option<Ordering>) -> Term {
    let holds =
        order.map_or(comparison == Comparison::Unequal, |it| comparison.holds(it as i128, 0));
    Term::int(holds.into(), Scalar::Bool)
}

fn on_floats(term: &Term) -> Option<Term> {
    let (to, a, b) = (term.ty.scalar()?, float(&term.args[0])?, term.args.get(1).and_then(float));
    let result = match term.op {
        Op::Cast => a,
        Op::Binary(Binary::Add) => a + b?,
        Op::Binary(Binary::Sub) => a - b?,
        Op::Binary(Binary::Mul) => a * b?,
        Op::Binary(Binary::Div) => a / b?,
        Op::Intrinsic(Intrinsic::Fmod) => a % b?,
        Op::Intrinsic(Intrinsic::FloatNeg) => -a,
        Op::Intrinsic(Intrinsic::Saturate) if to.is_signed() => {
            return Some(Term::int((a as i128).clamp(to.min(), to.max()), to));
        }
        Op::Intrinsic(Intrinsic::Saturate) => {
            return Some(Term::int((a as u128).min(to.max().cast_unsigned()).cast_signed(), to));
        }
        Op::Compare(comparison) => return Some(compared(comparison, a.partial_cmp(&b?))),
        _ => return None,
    };
    Some(rounded(result as f32, result, to))
}

/// What a term does not fold by itself: 128 bits, `bool`, `char` and casts to floats.
fn on_integers(term: &Term) -> Option<Term> {
    let integer = |term: &Term| if let Op::Int(value) = term.op { Some(value) } else { None };
    let (first, to) = (term.args.first()?, term.ty.scalar()?);
    let (a, is_signed) = (integer(first)?, first.ty.scalar()?.is_signed());
    let b = term.args.get(1).and_then(integer).unwrap_or_default();
    let (unsigned_a, unsigned_b) = (a.cast_unsigned(), b.cast_unsigned());
    let result = match term.op {
        Op::Cast if to.is_float() && is_signed => return Some(rounded(a as f32, a as f64, to)),
        Op::Cast if to.is_float() => {
            return Some(rounded(unsigned_a as f32, unsigned_a as f64, to));
        }
        Op::Cast => a,
        Op::Compare(comparison) => {
            let order = if is_signed { a.cmp(&b) } else { unsigned_a.cmp(&unsigned_b) };
            return Some(compared(comparison, Some(order)));
        }
        Op::Binary(Binary::Add) => a.wrapping_add(b),
        Op::Binary(Binary::Sub) => a.wrapping_sub(b),
        Op::Binary(Binary::Mul) => a.wrapping_mul(b),
        Op::Binary(Binary::Shl) => a.wrapping_shl(b as u32),
        Op::Binary(Binary::Shr) if is_signed => a.wrapping_shr(b as u32),
        Op::Binary(Binary::Shr) => unsigned_a.wrapping_shr(b as u32).cast_signed(),
        Op::Binary(Binary::Div) if !is_signed => unsigned_a.checked_div(unsigned_b)?.cast_signed(),
        Op::Binary(Binary::Rem) if !is_signed => unsigned_a.checked_rem(unsigned_b)?.cast_signed(),
        Op::Binary(operator) => operator.apply(a, b)?,
        _ => return None,
    };
    Some(Term::int(result, to))
}

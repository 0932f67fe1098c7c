//! Operations on integers.

use super::Walker;
use super::solver::{Effort, Operation, Poly};
use super::state::Number;
use super::value::{Value, followed};
use crate::description::Scalar;
use crate::ir::{Binary, Comparison, Op, Term};
use crate::listing::Listing;

/// The operands of an operation, whose result has the type `scalar`.
struct Operands {
    a: Value,
    b: Value,
    scalar: Scalar,
    effort: Effort,
}

impl Operands {
    /// The operation on the operands' low 32 bits, widened again.
    fn in_32_bits(&self, op: Op, by_way_of: Scalar, poly: Poly) -> Value {
        let narrow = self.a.term.cast(by_way_of).with(op, &self.b.term.cast(by_way_of));
        Value {
            term: narrow.cast(Scalar::I32).cast(self.scalar),
            number: Number { poly, is_small: true },
        }
    }

    fn as_written(&self, operator: Binary, poly: Poly) -> Value {
        Value { term: self.a.term.binary(operator, &self.b.term), number: poly.into() }
    }
}

impl Walker<'_, '_> {
    /// All the operands are of types that are followed.
    pub(super) fn operation(
        &mut self,
        term: &Term,
        scalar: Scalar,
        mut args: Vec<Value>,
        effort: Effort,
    ) -> Value {
        let rebuilt = term.with_args(args.iter().map(|arg| arg.term.clone()).list());
        let second = if args.len() == 2 { args.pop() } else { None };
        let (Some(mut a), Some(from)) = (args.pop(), followed(&term.args[0].ty)) else {
            return Value { term: rebuilt, number: Poly::LOST.into() };
        };
        let number = match (&term.op, second) {
            (Op::Cast, _) if from == Scalar::Bool => a.number,
            (Op::Cast, _) if scalar.bits() <= from.bits() => self.as_guarded(a.number, scalar),
            (Op::Cast, _) => {
                let poly = self.exact(&mut a, effort);
                let is_small = a.number.is_small && poly == a.number.poly;
                self.as_guarded(Number { poly, is_small }, scalar)
            }
            (Op::Not, _) => {
                a.number.poly.affine(-1, if scalar.is_signed() { -1 } else { scalar.max() }).into()
            }
            (Op::Count(count), _) => {
                self.solver.apply_to(Operation::Count(*count, from.bits()), &a.number.poly).into()
            }
            (Op::Binary(operator), Some(b)) => {
                return self.binary(*operator, Operands { a, b, scalar, effort });
            }
            (Op::Compare(comparison), Some(b)) => {
                return self.compare(*comparison, Operands { a, b, scalar: from, effort });
            }
            (Op::Overflows(operator), Some(mut b)) => {
                let result =
                    combined(*operator, &self.exact(&mut a, effort), &self.exact(&mut b, effort));
                let above = self.solver.at_least_zero(&result.affine(1, -from.min()), effort);
                let below = self.solver.at_least_zero(&result.affine(-1, from.max()), effort);
                self.solver.both(&above, &below).affine(-1, 1).into()
            }
            _ => Poly::LOST.into(),
        };
        Value { term: rebuilt, number }
    }

    fn compare(
        &mut self,
        comparison: Comparison,
        Operands { mut a, mut b, scalar, effort }: Operands,
    ) -> Value {
        let (left, right) = (self.exact(&mut a, effort), self.exact(&mut b, effort));
        let difference = left.minus(&right);
        self.compared.iter_mut().each(|all| all.push(difference.clone()));
        let poly = match comparison {
            Comparison::Equal => self.solver.is_zero(&difference, effort),
            Comparison::Unequal => self.solver.is_zero(&difference, effort).affine(-1, 1),
            Comparison::Less => self.solver.at_least_zero(&difference.opposite(), effort),
            Comparison::AtMost => self.solver.at_least_zero(&difference.negated(), effort),
            Comparison::Greater => self.solver.at_least_zero(&difference.affine(1, -1), effort),
            Comparison::AtLeast => self.solver.at_least_zero(&difference, effort),
        };
        // A `u32` gains only if it is a counter, which then has no cast in its loop's test.
        let is_order = !matches!(comparison, Comparison::Equal | Comparison::Unequal);
        let gains = scalar.bits() == 64 || is_order && (a.number.is_small || b.number.is_small);
        let are_small = gains && self.is_small(&mut a, effort) && self.is_small(&mut b, effort);
        let mut fits = |poly: &Poly| self.solver.proves(&poly.affine(-1, u32::MAX.into()), effort);
        let by_way_of = match are_small {
            _ if effort < Effort::Launch || poly.known().is_some() => scalar,
            true if scalar.is_signed() || left == a.number.poly && right == b.number.poly => {
                Scalar::I32
            }
            // Widening two `i32`s keeps the order that their bits have without a sign.
            true => Scalar::U32,
            false if scalar.bits() == 64 && !scalar.is_signed() && fits(&left) && fits(&right) => {
                Scalar::U32
            }
            false => scalar,
        };
        let term = a.term.cast(by_way_of).compare(comparison, &b.term.cast(by_way_of));
        Value { term, number: poly.into() }
    }

    fn binary(&mut self, operator: Binary, it: Operands) -> Value {
        let (a, b) = (&it.a.number.poly, &it.b.number.poly);
        match operator {
            Binary::And if it.scalar == Scalar::Bool => {
                it.as_written(operator, self.solver.both(a, b))
            }
            Binary::Or if it.scalar == Scalar::Bool => {
                let neither = self.solver.both(&a.affine(-1, 1), &b.affine(-1, 1));
                it.as_written(operator, neither.affine(-1, 1))
            }
            _ if it.scalar == Scalar::Bool => it.as_written(operator, Poly::LOST),
            Binary::Add | Binary::Sub | Binary::Mul => self.ring(operator, it),
            Binary::Div | Binary::Rem => self.divide(operator, it),
            Binary::Shl | Binary::Shr => self.shift(operator, it),
            Binary::And | Binary::Or | Binary::Xor => self.bitwise(operator, it),
        }
    }

    fn are_small(&mut self, it: &mut Operands) -> bool {
        it.effort == Effort::Launch
            && self.is_small(&mut it.a, it.effort)
            && self.is_small(&mut it.b, it.effort)
    }

    /// A signed operation that cannot overflow lets the vendors' compilers turn an index into a pointer.
    fn ring(&mut self, operator: Binary, mut it: Operands) -> Value {
        let mut result =
            it.as_written(operator, combined(operator, &it.a.number.poly, &it.b.number.poly));
        match self.are_small(&mut it) && self.is_small(&mut result, it.effort) {
            true => it.in_32_bits(Op::Exact(operator), Scalar::I32, result.number.poly),
            false => result,
        }
    }

    fn divide(&mut self, operator: Binary, mut it: Operands) -> Value {
        let (a, b) = (self.exact(&mut it.a, it.effort), self.exact(&mut it.b, it.effort));
        // The divisor has been checked for zero.
        let is_signed = it.scalar.is_signed();
        if is_signed && !self.solver.proves(&b, it.effort) {
            return it.as_written(operator, Poly::LOST);
        } else if is_signed && !self.solver.proves(&a, it.effort) {
            let result = self.unknown(it.scalar).poly;
            if operator == Binary::Rem {
                self.solver.note(b.plus(&result).affine(1, -1));
                self.solver.note(b.minus(&result).affine(1, -1));
            }
            return it.as_written(operator, result);
        }
        let result = match operator {
            Binary::Div => self.quotient(&a, &b),
            _ => self.remainder(&it.a.number.poly, Some(&a), &b, it.scalar),
        };
        let is_plain = a == it.a.number.poly && b == it.b.number.poly;
        match is_plain && self.are_small(&mut it) {
            true => it.in_32_bits(Op::Binary(operator), Scalar::U32, result),
            false => it.as_written(operator, result),
        }
    }

    /// For a dividend that is at least zero and a divisor that is more.
    fn quotient(&mut self, a: &Poly, b: &Poly) -> Poly {
        let quotient = a.over(b).unwrap_or_else(|| self.solver.apply(Operation::Quotient, a, b));
        let rest = a.minus(&quotient.times(b));
        self.solver.note(quotient.clone());
        self.solver.note(b.minus(&rest).affine(1, -1));
        if b.known().is_none() {
            self.solver.note(a.minus(&quotient));
        }
        self.solver.note(rest);
        quotient
    }

    /// For a positive divisor. `natural` is the dividend, if that is known and at least zero.
    fn remainder(&mut self, a: &Poly, natural: Option<&Poly>, b: &Poly, scalar: Scalar) -> Poly {
        // What wrapping adds is a multiple of any smaller power of two.
        let power = b.known().filter(|b| b.count_ones() == 1 && *b <= 1 << scalar.bits());
        let dividend = match (power, natural) {
            (Some(power), _) => a.map(&|product, factor| (product, factor.rem_euclid(power))),
            (None, natural) => natural.cloned().unwrap_or(Poly::LOST),
        };
        let remainder = self.solver.apply(Operation::Remainder, &dividend, b);
        natural.into_iter().each(|a| self.solver.note(a.minus(&remainder)));
        self.solver.note(b.minus(&remainder).affine(1, -1));
        remainder
    }

    fn shift(&mut self, operator: Binary, mut it: Operands) -> Value {
        let (last, effort) = (i128::from(it.scalar.bits() - 1), it.effort);
        let mut count = self.exact(&mut it.b, effort);
        if !self.solver.proves(&count, effort)
            || !self.solver.proves(&count.affine(-1, last), effort)
        {
            count = self.remainder(&count, None, &Poly::constant(last + 1), Scalar::U64);
        }
        let power = self.solver.apply_to(Operation::Power, &count);
        if !power.is_uniform() {
            let most = self.solver.highest(&count, effort);
            let most = self.solver.apply_to(Operation::Power, &most);
            self.solver.note(most.minus(&power));
        }
        let mut result = match operator {
            Binary::Shl => it.as_written(operator, it.a.number.poly.times(&power)),
            _ if !self.is_exact(&mut it.a, effort) => {
                let a = self.exact(&mut it.a, Effort::Glance);
                let is_natural = !it.scalar.is_signed();
                let result = if is_natural { self.quotient(&a, &power) } else { Poly::LOST };
                return it.as_written(operator, result);
            }
            _ if !self.solver.proves(&it.a.number.poly, effort) => {
                it.as_written(operator, Poly::LOST)
            }
            _ => it.as_written(operator, self.quotient(&it.a.number.poly, &power)),
        };
        let is_narrow = effort == Effort::Launch
            && self.is_small(&mut it.a, effort)
            && self.solver.proves(&count.affine(-1, 30), effort)
            && self.is_small(&mut result, effort);
        match power.known().filter(|_| operator == Binary::Shl) {
            _ if !is_narrow => result,
            Some(factor) => {
                it.b.term = Term::int(factor, Scalar::I32);
                it.in_32_bits(Op::Exact(Binary::Mul), Scalar::I32, result.number.poly)
            }
            None => it.in_32_bits(Op::Binary(operator), Scalar::I32, result.number.poly),
        }
    }

    fn bitwise(&mut self, operator: Binary, mut it: Operands) -> Value {
        let effort = it.effort;
        let mut natural = |side: &mut Value| {
            let is_natural =
                self.is_exact(side, effort) && self.solver.proves(&side.number.poly, effort);
            is_natural.then(|| side.number.poly.clone())
        };
        let (a, b) = (natural(&mut it.a), natural(&mut it.b));
        let mask = b.as_ref().and_then(Poly::known).filter(|mask| (mask + 1).count_ones() == 1);
        let result = match mask.filter(|_| operator == Binary::And) {
            Some(mask) => {
                self.remainder(&it.a.number.poly, a.as_ref(), &Poly::constant(mask + 1), it.scalar)
            }
            None => self.solver.apply(
                Operation::Bits(operator, it.scalar),
                &it.a.number.poly,
                &it.b.number.poly,
            ),
        };
        let is_narrow = match (operator, &a, &b) {
            (Binary::And, ..) => {
                for side in a.iter().chain(&b) {
                    self.solver.note(result.clone());
                    self.solver.note(side.minus(&result));
                }
                let effort = if it.scalar.bits() == 64 { effort } else { Effort::Glance };
                b.is_some() && self.is_small(&mut it.b, effort)
                    || a.is_some() && self.is_small(&mut it.a, effort)
            }
            (_, Some(a), Some(b)) => {
                let (most_a, most_b) =
                    (self.solver.highest(a, effort), self.solver.highest(b, effort));
                let ones = self.solver.apply(Operation::Ones, &most_a, &most_b);
                self.solver.note(result.clone());
                self.solver.note(a.plus(b).minus(&result));
                self.solver.note(ones.minus(&result));
                self.are_small(&mut it)
            }
            _ => false,
        };
        match is_narrow && effort == Effort::Launch && it.scalar.bits() >= 32 {
            true => it.in_32_bits(Op::Binary(operator), Scalar::I32, result),
            false => it.as_written(operator, result),
        }
    }
}

/// The sum, difference or product.
fn combined(operator: Binary, a: &Poly, b: &Poly) -> Poly {
    match operator {
        Binary::Add => a.plus(b),
        Binary::Sub => a.minus(b),
        Binary::Mul => a.times(b),
        _ => Poly::LOST,
    }
}

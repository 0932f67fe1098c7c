//! Operators: Rust's checks for scalars, and a call for everything else.

use super::addresses::Use;
use super::{Body, Lowered, Value, continues};
use crate::description::{Hole, Scalar};
use crate::ir::{Action, Binary, Comparison, Intrinsic, Op, Term};
use crate::template::{Expr, HoleId, PlaceUse};
use crate::types::Type;

impl Value {
    pub fn compare(&self, comparison: Comparison, right: &Self) -> Self {
        Self::derived(self.term.compare(comparison, &right.term), [self, right])
    }
}

fn is_scalar(value: &Value) -> bool {
    matches!(value.ty.peeled(), Type::Scalar(_))
}

impl Body<'_> {
    pub(super) fn unary(
        &mut self,
        operator: &str,
        hole: Option<HoleId>,
        operand: &Expr,
    ) -> Lowered {
        let operand = self.expr(operand)?;
        let Some(scalar) = operand.ty.peeled().scalar() else {
            return self.call_with(self.callee_hole(hole)?, vec![operand]);
        };
        let mut operand = operand.peeled();
        let term = match operator {
            "!" => operand.term.not(),
            _ if scalar.is_float() => {
                Term::intrinsic(Intrinsic::FloatNeg, operand.ty.clone(), vec![operand.term.clone()])
            }
            _ => {
                let zero = Term::int(0, scalar);
                if self.caller.overflow_checks {
                    operand = self.reusable(operand);
                    let min = Term::int(scalar.min(), scalar);
                    let overflows = operand.term.compare(Comparison::Equal, &min);
                    self.check(overflows, "attempt to negate with overflow")?;
                }
                zero.binary(Binary::Sub, &operand.term)
            }
        };
        Ok(Value::derived(term, [&operand]))
    }

    pub(super) fn binary(
        &mut self,
        operator: &str,
        hole: Option<HoleId>,
        left: &Expr,
        right: &Expr,
    ) -> Lowered {
        if let Some(comparison) = Comparison::parse(operator) {
            return self.comparison(comparison, hole, left, right);
        }
        match operator {
            "&&" | "||" => self.short_circuit(operator, left, right),
            "=" => {
                let value = self.expr(right)?;
                let then = self.now();
                let place = self.place(left, PlaceUse::Write)?;
                self.check_not_lent(&place.term)?;
                let value = self.as_of(then, value);
                let value = self.coerce(value, &place.ty)?;
                self.assign(&place, &value);
                Ok(Value::unit())
            }
            _ if operator.ends_with('=') => {
                self.compound(&operator[..operator.len() - 1], hole, left, right)?;
                Ok(Value::unit())
            }
            _ => {
                let operands = self.in_order(2, &mut |this, i| this.expr([left, right][i]))?;
                if operands.iter().all(is_scalar) {
                    let operand = |index: usize| operands[index].clone().peeled();
                    self.arithmetic(operator, operand(0), operand(1))
                } else {
                    self.call_with(self.callee_hole(hole)?, operands)
                }
            }
        }
    }

    fn short_circuit(&mut self, operator: &str, left: &Expr, right: &Expr) -> Lowered {
        let left = self.expr(left)?;
        if let Some(known) = left.known() {
            let decides = (known != 0) == (operator == "||");
            return if decides { Ok(left) } else { Ok(self.expr(right)?.copied()) };
        }
        let (mut stmts, right) = self.nested(|this| this.expr(right));
        if let Ok(right) = &right
            && stmts.is_empty()
        {
            let op = if operator == "||" { Op::Either } else { Op::Both };
            return Ok(Value::derived(left.term.with(op, &right.term), [&left, right]));
        }
        let result = self.temporary(&left);
        let assignment = |right: Value| Action::Assign(result.term.clone(), right.term);
        continues(right.map(|right| stmts.push(assignment(right).at(self.location))))?;
        let goes_on = if operator == "||" { result.term.not() } else { result.term.clone() };
        self.push(Action::If(goes_on, stmts, Vec::new()));
        Ok(result)
    }

    fn comparison(
        &mut self,
        comparison: Comparison,
        hole: Option<HoleId>,
        left: &Expr,
        right: &Expr,
    ) -> Lowered {
        let left = self.expr(left)?;
        let then = self.now();
        let right = self.expr_of_type(right, left.ty.peeled())?;
        let is_primitive = |v: &Value| matches!(v.ty.peeled(), Type::Scalar(_) | Type::Ptr(_));
        if is_primitive(&left) && is_primitive(&right) {
            if left.ty.peeled().scalar().is_none() {
                self.note_address(Use::Compares);
            }
            let left = self.as_of(then, left);
            return Ok(left.peeled().compare(comparison, &right.peeled()));
        }
        let Some(hole) = hole else {
            // A constant in a pattern.
            return self.structurally_equal(&left, &right);
        };
        let left = self.place_as_of(then, left);
        let operands =
            vec![self.address_of(left, PlaceUse::Read), self.address_of(right, PlaceUse::Read)];
        self.call_with(self.callee_hole(Some(hole))?, operands)
    }

    /// Rust evaluates the right side first where it knows both to be primitive, and else the left.
    fn compound(
        &mut self,
        operator: &str,
        hole: Option<HoleId>,
        left: &Expr,
        right: &Expr,
    ) -> Lowered<()> {
        let is_cell = matches!(left, Expr::Builtin("cell", _));
        if hole.is_some_and(|hole| matches!(self.hole(hole), Hole::Absent)) {
            let value = self.expr(right)?;
            let then = self.now();
            let place = self.place(left, PlaceUse::Write)?;
            let value = self.as_of(then, value);
            return self.update(operator, &place, value);
        }
        let place = self.place(left, PlaceUse::Write)?;
        let place = self.pinned(self.mark(), place);
        // Other threads may write a cell, so the impl works on a copy. As on the CPU, it is taken
        // before the right operand, which may write the cell too.
        let copy = is_cell.then(|| Value { stable: false, ..self.temporary(&place) });
        let target = copy.clone().unwrap_or(place.clone());
        let value = self.expr(right)?;
        if is_scalar(&value) && place.ty.scalar().is_some() {
            self.update(operator, &target, value.peeled())?;
        } else {
            let address = self.address_of(target, PlaceUse::Write);
            self.call_with(self.callee_hole(hole)?, vec![address, value])?;
        }
        copy.inspect(|copy| self.assign(&place, copy));
        Ok(())
    }

    fn update(&mut self, operator: &str, place: &Value, value: Value) -> Lowered<()> {
        let result = self.arithmetic(operator, place.clone(), value)?;
        self.assign(place, &result);
        Ok(())
    }

    fn arithmetic(&mut self, operator: &str, mut left: Value, mut right: Value) -> Lowered {
        let (Some(scalar), Some(operator)) = (left.ty.scalar(), Binary::parse(operator)) else {
            return self.bug("an operand is no scalar");
        };
        if scalar.is_integer() {
            self.check_arithmetic(operator, scalar, &mut left, &mut right)?;
        } else if operator == Binary::Rem {
            let fmod = Op::Intrinsic(Intrinsic::Fmod);
            return Ok(Value::of(fmod, &Type::Scalar(scalar), &[left, right]).computed());
        }
        Ok(Value::derived(left.term.binary(operator, &right.term), [&left, &right]))
    }

    fn check_arithmetic(
        &mut self,
        operator: Binary,
        scalar: Scalar,
        left: &mut Value,
        right: &mut Value,
    ) -> Lowered<()> {
        let verb = match operator {
            Binary::Div | Binary::Rem => return self.check_division(operator, scalar, left, right),
            _ if !self.caller.overflow_checks => return Ok(()),
            Binary::Add => "add",
            Binary::Sub => "subtract",
            Binary::Mul => "multiply",
            Binary::Shl => "shift left",
            Binary::Shr => "shift right",
            Binary::And | Binary::Or | Binary::Xor => return Ok(()),
        };
        *right = self.reusable(right.clone());
        let overflows = if matches!(operator, Binary::Shl | Binary::Shr) {
            let unsigned = right.ty.scalar().unwrap_or(scalar).wrapping_type();
            let bits = Term::int(scalar.bits().into(), unsigned);
            right.term.cast(unsigned).compare(Comparison::AtLeast, &bits)
        } else {
            *left = self.reusable(left.clone());
            left.term.overflows(operator, &right.term)
        };
        self.check(overflows, &format!("attempt to {verb} with overflow"))
    }

    fn check_division(
        &mut self,
        operator: Binary,
        scalar: Scalar,
        left: &mut Value,
        right: &mut Value,
    ) -> Lowered<()> {
        let (by_zero, verb) = match operator {
            Binary::Div => ("attempt to divide by zero", "divide"),
            _ => (
                "attempt to calculate the remainder with a divisor of zero",
                "calculate the remainder",
            ),
        };
        let is =
            |value: &Value, known| value.term.compare(Comparison::Equal, &Term::int(known, scalar));
        *right = self.reusable(right.clone());
        self.check(is(right, 0), by_zero)?;
        if scalar.is_signed() && right.known().is_none_or(|divisor| divisor == -1) {
            *left = self.reusable(left.clone());
            let overflows = is(right, -1).with(Op::Both, &is(left, scalar.min()));
            self.check(overflows, &format!("attempt to {verb} with overflow"))?;
        }
        Ok(())
    }
}

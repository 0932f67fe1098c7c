//! Operators: Rust's meaning in C++ for scalars, and a call for everything else.

use super::output::Line;
use super::{Body, Form, Lowered, Value, continues};
use crate::link::describe::{Hole, Scalar};
use crate::link::template::{Access, Expr, HoleId};
use crate::link::types::Type;

/// The unsigned type in which arithmetic on `scalar` wraps, and is not promoted to `int`.
fn wrapping_type(scalar: Scalar) -> &'static str {
    match scalar.bits() {
        128 => "u128",
        64 => "u64",
        _ => "u32",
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
        let ty = self.cpp(&operand.ty);
        let text = match (operator, operand.known) {
            ("!", Some(known)) if scalar == Scalar::Bool => return Ok(Value::bool(known == 0)),
            ("!", _) if scalar == Scalar::Bool => format!("(!{})", operand.text),
            ("!", _) => format!("(({ty})~{})", operand.text),
            _ if scalar.is_float() => format!("(-{})", operand.text),
            _ => {
                if self.caller.overflow_checks {
                    operand = self.reusable(operand);
                    let min = self.integer(scalar.min(), scalar);
                    let overflows = self.compare("==", &operand, &min);
                    self.check(&overflows, "attempt to negate with overflow")?;
                }
                let negated = format!("(-({}){})", wrapping_type(scalar), operand.text);
                return Ok(self.narrowed(&negated, scalar, &[&operand]));
            }
        };
        Ok(Value::derived(text, operand.ty.clone(), [&operand]))
    }

    pub(super) fn binary(
        &mut self,
        operator: &str,
        hole: Option<HoleId>,
        left: &Expr,
        right: &Expr,
    ) -> Lowered {
        match operator {
            "&&" | "||" => self.short_circuit(operator, left, right),
            "==" | "!=" | "<" | "<=" | ">" | ">=" => self.comparison(operator, hole, left, right),
            "=" => {
                let value = self.expr(right)?;
                let then = self.now();
                let place = self.place(left, Access::Write)?;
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
                let operands = self.in_order(2, |this, i| this.expr([left, right][i]))?;
                if operands.iter().all(is_scalar) {
                    self.arithmetic(
                        operator,
                        operands[0].clone().peeled(),
                        operands[1].clone().peeled(),
                    )
                } else {
                    self.call_with(self.callee_hole(hole)?, operands)
                }
            }
        }
    }

    fn short_circuit(&mut self, operator: &str, left: &Expr, right: &Expr) -> Lowered {
        let left = self.expr(left)?;
        if let Some(known) = left.known {
            let decides = (known != 0) == (operator == "||");
            return if decides { Ok(left) } else { Ok(self.expr(right)?.copied()) };
        }
        let mark = self.out.mark();
        let right = self.expr(right);
        if let Ok(right) = &right
            && mark == self.out.mark()
        {
            let text = format!("({} {operator} {})", left.text, right.text);
            return Ok(Value::derived(text, Type::BOOL, [&left, right]));
        }
        let result = self.temporary_at(mark, &left);
        let negation = if operator == "||" { "!" } else { "" };
        self.out.insert(mark + 1, Line::Text(format!("if ({negation}{}) {{", result.text)));
        continues(
            right.map(|right| self.out.line(format!("{} = {};", result.text, right.bare()))),
        )?;
        self.out.line("}");
        Ok(result)
    }

    fn comparison(
        &mut self,
        operator: &str,
        hole: Option<HoleId>,
        left: &Expr,
        right: &Expr,
    ) -> Lowered {
        let left = self.expr(left)?;
        let then = self.now();
        let right = self.expr_of_type(right, left.ty.peeled())?;
        let is_primitive = |v: &Value| matches!(v.ty.peeled(), Type::Scalar(_) | Type::Ptr(_));
        if is_primitive(&left) && is_primitive(&right) {
            let left = self.as_of(then, left);
            return Ok(self.compare(operator, &left.peeled(), &right.peeled()));
        }
        let Some(hole) = hole else {
            // A constant in a pattern.
            return self.structurally_equal(&left, &right);
        };
        let operands = [self.place_as_of(then, left), right];
        let operands = operands.map(|operand| self.address_of(operand, Access::Read));
        self.call_with(self.callee_hole(Some(hole))?, operands.into())
    }

    pub(super) fn compare(&self, operator: &str, left: &Value, right: &Value) -> Value {
        if let (Some(left), Some(right)) = (left.known, right.known) {
            let holds = match left.cmp(&right) {
                std::cmp::Ordering::Less => ["<", "<=", "!="],
                std::cmp::Ordering::Equal => ["==", "<=", ">="],
                std::cmp::Ordering::Greater => [">", ">=", "!="],
            };
            return Value::bool(holds.contains(&operator));
        }
        let text = format!("({} {operator} {})", left.text, right.text);
        Value::derived(text, Type::BOOL, [left, right])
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
            let place = self.place(left, Access::Write)?;
            let value = self.as_of(then, value);
            return self.update(operator, &place, value);
        }
        let place = self.place(left, Access::Write)?;
        let place = self.pinned(self.out.mark(), place);
        let value = self.expr(right)?;
        if is_scalar(&value) && place.ty.scalar().is_some() {
            return self.update(operator, &place, value.peeled());
        }
        // Other threads may write a cell, so the impl works on a copy.
        let copy = is_cell.then(|| Value { stable: false, ..self.temporary(&place) });
        let address = self.address_of(copy.clone().unwrap_or(place.clone()), Access::Write);
        self.call_with(self.callee_hole(hole)?, vec![address, value])?;
        copy.inspect(|copy| self.assign(&place, copy));
        Ok(())
    }

    fn update(&mut self, operator: &str, place: &Value, value: Value) -> Lowered<()> {
        let result = self.arithmetic(operator, place.clone(), value)?;
        self.assign(place, &result);
        Ok(())
    }

    fn arithmetic(&mut self, operator: &str, mut left: Value, mut right: Value) -> Lowered {
        let Some(scalar) = left.ty.scalar() else { return self.bug("an operand is no scalar") };
        if let Some(folded) = fold(operator, scalar, left.known, right.known) {
            return Ok(self.integer(folded, scalar));
        }
        if scalar.is_integer() {
            self.check_arithmetic(operator, scalar, &mut left, &mut right)?;
        }
        let (ty, wide) = (self.cpp(&left.ty), wrapping_type(scalar));
        let (a, mut b) = (&left.text, right.text.clone());
        if matches!(operator, "<<" | ">>") {
            let mask = scalar.bits() - 1;
            b = right
                .known
                .map_or(format!("((u32){b} & {mask})"), |by| (by as u32 & mask).to_string());
        }
        let is_native = scalar.is_float() || scalar.bits() >= 32 && !scalar.is_signed();
        let text = match operator {
            "%" if scalar.is_float() => {
                let text = format!("rs_fmod({a}, {b})");
                return Ok(Value::derived(text, left.ty.clone(), [&left, &right]).computed());
            }
            _ if is_native => format!("({a} {operator} {b})"),
            "+" | "-" | "*" => {
                let wrapped = format!("(({wide}){a} {operator} ({wide}){b})");
                return Ok(self.narrowed(&wrapped, scalar, &[&left, &right]));
            }
            "<<" => format!("(({ty})(({wide}){a} << {b}))"),
            _ if scalar.bits() >= 32 => format!("({a} {operator} {b})"),
            _ => format!("(({ty})({a} {operator} {b}))"),
        };
        Ok(Value::derived(text, left.ty.clone(), [&left, &right]))
    }

    fn check_arithmetic(
        &mut self,
        operator: &str,
        scalar: Scalar,
        left: &mut Value,
        right: &mut Value,
    ) -> Lowered<()> {
        let (verb, test) = match operator {
            "/" | "%" => return self.check_division(operator, scalar, left, right),
            _ if !self.caller.overflow_checks => return Ok(()),
            "+" => ("add", "add"),
            "-" => ("subtract", "sub"),
            "*" => ("multiply", "mul"),
            "<<" => ("shift left", ""),
            ">>" => ("shift right", ""),
            _ => return Ok(()),
        };
        *right = self.reusable(right.clone());
        let overflows = if test.is_empty() {
            let wide = wrapping_type(right.ty.scalar().unwrap_or(scalar));
            match right.known {
                Some(by) => Value::bool(!(0..scalar.bits().into()).contains(&by)),
                None => condition(format!("({wide}){} >= {}", right.text, scalar.bits())),
            }
        } else {
            *left = self.reusable(left.clone());
            condition(format!("rs_{test}_overflows({}, {})", left.bare(), right.bare()))
        };
        self.check(&overflows, &format!("attempt to {verb} with overflow"))
    }

    fn check_division(
        &mut self,
        operator: &str,
        scalar: Scalar,
        left: &mut Value,
        right: &mut Value,
    ) -> Lowered<()> {
        let (by_zero, verb) = match operator {
            "/" => ("attempt to divide by zero", "divide"),
            _ => (
                "attempt to calculate the remainder with a divisor of zero",
                "calculate the remainder",
            ),
        };
        *right = self.reusable(right.clone());
        let zero = self.integer(0, scalar);
        self.check(&self.compare("==", right, &zero), by_zero)?;
        if scalar.is_signed() && right.known.is_none_or(|divisor| divisor == -1) {
            *left = self.reusable(left.clone());
            let min = self.integer(scalar.min(), scalar);
            let overflows =
                condition(format!("{} == -1 && {} == {}", right.text, left.text, min.text));
            self.check(&overflows, &format!("attempt to {verb} with overflow"))?;
        }
        Ok(())
    }
}

pub(super) fn condition(text: String) -> Value {
    Value::new(format!("({text})"), Type::BOOL, Form::Computed, false)
}

/// The result of an operator on known integers, unless it overflows.
fn fold(operator: &str, scalar: Scalar, left: Option<i128>, right: Option<i128>) -> Option<i128> {
    let (left, right) = (left?, right?);
    let result = match operator {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" => left.checked_div(right),
        _ => None,
    };
    result.filter(|result| scalar.wrap(*result) == *result && (scalar.is_signed() || *result >= 0))
}

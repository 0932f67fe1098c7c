//! Integer `/` and `%`. They go through the prelude, whose `hip/division.hpp` says why.

use super::Writer;
use crate::description::Scalar;
use crate::ir::{Binary, Op, Term};

impl Writer<'_, '_> {
    /// `None` if C++'s own operator is right on every vendor.
    pub(super) fn division(
        &mut self,
        operator: Binary,
        scalar: Scalar,
        [a, b]: [&Term; 2],
    ) -> Option<String> {
        let name = match operator {
            _ if scalar.is_float() || self.is_static => return None,
            Binary::Div => "div",
            Binary::Rem => "rem",
            _ => return None,
        };
        let magnitude = match b.op {
            Op::Int(-1) if scalar.is_signed() => None,
            Op::Int(value) if scalar.is_signed() => Some(value.unsigned_abs()),
            Op::Int(value) => Some(value.cast_unsigned()),
            _ => None,
        };
        let suffix = match (scalar.bits(), magnitude) {
            (_, Some(magnitude)) if magnitude.is_power_of_two() => return None,
            (..=16, _) if magnitude.is_some() || !scalar.is_signed() => return None,
            (..=64, Some(1..)) => "_by",
            _ => "",
        };
        self.divides |= suffix.is_empty();
        // A macro would take a comma between braces for the end of its argument.
        let mut operand = |it| match self.bare(it) {
            text if text.as_bytes().contains(&b',') => format!("({text})"),
            text => text,
        };
        let (a, b) = (operand(a), operand(b));
        Some(format!("(rs_{name}{suffix}({}, {a}, {b}))", scalar.rust_name()))
    }
}

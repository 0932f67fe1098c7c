//! The IR as text, for people who work on the compiler.

use super::{Action, Label, Op, Routine, Stmt, Term, VariableId};
use crate::description::Scalar;
use crate::types::{Type, Types};
use std::fmt::Write;

/// Prints the parts of one routine. A variable is `name%number`, and a label `'name.number`.
pub struct Printer<'a> {
    pub routine: &'a Routine,
    pub types: &'a Types,
}

impl Printer<'_> {
    pub fn routine(&self) -> String {
        let Routine { symbol, params, result, body, .. } = self.routine;
        let params = Vec::from_iter(params.iter().map(|&id| self.typed(id))).join(", ");
        let mut out = format!("fn {symbol}({params}) -> {} {{\n", self.types.rust(result));
        self.stmts(body, 1, &mut out);
        out + "}\n"
    }

    fn stmts(&self, stmts: &[Stmt], depth: usize, out: &mut String) {
        let indent = "  ".repeat(depth);
        for stmt in stmts {
            _ = write!(out, "{indent}{}", self.head(stmt));
            if stmt.is_compound() {
                let [first, second] = stmt.blocks();
                *out += " {\n";
                self.stmts(first, depth + 1, out);
                if !second.is_empty() {
                    _ = writeln!(out, "{indent}}} else {{");
                    self.stmts(second, depth + 1, out);
                }
                _ = write!(out, "{indent}}}");
            }
            out.push('\n');
        }
    }

    /// A statement without those inside it.
    pub fn head(&self, stmt: &Stmt) -> String {
        match &stmt.action {
            Action::Assign(place, value) => {
                let place = place.variable().map_or_else(|| self.term(place), |id| self.typed(id));
                format!("{place} = {}", self.term(value))
            }
            Action::Effect(Some(id), effect) => {
                format!("{} = do {}", self.typed(*id), self.term(effect))
            }
            Action::Effect(None, effect) => format!("do {}", self.term(effect)),
            Action::If(condition, ..) => format!("if {}", self.term(condition)),
            Action::Block(name, _) => format!("{}:", label(name)),
            Action::Loop(it) => format!("{}: loop", label(&it.label)),
            Action::Exit(name) => format!("exit {}", label(name)),
            Action::Return(Some(value)) => format!("return {}", self.term(value)),
            Action::Return(None) => "return".into(),
            Action::Panic(site) => format!("panic {site}"),
            Action::Unreachable => "unreachable".into(),
        }
    }

    pub fn term(&self, term: &Term) -> String {
        let ty = self.types.rust(&term.ty);
        let args = Vec::from_iter(term.args.iter().map(|arg| self.term(arg)));
        match (&term.op, &args[..]) {
            (Op::Int(value), []) => format!("{value}_{ty}"),
            (Op::Float(bits), []) if term.ty == Type::Scalar(Scalar::F32) => {
                format!("{:?}_{ty}", f32::from_bits(*bits as u32))
            }
            (Op::Float(bits), []) => format!("{:?}_{ty}", f64::from_bits(*bits)),
            (Op::Variable(id), []) => self.name(*id),
            (Op::Member(_, name), [whole]) => format!("{whole}.{name}"),
            (Op::Element, [array, index]) => format!("{array}[{index}]"),
            (Op::Deref, [pointer]) => format!("(*{pointer})"),
            (Op::Address, [place]) => format!("(&{place})"),
            (Op::Cast, [value]) => format!("({value} as {ty})"),
            (Op::Binary(operator), [a, b]) => format!("({a} {} {b})", operator.symbol()),
            (Op::Compare(comparison), [a, b]) => format!("({a} {} {b})", comparison.symbol()),
            (Op::Build, _) => format!("{ty} {{ {} }}", args.join(", ")),
            (Op::Intrinsic(intrinsic), _) => format!("{intrinsic:?}({})", args.join(", ")),
            (op, []) => format!("{op:?}"),
            (op, _) => format!("{op:?}({})", args.join(", ")),
        }
    }

    fn name(&self, id: VariableId) -> String {
        let name = self.routine.variables.get(id).and_then(|variable| variable.name.as_deref());
        format!("{}%{id}", name.unwrap_or(""))
    }

    fn typed(&self, id: VariableId) -> String {
        let ty = self.routine.variables.get(id).map(|variable| self.types.rust(&variable.ty));
        format!("{}: {}", self.name(id), ty.as_deref().unwrap_or("?"))
    }
}

fn label(label: &Label) -> String {
    format!("'{}.{}", label.name, label.number)
}

//! Terms as C++ expressions, bracketed so that any operator can follow them.

use super::{Writer, literal};
use crate::description::Scalar;
use crate::ir::{Binary, Count, Op, Position, Term};
use crate::listing::Listing;
use crate::types::Type;

impl Writer<'_, '_> {
    /// The text without the brackets around it, for where none are needed.
    pub(super) fn bare(&mut self, term: &Term) -> String {
        let text = self.term(term);
        let step = |depth: usize, byte| match byte {
            b'(' => Some(depth + 1),
            b')' => depth.checked_sub(1),
            _ => Some(depth),
        };
        match text.strip_prefix('(').and_then(|text| text.strip_suffix(')')) {
            Some(inner) if inner.bytes().try_fold(0, step).is_some() => inner.into(),
            _ => text,
        }
    }

    pub(super) fn list(&mut self, terms: &[Term]) -> String {
        terms.iter().map(|term| self.bare(term)).joined(", ")
    }

    pub(super) fn term(&mut self, term: &Term) -> String {
        let (args, scalar) = (&term.args[..], term.ty.scalar().unwrap_or(Scalar::U32));
        match &term.op {
            Op::Int(value) => literal::integer(*value, scalar),
            Op::Float(bits) => literal::float(*bits, scalar),
            Op::Zero | Op::Unset if term.ty.is_thin_pointer() => format!("(({})0)", self.cpp(term)),
            Op::Zero | Op::Unset => format!("{}{{}}", self.cpp(term)),
            Op::Variable(id) => self.name(*id),
            Op::Static(index) => self.static_name(*index),
            Op::Member(_, name) => match &args[0].args[..] {
                [pointer]
                    if args[0].op == Op::Deref
                        && !matches!(pointer.op, Op::Offset | Op::Aligned(_)) =>
                {
                    format!("{}->{name}", self.term(pointer))
                }
                _ => format!("{}.{name}", self.term(&args[0])),
            },
            Op::Element => format!("{}.at[{}]", self.term(&args[0]), self.bare(index(&args[1]))),
            Op::Offset => format!("({} + {})", self.term(&args[0]), self.term(index(&args[1]))),
            Op::Deref => match &args[0].args[..] {
                [pointer, at] if args[0].op == Op::Offset => {
                    format!("{}[{}]", self.term(pointer), self.bare(index(at)))
                }
                [pointer] if let Op::Aligned(align) = args[0].op => {
                    let ty = self.cpp(term);
                    format!("((rs_Aligned<{ty}, {align}>*){})->value", self.term(pointer))
                }
                _ => format!("(*{})", self.term(&args[0])),
            },
            Op::Address if matches!(args[0].base().op, Op::Static(_)) => {
                format!("(({})&{})", self.cpp(term), self.term(&args[0]))
            }
            Op::Address => format!("(&{})", self.term(&args[0])),
            Op::Build if matches!(term.ty, Type::Array(..)) => {
                format!("{}{{{{{}}}}}", self.cpp(term), self.list(args))
            }
            Op::Build => format!("{}{{{}}}", self.cpp(term), self.list(args)),
            Op::Variant(start) => self.variant(term, *start),
            Op::Cast => self.cast(term, &args[0]),
            Op::Not if scalar == Scalar::Bool => format!("(!{})", self.term(&args[0])),
            Op::Not => format!("(({})~{})", self.cpp(term), self.term(&args[0])),
            Op::Binary(operator) => self.binary(term, *operator, scalar),
            Op::Exact(operator) => self.infix(args, operator.symbol()),
            Op::Overflows(operator) => {
                let name = ["add", "sub", "mul"].get(*operator as usize).unwrap_or(&"");
                format!("rs_{name}_overflows<{}>({})", self.cpp(&args[0]), self.list(args))
            }
            Op::Compare(comparison) => self.infix(args, comparison.symbol()),
            Op::Both => self.infix(args, "&&"),
            Op::Either => self.infix(args, "||"),
            Op::Count(Count::Ones) => format!("rs_count_ones({})", self.list(args)),
            Op::Count(Count::LeadingZeros) => format!("rs_leading_zeros({})", self.list(args)),
            Op::Count(Count::TrailingZeros) => format!("rs_trailing_zeros({})", self.list(args)),
            Op::Position(position, axis) => format!("((usize){})", built_in(*position, *axis)),
            Op::IsWhole(_) => "false".into(),
            Op::WarpSize => "rs_warp_size".into(),
            Op::Lane => "(rs_lane() % rs_warp_size)".into(),
            Op::Shared(offset) => format!("(({})(rs_shared + {offset}))", self.cpp(term)),
            Op::SharedBytes => "rs_shared_bytes()".into(),
            Op::Aligned(_) => self.term(&args[0]),
            Op::LowAddress => format!("rs_low_address({})", self.list(args)),
            Op::Intrinsic(intrinsic) => self.intrinsic(*intrinsic, term),
            Op::Symbol(name) => name.to_string(),
            Op::Call(id) => {
                let (symbol, takes_panic) = (&self.unit.routines[*id].symbol, self.callees[*id]);
                let panic =
                    ["", "panic", "panic, "][usize::from(takes_panic) * (1 + args.len().min(1))];
                format!("{symbol}({panic}{})", self.list(args))
            }
        }
    }

    fn cpp(&mut self, term: &Term) -> String {
        self.spelling.of(&term.ty)
    }

    fn infix(&mut self, args: &[Term], symbol: &str) -> String {
        format!("({} {symbol} {})", self.term(&args[0]), self.term(&args[1]))
    }

    /// C++17 cannot name a member in an initialiser, but zeroes those that it leaves off the end.
    fn variant(&mut self, term: &Term, start: usize) -> String {
        let (ty, tag, fields) = (self.cpp(term), self.bare(&term.args[0]), &term.args[1..]);
        if self.is_static || fields.is_empty() {
            return format!("{ty}{{{tag}, {}{}}}", "{}, ".repeat(start - 1), self.list(fields));
        }
        let mut text = format!("([&] {{ {ty} rs_built{{{tag}}};");
        for (member, field) in self.types.members(&term.ty)[start..].iter().zip(fields) {
            text += &format!(" rs_built.{} = {};", member.name, self.bare(field));
        }
        text + " return rs_built; }())"
    }

    fn cast(&mut self, term: &Term, operand: &Term) -> String {
        let text = match operand.op {
            Op::Position(position, axis) => built_in(position, axis),
            _ => self.term(operand),
        };
        match operand.ty.scalar().is_some_and(|from| from.bits() > 16) {
            true => self.narrowed(term, &text),
            false => format!("(({}){text})", self.cpp(term)),
        }
    }

    /// The expression `wide`, cut down to the term's type. The CUDA prelude says why 16 bits differ.
    fn narrowed(&mut self, term: &Term, wide: &str) -> String {
        let ty = self.cpp(term);
        let is_half = term.ty.scalar().is_some_and(|scalar| scalar.bits() == 16);
        match is_half && !self.is_static {
            true => format!("rs_narrow<{ty}>({wide})"),
            false => format!("(({ty}){wide})"),
        }
    }

    fn binary(&mut self, term: &Term, operator: Binary, scalar: Scalar) -> String {
        if let Some(text) = self.division(operator, scalar, [&term.args[0], &term.args[1]]) {
            return text;
        }
        let (ty, wide, symbol) =
            (self.cpp(term), scalar.wrapping_type().rust_name(), operator.symbol());
        let (a, mut b) = (self.term(&term.args[0]), self.term(&term.args[1]));
        if matches!(operator, Binary::Shl | Binary::Shr) {
            let (mask, known) = (scalar.bits() - 1, term.args[1].known());
            b = known.map_or(format!("((u32){b} & {mask})"), |by| (by as u32 & mask).to_string());
        }
        let is_native = scalar.is_float() || scalar.bits() >= 32 && !scalar.is_signed();
        match operator {
            _ if is_native => format!("({a} {symbol} {b})"),
            Binary::Add | Binary::Sub | Binary::Mul => {
                self.narrowed(term, &format!("(({wide}){a} {symbol} ({wide}){b})"))
            }
            Binary::Shl => format!("(({ty})(({wide}){a} << {b}))"),
            _ if scalar.bits() >= 32 => format!("({a} {symbol} {b})"),
            _ => format!("(({ty})({a} {symbol} {b}))"),
        }
    }
}

/// C++ widens an index just as a cast to `usize` does.
fn index(term: &Term) -> &Term {
    let is_widened =
        term.op == Op::Cast && term.args[0].ty.scalar().is_some_and(|it| it.bits() == 32);
    if is_widened && term.ty == Type::USIZE { &term.args[0] } else { term }
}

fn built_in(position: Position, axis: usize) -> String {
    let name = ["thread", "block", "block_dim", "grid_dim"][position as usize];
    format!("rs_{name}_{}", ["x", "y", "z"][axis])
}

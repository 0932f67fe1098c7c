//! How a value changes from one thread to its neighbour along x.

use super::positions::position;
use super::variables::{Variables, Vars};
use crate::syntax::{bare, hygienic, is_in_capitals, start, variable_name};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{BinOp, Expr, parse_quote_spanned};

/// Dividing by less makes thread ranges too short to be worth a loop.
const LEAST_DIVISOR: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Stride {
    /// The same as the neighbour's.
    Zero,
    /// One more than the neighbour's, if it is a `usize`. If not, its range has one thread.
    One,
    Other,
}

/// A value that the splitter knows exactly.
#[derive(Clone, Copy, PartialEq)]
pub enum Term {
    /// `thread_idx()`, and so on.
    Thread,
    Global,
    Block,
    Width,
    ThreadX,
    GlobalX,
    BlockX,
    WidthX,
    /// The product of the last two.
    OriginX,
    WarpSize,
    /// An index from `grid_stride`, which no other thread along x has.
    Strided,
}

/// Reads expressions that have no effects and no locals of their own.
pub struct Strides<'a> {
    variables: &'a Variables,
    reads: &'a Vars,
    /// Whether a result holds only for thread ranges that may be very short.
    pub is_fine: bool,
}

impl<'a> Strides<'a> {
    pub fn new(variables: &'a Variables, reads: &'a Vars) -> Self {
        Self { variables, reads, is_fine: false }
    }

    pub fn term(&self, expr: &Expr) -> Option<Term> {
        use Term::*;
        Some(match bare(expr) {
            Expr::Path(_) => {
                self.variables[self.variables.named(self.reads, variable_name(expr)?)?].term?
            }
            Expr::Call(call) => match position(call)?.0.to_string().as_str() {
                "thread_idx" => Thread,
                "global_idx" => Global,
                "block_idx" => Block,
                "block_dim" => Width,
                "size" => WarpSize,
                _ => return None,
            },
            Expr::Field(field) if is_x(&field.member) => match self.term(&field.base)? {
                Thread => ThreadX,
                Global => GlobalX,
                Block => BlockX,
                Width => WidthX,
                _ => return None,
            },
            Expr::Binary(binary) => {
                match (binary.op, self.term(&binary.left)?, self.term(&binary.right)?) {
                    (BinOp::Mul(_), BlockX, WidthX) | (BinOp::Mul(_), WidthX, BlockX) => OriginX,
                    (BinOp::Add(_), OriginX, ThreadX) | (BinOp::Add(_), ThreadX, OriginX) => {
                        GlobalX
                    }
                    _ => return None,
                }
            }
            _ => return None,
        })
    }

    /// Unless it gives `Other`, it has rewritten `expr` so that the first thread of a range tells how
    /// long the range can be, and LLVM sees what stays the same along it.
    pub fn of(&mut self, expr: &mut Expr) -> Stride {
        match expr {
            Expr::Lit(_) | Expr::Const(_) => Stride::Zero,
            Expr::Paren(inner) => self.of(&mut inner.expr),
            Expr::Path(path) => match path.path.get_ident() {
                Some(name) if self.reads.iter().any(|&var| self.variables[var].is_named(name)) => {
                    self.of_local(name)
                }
                _ => Stride::Zero,
            },
            Expr::Field(field)
                if matches!(self.term(&field.base), Some(Term::Thread | Term::Global)) =>
            {
                if is_x(&field.member) { Stride::One } else { Stride::Zero }
            }
            Expr::Call(call) => match position(call) {
                Some((name, _)) if name == "lane" => {
                    let thread = hygienic("__thread");
                    *expr = parse_quote_spanned!(start(&call.func)=> (#thread.rising_lane(#call)));
                    Stride::One
                }
                Some((_, true)) => Stride::Other,
                _ => self.of_all(&mut call.args),
            },
            Expr::Binary(_) => self.of_binary(expr),
            Expr::Field(syn::ExprField { base: inner, .. })
            | Expr::Cast(syn::ExprCast { expr: inner, .. })
            | Expr::Unary(syn::ExprUnary { expr: inner, .. })
            | Expr::Reference(syn::ExprReference { expr: inner, .. }) => {
                self.of_all([&mut **inner])
            }
            Expr::Index(index) => self.of_all([&mut *index.expr, &mut *index.index]),
            Expr::Range(range) => {
                self.of_all(range.start.iter_mut().chain(&mut range.end).map(|end| &mut **end))
            }
            Expr::MethodCall(call) => {
                self.of_all(std::iter::once(&mut *call.receiver).chain(&mut call.args))
            }
            Expr::Tuple(tuple) => self.of_all(&mut tuple.elems),
            _ => Stride::Other,
        }
    }

    fn of_all<'e>(&mut self, parts: impl IntoIterator<Item = &'e mut Expr>) -> Stride {
        if parts.into_iter().all(|part| self.of(part) == Stride::Zero) {
            Stride::Zero
        } else {
            Stride::Other
        }
    }

    fn of_local(&mut self, name: &syn::Ident) -> Stride {
        let Some(var) = self.variables.named(self.reads, name) else { return Stride::Other };
        let variable = &self.variables[var];
        match (&variable.remat, variable.is_uniform) {
            (_, true) => Stride::Zero,
            (Some(remat), _) => {
                self.is_fine |= remat.is_fine;
                remat.stride
            }
            (None, _) => Stride::Other,
        }
    }

    fn of_binary(&mut self, expr: &mut Expr) -> Stride {
        use Stride::{One, Other, Zero};
        let span = start(expr);
        let Expr::Binary(syn::ExprBinary { left, op, right, .. }) = expr else { return Other };
        let (thread, op, [a, b]) = (hygienic("__thread"), *op, operands());
        // With the user's own operator and extent, a panic keeps its place.
        let operation = quote_spanned!(span=> (#a) #op (#b));
        let (stride, rewritten) = match (op, self.of(left), self.of(right)) {
            (_, Zero, Zero) => return Zero,
            (BinOp::Add(_) | BinOp::Sub(_), One, Zero) | (BinOp::Add(_), Zero, One) => {
                let sum = quote!(#thread.adds(&#a, &#b); #thread.sum(#operation));
                (One, quote!(match (#left, #right) { (#a, #b) => { #sum } }))
            }
            (BinOp::Div(_) | BinOp::Rem(_), One, Zero) if self.is_long_divisor(right) => {
                let (stride, result) = match op {
                    BinOp::Div(_) => (Zero, operation),
                    _ => (One, quote!(#thread.risen(#operation))),
                };
                let arm = quote!((#a, #b) => { #thread.divides(&#a, &#b); #result });
                (stride, quote!(match (#thread.at_start(#left), #right) { #arm }))
            }
            (_, first @ One, Zero) | (_, first @ Zero, One)
                if let Some(test) = comparison(op, first == One) =>
            {
                (Zero, quote!(match (&(#left), &(#right)) { (#a, #b) => #test }))
            }
            _ => return Other,
        };
        *expr = parse_quote_spanned!(span=> (#rewritten));
        stride
    }

    fn is_long_divisor(&mut self, divisor: &Expr) -> bool {
        if let Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(number), .. }) = bare(divisor) {
            return number.base10_parse().is_ok_and(|number: usize| number >= LEAST_DIVISOR);
        }
        let is_warp_size =
            |name: &syn::Ident| is_in_capitals(name) && name.to_string().contains("WARP");
        self.is_fine |= self.term(divisor) != Some(Term::WarpSize)
            && !variable_name(divisor).is_some_and(is_warp_size);
        true
    }
}

fn is_x(member: &syn::Member) -> bool {
    matches!(member, syn::Member::Named(name) if name == "x")
}

fn operands() -> [syn::Ident; 2] {
    ["__left", "__right"].map(hygienic)
}

/// Compares what the [`operands`] refer to, of which one has stride one, and the other zero.
fn comparison(op: BinOp, left_rises: bool) -> Option<TokenStream> {
    // Whether the answer changes as the rising one reaches the other, and as it passes it.
    let (test, edges) = match op {
        BinOp::Lt(_) => ("is_lt", [left_rises, !left_rises]),
        BinOp::Ge(_) => ("is_ge", [left_rises, !left_rises]),
        BinOp::Gt(_) => ("is_gt", [!left_rises, left_rises]),
        BinOp::Le(_) => ("is_le", [!left_rises, left_rises]),
        BinOp::Eq(_) => ("is_eq", [true; 2]),
        BinOp::Ne(_) => ("is_ne", [true; 2]),
        _ => return None,
    };
    let ([thread, order, test], [a, b]) = (["__thread", "__order", test].map(hygienic), operands());
    Some(quote!(match #thread.compare(#a, #b, #left_rises, [#(#edges),*]) {
        ::core::option::Option::Some(#order) => #order.#test(),
        ::core::option::Option::None => *#a #op *#b,
    }))
}

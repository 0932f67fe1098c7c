//! Operators. Each stays native in the probe, which records the types of its operands.

use super::{Code, UseContext, Walker};
use crate::known::names::private;
use crate::syntax::{assignees, bare, is_assignment, start};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{BinOp, Expr, UnOp};

/// Each operator, and the name of its marker in the runtime.
const OPERATORS: &[(&str, &str)] = &[
    ("+", "Add"),
    ("-", "Sub"),
    ("*", "Mul"),
    ("/", "Div"),
    ("%", "Rem"),
    ("&", "BitAnd"),
    ("|", "BitOr"),
    ("^", "BitXor"),
    ("<<", "Shl"),
    (">>", "Shr"),
];

const COMPARISONS: &[(&str, &str)] =
    &[("==", "Eq"), ("!=", "Ne"), ("<", "Lt"), ("<=", "Le"), (">", "Gt"), (">=", "Ge")];

fn find(table: &[(&str, &'static str)], symbol: &str) -> Option<&'static str> {
    table.iter().find(|entry| entry.0 == symbol).map(|entry| entry.1)
}

pub(super) fn marker(name: &str, span: Span) -> TokenStream {
    let (private, name) = (private(span), Ident::new(name, span));
    quote_spanned!(span=> #private::operators::#name)
}

impl Walker<'_> {
    pub(super) fn unary(&mut self, usage: UseContext, unary: &syn::ExprUnary) -> Code {
        let (operator, span) = (&unary.op, unary.op.span());
        let operand = bare(&unary.expr);
        let (symbol, name) = match (operator, operand) {
            (UnOp::Neg(minus), Expr::Lit(literal)) => {
                return self.literal(usage, &literal.lit, Some(*minus));
            }
            (UnOp::Neg(_), _) => ("-", "Neg"),
            (UnOp::Not(_), _) => ("!", "Not"),
            _ => {
                return self
                    .cell_access(operand)
                    .unwrap_or_else(|| self.deref(usage, operator, operand));
            }
        };
        let Code { cpp, probe } = self.used_as(usage.of_value(), operand);
        let (slot, marker) = (self.slot(span), marker(name, span));
        let probe = match usage {
            // The type of the cast must reach a literal inside, which a call would hide it from.
            UseContext::Cast => {
                let operand = self.slot(span);
                self.asides.push(quote!(#slot.operand(#marker, #operand.get());));
                let label = syn::Lifetime::new(&format!("'{operand}"), span);
                quote!((#operator #label: { if false { break #label #operand.get(); } #probe }))
            }
            _ => quote_spanned!(span=> (#operator #slot.operand(#marker, #probe).0)),
        };
        Code {
            cpp: format!("({symbol}@{} {cpp}){}", self.callee_hole(span, &slot), self.at(span)),
            probe,
        }
    }

    fn deref(&mut self, usage: UseContext, operator: &UnOp, pointer: &Expr) -> Code {
        let Code { cpp, probe } = self.used_as(usage.of_base(), pointer);
        Code { cpp: format!("(*{cpp})"), probe: quote!((#operator (#probe))) }
    }

    pub(super) fn binary(&mut self, binary: &syn::ExprBinary) -> Code {
        let (operator, span) = (&binary.op, binary.op.span());
        let symbol = operator.to_token_stream().to_string();
        let assigns = is_assignment(operator);
        let left = self
            .used_as(if assigns { UseContext::Write } else { UseContext::Operand }, &binary.left);
        let right = self.used_as(UseContext::Operand, &binary.right);
        let (a, b) = (&left.probe, &right.probe);
        if let BinOp::And(_) | BinOp::Or(_) = operator {
            let cpp = format!("({} {symbol} {})", left.cpp, right.cpp);
            return Code { cpp, probe: quote!(((#a) #operator (#b))) };
        }
        let slot = self.slot(span);
        let by_value = quote_spanned!(span=> #slot.right(#b));
        let (name, borrows_left, b) =
            match (find(OPERATORS, symbol.trim_end_matches('=')), find(COMPARISONS, &symbol)) {
                (_, Some(name)) => {
                    (name.into(), true, quote_spanned!(span=> *#slot.right_place(&(#b))))
                }
                (Some(name), _) if assigns => (format!("{name}Assign"), true, by_value),
                (Some(name), _) => (name.into(), false, by_value),
                _ => return self.reject(operator, "this operator is not supported in GPU code"),
            };
        let marker = marker(&name, span);
        let a = match borrows_left {
            true => quote_spanned!(span=> *#slot.left_place(#marker, &(#a))),
            false => quote_spanned!(span=> #slot.left(#marker, #a)),
        };
        let callee = match assigns {
            true => self.hole_from(quote_spanned!(span=> (&&#slot).hole_unless_primitive(0))),
            false => self.callee_hole(span, &slot),
        };
        let at = self.at(start(&binary.left));
        Code {
            cpp: format!("({} {symbol}@{callee} {}){at}", left.cpp, right.cpp),
            probe: quote!((#a #operator #b)),
        }
    }

    pub(super) fn assign(&mut self, assign: &syn::ExprAssign) -> Code {
        let syn::ExprAssign { left, eq_token, right, .. } = assign;
        if is_destructuring(left) {
            let mut assignments = Vec::new();
            let pattern = self.assignee(left, &mut assignments);
            return self
                .value(&syn::parse_quote!({ let #pattern #eq_token #right; #(#assignments)* }));
        }
        let (left, right) = (self.used_as(UseContext::Write, left), self.value(right));
        let (place, value) = (left.probe, right.probe);
        Code {
            cpp: format!("({} = {})", left.cpp, right.cpp),
            probe: quote!((#place #eq_token (#value))),
        }
    }

    /// The pattern for the left side of `(a, b) = …`, and an assignment for each place in it.
    fn assignee(&mut self, expr: &Expr, assignments: &mut Vec<TokenStream>) -> TokenStream {
        let mut list = |parts: &syn::punctuated::Punctuated<Expr, _>| {
            let parts: Vec<_> = parts.iter().map(|part| self.assignee(part, assignments)).collect();
            quote!(#(#parts,)*)
        };
        match expr {
            Expr::Infer(_) | Expr::Range(_) => expr.to_token_stream(),
            Expr::Tuple(tuple) => {
                let parts = list(&tuple.elems);
                quote!((#parts))
            }
            Expr::Array(array) => {
                let parts = list(&array.elems);
                quote!([#parts])
            }
            Expr::Call(syn::ExprCall { func, args, .. }) => {
                let parts = list(args);
                quote!(#func(#parts))
            }
            Expr::Struct(syn::ExprStruct { path, fields, dot2_token, .. }) => {
                let members = fields.iter().map(|field| &field.member);
                let parts: Vec<_> =
                    fields.iter().map(|f| self.assignee(&f.expr, assignments)).collect();
                quote!(#path { #(#members: #parts,)* #dot2_token })
            }
            Expr::Paren(inner) if is_destructuring(&inner.expr) => {
                self.assignee(&inner.expr, assignments)
            }
            place => {
                let part = self.fresh_ident("part", start(place));
                assignments.push(quote_spanned!(start(place)=> #place = #part;));
                part.into_token_stream()
            }
        }
    }
}

fn is_destructuring(left: &Expr) -> bool {
    assignees(left).is_some() || matches!(bare(left), Expr::Infer(_))
}

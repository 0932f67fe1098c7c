//! Turns `#[unroll]` on a loop, which rustc would reject, into a call at the top of its body.

use crate::known::names::private;
use crate::syntax::Errors;
use quote::quote_spanned;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Expr, Meta, parse_quote_spanned};

pub struct Unroll<'a>(pub &'a mut Errors);

fn is_hint(attribute: &Attribute) -> bool {
    attribute.path().is_ident("unroll")
}

impl VisitMut for Unroll<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if let Expr::ForLoop(syn::ExprForLoop { attrs, body, .. })
        | Expr::While(syn::ExprWhile { attrs, body, .. })
        | Expr::Loop(syn::ExprLoop { attrs, body, .. }) = expr
        {
            for hint in attrs.extract_if(.., |attribute| is_hint(attribute)) {
                let span = hint.path().span();
                let times = match &hint.meta {
                    Meta::Path(_) => quote_spanned!(span=> 0),
                    _ if let Ok(times) = hint.parse_args::<Expr>() => {
                        quote_spanned!(span=> const { #times })
                    }
                    _ => {
                        self.0.add(&hint, "write `#[unroll]`, or `#[unroll(4)]` with a constant");
                        continue;
                    }
                };
                let private = private(span);
                body.stmts.insert(0, parse_quote_spanned!(span=> #private::unroll(#times);));
            }
        }
        visit_mut::visit_expr_mut(self, expr);
    }

    fn visit_attribute_mut(&mut self, attribute: &mut Attribute) {
        if is_hint(attribute) {
            self.0.add(&attribute, "`#[unroll]` goes on a `for`, `while` or `loop`");
            *attribute = syn::parse_quote!(#[allow(unused_attributes)]);
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

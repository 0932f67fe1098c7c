//! Turns `#[unroll]` on a loop, which rustc would reject, into a call at the top of its body.

use crate::known::names::private;
use crate::syntax::{Ast, Errors};
use quote::quote_spanned;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, Meta, parse_quote_spanned};

fn is_hint(attribute: &Attribute) -> bool {
    attribute.path().is_ident("unroll")
}

pub fn rewrite(block: &mut syn::Block, errors: &mut Errors) {
    Ast::Block(block).top_down(&mut |node| {
        match node {
            Ast::Expr(
                Expr::ForLoop(syn::ExprForLoop { attrs, body, .. })
                | Expr::While(syn::ExprWhile { attrs, body, .. })
                | Expr::Loop(syn::ExprLoop { attrs, body, .. }),
            ) => {
                for hint in attrs.extract_if(.., |attribute| is_hint(attribute)) {
                    let span = hint.path().span();
                    let times = match &hint.meta {
                        Meta::Path(_) => quote_spanned!(span=> 0),
                        _ if let Ok(times) = hint.parse_args::<Expr>() => {
                            quote_spanned!(span=> const { #times })
                        }
                        _ => {
                            errors
                                .add(&hint, "write `#[unroll]`, or `#[unroll(4)]` with a constant");
                            continue;
                        }
                    };
                    let private = private(span);
                    body.stmts.insert(0, parse_quote_spanned!(span=> #private::unroll(#times);));
                }
            }
            Ast::Attribute(attribute) if is_hint(attribute) => {
                errors.add(&attribute, "`#[unroll]` goes on a `for`, `while` or `loop`");
                *attribute = syn::parse_quote!(#[allow(unused_attributes)]);
            }
            Ast::Item(_) => return false,
            _ => {}
        }
        true
    });
}

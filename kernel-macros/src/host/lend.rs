//! Struct literals among a launch's arguments, whose fields may be given buffers for slices.
//! The runtime's `launch/literal.rs` explains the expansion.

use crate::known::passing::field_key;
use crate::syntax::{hygienic, ours_at, ungroup_expr};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Error, Expr, ExprStruct, Result};

pub fn lend(input: TokenStream) -> Result<TokenStream> {
    let expression: Expr = syn::parse2(input)?;
    match ungroup_expr(&expression) {
        Expr::Struct(ExprStruct { dot2_token: Some(dots), .. }) => {
            Err(Error::new_spanned(dots, "`lend!` cannot copy fields with `..`: name each one"))
        }
        Expr::Struct(literal) => Ok(route(literal)),
        other => Err(Error::new_spanned(
            other,
            "expected a struct literal, as in `lend!(Mesh { points: &buffer, scale: 2.0 })`",
        )),
    }
}

/// Rewrites the literals that an argument is made of.
pub fn argument(expression: &Expr) -> TokenStream {
    match ungroup_expr(expression) {
        Expr::Struct(literal) if may_lend(expression) => route(literal),
        Expr::Call(call) if let Some(content) = some_content(expression) => {
            let mut call = call.clone();
            call.args[0] = Expr::Verbatim(argument(content));
            call.into_token_stream()
        }
        _ => expression.to_token_stream(),
    }
}

fn some_content(expression: &Expr) -> Option<&Expr> {
    let Expr::Call(call) = ungroup_expr(expression) else { return None };
    let Expr::Path(callee) = ungroup_expr(&call.func) else { return None };
    call.args.first().filter(|_| callee.path.segments.last().is_some_and(|it| it.ident == "Some"))
}

/// False where the syntax shows that there is no buffer, so that such a literal stays as it is.
fn may_lend(expression: &Expr) -> bool {
    match ungroup_expr(expression) {
        Expr::Struct(literal) => {
            literal.dot2_token.is_none()
                && literal.fields.iter().all(|field| field.attrs.is_empty())
                && literal.fields.iter().any(|field| may_lend(&field.expr))
        }
        Expr::Unary(unary) => matches!(unary.op, syn::UnOp::Deref(_)),
        Expr::Lit(_) | Expr::Binary(_) | Expr::Cast(_) => false,
        Expr::Array(_) | Expr::Repeat(_) | Expr::Tuple(_) => false,
        _ => true,
    }
}

fn route(literal: &ExprStruct) -> TokenStream {
    let module = quote!(::kernel_runtime::__private::literal);
    let (mut checked, mut pattern) = (literal.clone(), quote!(()));
    for (index, field) in checked.fields.iter_mut().enumerate().rev() {
        let name = hygienic(&format!("__field_{index}"));
        field.colon_token.get_or_insert_default();
        field.expr = Expr::Verbatim(quote!(#name));
        pattern = quote!((#name, #pattern));
    }
    let fields = literal.fields.iter().map(|field| {
        let (key, value) = (field_key(&field.member), argument(&field.expr));
        quote_spanned!(ours_at(&field.member)=> .field(#module::Name::<#key>, #value))
    });
    let finish =
        quote_spanned!(Span::call_site().located_at(literal.brace_token.span.close())=> .finish());
    // One expression with no block, so that the fields' temporaries last as long as a call's.
    quote_spanned! {ours_at(&literal.path)=>
        ::kernel_runtime::__private::literal::literal(|#pattern| #checked).route() #(#fields)* #finish
    }
}

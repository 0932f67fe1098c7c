//! The expressions that the rewriter writes.

use crate::known::names::private;
use crate::syntax::hygienic;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, parse_quote_spanned};

pub const BORROWED_MUTABLY: &str = "cannot borrow an element of an output mutably, since other threads \
    share it: assign to it, as in `y[i] = value`, or copy it to a local, change that and assign it back";

pub const WRITES_A_COPY: &str = "this would change only a copy of an output's element: take the elements \
    with `iter_mut()`, and assign through them";

/// Where the user's expression starts, looking through what has been written round it.
pub fn origin(expr: &Expr) -> Span {
    match expr {
        Expr::Paren(syn::ExprParen { expr: inner, .. })
        | Expr::Unary(syn::ExprUnary { expr: inner, .. })
        | Expr::Reference(syn::ExprReference { expr: inner, .. })
        | Expr::Index(syn::ExprIndex { expr: inner, .. })
        | Expr::MethodCall(syn::ExprMethodCall { receiver: inner, .. }) => origin(inner),
        Expr::Call(call) if let Some(first) = call.args.first() => origin(first),
        other => other.span(),
    }
}

/// Located at the user's tokens but ours, so that lints about the form stay quiet.
pub fn ours(expr: &Expr) -> Span {
    Span::mixed_site().located_at(origin(expr))
}

pub fn cell_function(name: &str, span: Span) -> TokenStream {
    let (private, name) = (private(span), Ident::new(name, span));
    quote_spanned!(span=> #private::cell::#name)
}

/// The call is the user's, or `#[track_caller]` would name the attribute's line.
pub fn call(name: &str, span: Span, arguments: impl ToTokens) -> Expr {
    let function = cell_function(name, span);
    parse_quote_spanned!(span=> #function(#arguments))
}

pub fn borrowed(expr: &Expr) -> Expr {
    parse_quote_spanned!(ours(expr)=> &#expr)
}

pub fn dereferenced(expr: &Expr) -> Expr {
    parse_quote_spanned!(ours(expr)=> *#expr)
}

/// Turns a cell into a place that reads it, writes it or does both.
pub fn access(how: &str, cell: &mut Expr) {
    *cell = dereferenced(&call(how, origin(cell), borrowed(cell)));
}

/// Turns a cell into a `&mut` to a copy, for Rust to look a method up on. It lends only a `&`.
pub fn lend(cell: &mut Expr) {
    access("read", cell);
    let copy: Expr = parse_quote_spanned!(ours(cell)=> &mut { #cell });
    *cell = dereferenced(&call("lend", origin(cell), copy));
}

/// Keeps a place from being borrowed mutably.
pub fn freeze(place: &mut Expr) {
    *place = dereferenced(&borrowed(place));
}

/// Turns `cell.field` into the field's own cell.
pub fn project(expr: &mut Expr) {
    let Expr::Field(syn::ExprField { base, member, .. }) = expr else { return };
    let (span, element) = (member.span(), hygienic("element"));
    let field = cell_function("field", span);
    *expr = parse_quote_spanned!(span=> *#field(&#base, |#element| &#element.#member));
}

/// Has rustc check that the element has no `method` of its own, which the cell's would hide.
pub fn unhidden(cell: &mut Expr, method: &Ident, arguments: usize) {
    let (span, element) = (method.span(), hygienic("element"));
    let ours = Span::mixed_site().located_at(span);
    let (fallback, any) = (cell_function("NoSuchMethod", ours), cell_function("any", span));
    let any = std::iter::repeat_n(any, arguments);
    let check = quote_spanned! {ours=>
        &#cell, |mut #element| { use #fallback as _; #element.#method(#(#any())*) }
    };
    *cell = dereferenced(&call("unhidden", span, check));
}

/// Has rustc say what to write if the parameter that `cells` is passed for takes no cells.
pub fn pass(cells: &mut Expr) {
    let span = origin(cells);
    let (output, slice) = (cell_function("Output", span), call("slice", span, &*cells));
    *cells =
        call("pass", span, quote_spanned!(span=> ::core::marker::PhantomData, #output, #slice));
}

/// An error in place of an expression has no type, so rustc reports nothing that follows from it.
pub fn refusal(tokens: impl ToTokens, message: impl std::fmt::Display) -> Expr {
    let error = syn::Error::new_spanned(tokens, message).into_compile_error();
    syn::parse_quote!(#error)
}

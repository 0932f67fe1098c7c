//! Sends `println!` and its kin through the runtime, and writes `dbg!` in terms of them.

use crate::known::names::{is_private, private};
use crate::syntax::{Ast, PRINTING, last, listed, remove_groups};
use proc_macro2::{Ident, Span};
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{Expr, Path, Stmt, Token, parse_quote_spanned};

/// Says whether the macro prints. If so, it becomes the runtime's, which bounds a CPU's output.
pub fn redirect(call: &mut syn::Macro) -> bool {
    let prints = listed(PRINTING, last(&call.path));
    if prints && let Some(path) = redirected(&call.path, last(&call.path)) {
        call.path = path;
    }
    prints
}

/// The runtime's macro `name`, under a path from which [`as_written`] can tell what it replaced.
fn redirected(written: &Path, name: &Ident) -> Option<Path> {
    let first = &written.segments[0].ident;
    let (span, private) = (first.span(), private(first.span()));
    match written.segments.len() {
        1 => Some(parse_quote_spanned!(span=> #private::printing::instead_of::#first::#name)),
        2 if first == "std" => Some(parse_quote_spanned!(span=> #private::printing::#name)),
        _ => None,
    }
}

/// The path by which the user named a macro, unless that could only mean the standard one.
pub fn as_written(path: &Path) -> Option<Path> {
    let words = Vec::from_iter(path.segments.iter().map(|segment| &segment.ident));
    match words[..] {
        _ if !is_private(path) => Some(path.clone()),
        [.., way, name, _] if way == "instead_of" => Some(name.clone().into()),
        _ => None,
    }
}

/// A macro that is a statement has no place for [`expand_dbg`]'s result.
pub fn dbg_as_expression(statement: &mut Stmt) {
    if let Stmt::Macro(syn::StmtMacro { attrs, mac, semi_token }) = statement
        && last(&mac.path) == "dbg"
    {
        let call = syn::ExprMacro { attrs: std::mem::take(attrs), mac: mac.clone() };
        *statement = Stmt::Expr(Expr::Macro(call), *semi_token);
    }
}

/// What a well-formed `dbg!` stands for.
pub fn expand_dbg(call: &syn::Macro) -> Option<Expr> {
    (last(&call.path) == "dbg").then_some(())?;
    let values = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated).ok()?;
    let span = call.path.segments[0].ident.span();
    let eprintln = redirected(&call.path, &Ident::new("eprintln", span))?;
    let place: Expr = parse_quote_spanned! {span=>
        ::core::concat!("[", ::core::file!(), ":", ::core::line!(), ":", ::core::column!(), "]")
    };
    // Ours, so that lints about the form stay quiet.
    let ours = Span::mixed_site().located_at(span);
    let (shown, written) = (Ident::new("shown", ours), call.tokens.to_string());
    let mut rest = &written[..];
    let values: Vec<Expr> = (values.into_iter())
        .map(|mut value| {
            let text = take_text(&mut rest, &value);
            remove_groups(Ast::Expr(&mut value));
            parse_quote_spanned! {ours=>
                match #value { #shown => { #eprintln!("{} {} = {:#?}", #place, #text, #shown); #shown } }
            }
        })
        .collect();
    Some(match &values[..] {
        [] => parse_quote_spanned!(ours=> #eprintln!("{}", #place)),
        [only] => parse_quote_spanned!(ours=> (#only)),
        _ => parse_quote_spanned!(ours=> (#(#values),*)),
    })
}

/// Takes `value` and its comma off the text of all the arguments, which alone has the user's spacing.
fn take_text<'a>(rest: &mut &'a str, value: &Expr) -> &'a str {
    let count = value.to_token_stream().to_string().chars().filter(|c| !c.is_whitespace()).count();
    let next = rest.char_indices().filter(|(_, c)| !c.is_whitespace()).nth(count);
    let (text, after) = rest.split_at(next.map_or(rest.len(), |(at, _)| at));
    *rest = after.strip_prefix(',').unwrap_or(after);
    text.trim()
}

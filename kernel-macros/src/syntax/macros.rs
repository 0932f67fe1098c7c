//! The arguments of the macros that GPU code can call.

use super::{Ast, last, listed, remove_groups};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote_spanned;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Expr, Token, Type};

pub const PRINTING: &str = "print println eprint eprintln";

const PANICKING: &str = "panic unreachable todo unimplemented assert assert_eq assert_ne \
    debug_assert debug_assert_eq debug_assert_ne";

/// The expressions in a call of a macro that GPU code supports, and the tokens after them.
pub fn macro_arguments(call: &syn::Macro) -> Option<(Punctuated<Expr, Token![,]>, TokenStream)> {
    let parsed = match last(&call.path) {
        name if listed(PANICKING, name) || listed(PRINTING, name) => {
            call.parse_body_with(|input: ParseStream| {
                Ok((Punctuated::parse_terminated(input)?, TokenStream::new()))
            })
        }
        name if name == "matches" => call.parse_body_with(|input: ParseStream| {
            Ok((Punctuated::from_iter([input.parse::<Expr>()?]), input.parse()?))
        }),
        _ => return None,
    };
    let (mut arguments, rest): (Punctuated<Expr, Token![,]>, _) = parsed.ok()?;
    arguments.iter_mut().for_each(|argument| remove_groups(Ast::Expr(argument)));
    Some((arguments, rest))
}

/// The first arm of `matches!`, given what follows its subject.
pub fn matching_arm(rest: &TokenStream) -> TokenStream {
    let mut arm: Vec<_> = rest.clone().into_iter().skip(1).collect();
    arm.pop_if(|last| last.to_string() == ",");
    let span = arm.last().map_or(Span::call_site(), |last| last.span());
    quote_spanned!(span=> #(#arm)* => true,)
}

/// The condition of a bare `assert!`, as its message quotes it.
pub fn quoted(tokens: &TokenStream) -> String {
    let text = tokens.to_string();
    text.trim_end_matches(',').split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The names in `{name}`, `{:width$}` and `{:.precision$}`.
pub fn captured_names(literal: &syn::LitStr) -> Vec<Ident> {
    let format = literal.value().replace("{{", "");
    let fields = format.split('{').skip(1).filter_map(|field| Some(field.split_once('}')?.0));
    let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
    let names = fields.flat_map(|field| {
        let (name, spec) = field.split_once(':').unwrap_or((field, ""));
        // A `$` that is the fill comes before the alignment.
        let spec = spec.rsplit(['<', '^', '>']).next().unwrap_or(spec);
        let counts = spec
            .split_inclusive('$')
            .filter_map(|piece| piece.strip_suffix('$')?.rsplit(is_separator).next());
        counts.map(|count| count.trim_start_matches('0')).chain([name.trim()])
    });
    let idents = names.filter_map(|name| {
        Ident::parse_any.parse_str(name).ok()?;
        match name {
            "self" => Some(Ident::new(name, literal.span())),
            "_" | "Self" | "super" | "crate" => None,
            _ if syn::parse_str::<Ident>(name).is_ok() => {
                Some(Ident::new(name.trim_start_matches("r#"), literal.span()))
            }
            // A keyword stands for its raw identifier.
            _ => Some(Ident::new_raw(name, literal.span())),
        }
    });
    idents.collect()
}

/// The element type of a well-formed `shared!`, and its length if it has one.
pub fn shared_array(call: &syn::Macro) -> Option<(Type, Option<syn::Expr>)> {
    if last(&call.path) != "shared" {
        return None;
    }
    let parse = |input: syn::parse::ParseStream| {
        Ok((input.parse::<Type>()?, input.parse::<Option<syn::Token![,]>>()?).0)
    };
    let mut ty = call.parse_body_with(parse).ok()?;
    remove_groups(Ast::Type(&mut ty));
    match ty {
        Type::Array(array) => Some((*array.elem, Some(array.len))),
        Type::Slice(slice) => Some((*slice.elem, None)),
        _ => None,
    }
}

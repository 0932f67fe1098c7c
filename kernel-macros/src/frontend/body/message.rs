//! Messages. The GPU sends the arguments back, and the host formats them with Rust's own `format!`.

use super::closure::edition_hole;
use super::{Code, Walker};
use crate::syntax::{captured_names, end, start};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::Expr;
use syn::ext::IdentExt;
use syn::parse::Parser;

/// The longest tuple that is a device type.
const LONGEST_TUPLE: usize = 12;

/// `before`, then the user's format string and arguments, then `after`.
pub(super) struct Message<'a> {
    pub before: &'a str,
    pub users: &'a [Expr],
    /// A format string with a `{:?}` for each of `compared`.
    pub after: &'a str,
    pub compared: &'a [Expr],
    /// Whether a format string with no arguments is plain text before edition 2021.
    pub follows_edition: bool,
}

impl Walker<'_> {
    pub(super) fn panic(&mut self, span: Span, message: Message) -> Code {
        let Code { cpp, probe } = self.message("panic", span, message);
        Code { cpp, probe: quote!(({ #probe; loop {} })) }
    }

    /// `outlet` is `print` or `eprint`.
    pub(super) fn print(&mut self, outlet: &str, span: Span, message: Message) -> Code {
        self.prints = true;
        self.message(outlet, span, message)
    }

    /// Passes a message to the compiler's `$operation`.
    fn message(&mut self, operation: &str, span: Span, message: Message) -> Code {
        let Message { before, users, after, compared, follows_edition } = message;
        let format = users.first().and_then(|format| match format {
            Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(format), .. }) => Some(format),
            _ => None,
        });
        let mut arguments: Vec<_> = compared.iter().map(|value| (None, value.clone())).collect();
        arguments.extend(users.iter().skip(1).map(|argument| match argument {
            Expr::Assign(named) => {
                (Ident::parse_any.parse2(named.left.to_token_stream()).ok(), (*named.right).clone())
            }
            _ => (None, argument.clone()),
        }));
        // The host has constants and statics itself.
        let is_local = |name: &Ident| name == "self" || !self.scope.candidates(name).is_empty();
        for name in format.into_iter().flat_map(captured_names).filter(is_local) {
            let is_it = |known: &Ident| known.unraw() == name.unraw();
            if !arguments.iter().any(|(known, _)| known.as_ref().is_some_and(is_it)) {
                arguments.push((Some(name.clone()), syn::parse_quote!(#name)));
            }
        }

        // Each `*input` spans its argument, so that rustc sees an error here as one it has reported.
        let (mut inputs, mut passed) = (Vec::new(), Vec::new());
        for (index, (name, value)) in arguments.iter().enumerate() {
            let end = end(value).unwrap_or(span);
            let (name, input) = (name.iter(), format_ident!("__input_{index}", span = end));
            let value = quote_spanned!(start(value)=> *#input);
            passed.push(quote!(#(#name =)* #value));
            inputs.push(input);
        }
        let pattern = tuple(span, inputs.iter().map(Ident::to_token_stream).collect());
        // What is compared may be a slice, which is formatted only through its reference.
        let (compared, passed) = (&inputs[..compared.len()], &passed[compared.len()..]);
        let before =
            format!("{before}{}", if users.is_empty() || before.is_empty() { "" } else { ": " });
        let is_fixed = arguments.is_empty()
            && (users.is_empty() || format.is_some_and(|text| !text.value().contains('{')));
        let is_lone = follows_edition && users.len() == 1;
        let mut users = users
            .first()
            .map_or(quote!(""), |format| quote!(::core::format_args!(#format, #(#passed),*)));
        if let Some(text) = format.filter(|text| is_lone && text.value().contains(['{', '}'])) {
            let edition = edition_hole(span);
            users = quote!(if (#edition).is_true() { ::std::fmt::format(#users) } else { ::std::string::String::from(#text) });
        }
        let whole = format!("{{}}{{}}{after}");

        let values = arguments.iter().map(|(_, value)| quote_spanned!(span=> &(#value)));
        let values = tuple(span, values.collect());
        let Code { cpp, probe } = self.value(&syn::parse_quote!(#values));
        let text = before.clone() + &format.map(syn::LitStr::value).unwrap_or_default();
        let written = quote!(::std::format!(#whole, #before, #users, #(#compared),*));
        // Each closure leaves rustc something to look at again at every later call in the function.
        let writer = match is_fixed {
            true => quote!({ fn __write((): ()) -> ::std::string::String { #written } __write }),
            false => quote!(|#pattern| #written),
        };
        let slot = self.slot(span);
        let hole = self.hole(span, "message", &quote!(#slot, #text));
        Code {
            cpp: format!("${operation}({hole}, {cpp}){}", self.at(span)),
            probe: quote!(#slot.message(#probe, #writer)),
        }
    }
}

/// A tuple of any number of parts, nested if need be.
fn tuple(span: Span, parts: Vec<TokenStream>) -> TokenStream {
    if parts.len() > LONGEST_TUPLE {
        let groups = parts.chunks(LONGEST_TUPLE).map(|group| tuple(span, group.to_vec()));
        return tuple(span, groups.collect());
    }
    quote_spanned!(span=> (#(#parts,)*))
}

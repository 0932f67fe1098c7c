//! Keeps a probe from repeating, in our words, a mistake that rustc reports in the real function.
//!
//! The *error guard* is an array whose length holds a plain copy of the body. A mistake there is
//! reported exactly as in the real function, so rustc prints it once. It also makes the array's type
//! an error, which spreads to every slot declared beside it, and rustc says nothing about those.

use super::{ProbeParameter, Source};
use crate::frontend::body::self_name;
use crate::syntax::{is_punct, mentions, regrouped};
use proc_macro2::{Delimiter, Literal, TokenStream, TokenTree};
use quote::{ToTokens, quote};

/// The array can be used wherever the item is in scope.
pub struct ErrorGuard {
    pub item: Option<TokenStream>,
    pub array: TokenStream,
}

/// An array's length cannot mention generic parameters, so a generic function has no guard.
pub fn of(
    source: &Source,
    parameters: &[ProbeParameter],
    is_associated: bool,
) -> Option<ErrorGuard> {
    let Source { sig, block, .. } = source;
    let (inputs, output) = (&sig.inputs, &sig.output);
    let mut body = (*block)?.to_token_stream();
    if !sig.generics.params.is_empty()
        || mentions(quote!(#inputs #output), &|word, _| word == "impl")
    {
        return None;
    } else if sig.receiver().is_some() {
        body = with_self_renamed(body);
    }
    let inputs = parameters.iter().map(|ProbeParameter { pattern, ty, .. }| quote!(#pattern: #ty));
    let (unsafety, unit) = (&sig.unsafety, syn::parse_quote!(-> ()));
    let output = if let syn::ReturnType::Default = output { &unit } else { output };
    let copy = quote!(let _ = |#(#inputs),*| #output { loop {} #unsafety #body };);
    // Only an array's length can say `Self`, but some of clippy's lints crash on a loop in one.
    let (item, array) = match is_associated {
        true => (None, quote!([(); { #[cfg(not(clippy))] #copy 0 }])),
        false => {
            (Some(quote!(const __ERROR_GUARD: usize = { #copy 0 };)), quote!([(); __ERROR_GUARD]))
        }
    };
    Some(ErrorGuard { item, array })
}

/// The body with the probe's name for `self`, but for the items in it, whose `self` is another.
pub fn with_self_renamed(body: TokenStream) -> TokenStream {
    let (tokens, mut is_in_item) = (Vec::from_iter(body), false);
    let renamed = tokens.iter().enumerate().map(|(at, token)| match (token, tokens.get(at + 1)) {
        (TokenTree::Group(group), _) if is_in_item => {
            is_in_item = group.delimiter() != Delimiter::Brace;
            token.clone()
        }
        _ if is_punct(token, ';') => {
            is_in_item = false;
            token.clone()
        }
        (TokenTree::Ident(word), Some(TokenTree::Ident(_))) if word == "fn" => {
            is_in_item = true;
            token.clone()
        }
        (TokenTree::Ident(word), _) if word == "use" || is_in_item => {
            is_in_item = true;
            token.clone()
        }
        (TokenTree::Group(group), _) => regrouped(group, with_self_renamed(group.stream())),
        (TokenTree::Literal(literal), _) => in_format_string(literal).into(),
        (_, Some(next)) if is_punct(next, ':') => token.clone(),
        (TokenTree::Ident(word), _) if word == "self" => self_name(word.span()).into(),
        _ => token.clone(),
    });
    renamed.collect()
}

/// Any other string may change too, since the copy is never run.
fn in_format_string(literal: &Literal) -> Literal {
    match syn::Lit::new(literal.clone()) {
        syn::Lit::Str(text) if text.value().contains("{self") => {
            let name = self_name(text.span());
            let renamed = ["}", ":"].iter().fold(text.value(), |text, end| {
                text.replace(&format!("{{self{end}"), &format!("{{{name}{end}"))
            });
            syn::LitStr::new(&renamed, text.span()).token()
        }
        _ => literal.clone(),
    }
}

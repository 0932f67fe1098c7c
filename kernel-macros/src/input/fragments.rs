//! Rewrites the fragments of a `macro_rules!` that syn would misread. Each comes in a group with no
//! brackets, which syn keeps only round an expression or a type.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;
use syn::Pat;
use syn::parse::Parser;

pub fn made_plain(tokens: TokenStream) -> TokenStream {
    if has_fragment(tokens.clone()) { rewritten(tokens) } else { tokens }
}

fn has_fragment(tokens: TokenStream) -> bool {
    let holds_one =
        |group: &Group| group.delimiter() == Delimiter::None || has_fragment(group.stream());
    tokens.into_iter().any(|token| matches!(token, TokenTree::Group(group) if holds_one(&group)))
}

fn rewritten(tokens: TokenStream) -> TokenStream {
    let (mut all, mut previous) = (TokenStream::new(), None);
    for token in tokens {
        all.extend(match &token {
            TokenTree::Group(group) => rewritten_group(group, previous.as_ref()),
            other => quote!(#other),
        });
        previous = Some(token);
    }
    all
}

fn rewritten_group(group: &Group, previous: Option<&TokenTree>) -> TokenStream {
    let (inner, mut delimiter) = (rewritten(group.stream()), group.delimiter());
    if delimiter == Delimiter::None {
        let tokens = Vec::from_iter(inner.clone());
        if is(tokens.first(), &["let"]) {
            return if is(tokens.last(), &[";"]) { inner } else { quote!(#inner;) };
        } else if tokens.len() == 2 && is(tokens.first(), &["'"]) {
            return inner;
        } else if is(previous, &["@", "&", "mut"]) && is_loose_pattern(&inner) {
            delimiter = Delimiter::Parenthesis;
        }
    }
    let mut rewritten = Group::new(delimiter, inner);
    rewritten.set_span(group.span());
    quote!(#rewritten)
}

fn is(token: Option<&TokenTree>, texts: &[&str]) -> bool {
    token.is_some_and(|it| !matches!(it, TokenTree::Group(_)) && texts.contains(&&*it.to_string()))
}

/// Whether what stands before the pattern would take only part of it, as in `n @ 1 | 3`.
fn is_loose_pattern(tokens: &TokenStream) -> bool {
    match Pat::parse_multi_with_leading_vert.parse2(tokens.clone()) {
        Ok(Pat::Ident(binding)) => binding.mutability.is_some(),
        pattern => matches!(pattern, Ok(Pat::Or(_) | Pat::Range(_))),
    }
}

//! Searching token trees, and making tokens.

use proc_macro2::{Group, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;

/// Whether `test` holds for any token at any depth, given the tokens before and after it.
pub fn any_token(
    tokens: TokenStream,
    test: &impl Fn(&[TokenTree], &TokenTree, &[TokenTree]) -> bool,
) -> bool {
    let tokens = Vec::from_iter(tokens);
    tokens.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Group(group) => any_token(group.stream(), test),
        _ => test(&tokens[..at], token, &tokens[at + 1..]),
    })
}

/// Whether `test` holds for any word, given whether that word names a lifetime.
pub fn mentions(tokens: TokenStream, test: &dyn Fn(&Ident, bool) -> bool) -> bool {
    any_token(tokens, &|before, token, _| {
        let is_lifetime = before.last().is_some_and(|it| is_punct(it, '\''));
        matches!(token, TokenTree::Ident(word) if test(word, is_lifetime))
    })
}

/// Prints a type or a pattern with the spacing that a person would give it.
pub fn readable(syntax: &impl ToTokens) -> String {
    const SPACING: [(&str, &str); 11] = [
        ("& ", "&"),
        ("* const ", "*const "),
        ("* mut ", "*mut "),
        (" ::", "::"),
        (":: ", "::"),
        (" <", "<"),
        ("< ", "<"),
        (" >", ">"),
        (" ,", ","),
        (" ;", ";"),
        ("\n", " "),
    ];
    let text = syntax.to_token_stream().to_string();
    SPACING.iter().fold(text, |text, (spaced, tight)| text.replace(spaced, tight))
}

/// A name that none of the user's can clash with.
pub fn hygienic(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// A span that errors show at `syntax`, and that lints know to be the macro's.
pub fn ours_at(syntax: &impl Spanned) -> Span {
    Span::call_site().located_at(syntax.span())
}

pub fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

/// Whether it is the first half of a `::`.
pub fn starts_separator(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Punct(it) if it.as_char() == ':' && it.spacing() == Spacing::Joint)
}

/// `group` with other tokens inside it.
pub fn regrouped(group: &Group, inside: TokenStream) -> TokenTree {
    let mut new = Group::new(group.delimiter(), inside);
    new.set_span(group.span());
    new.into()
}

/// An expression of type `Option`.
pub fn option_expr(content: Option<impl ToTokens>) -> TokenStream {
    match content {
        Some(content) => quote!(::core::option::Option::Some(#content)),
        None => quote!(::core::option::Option::None),
    }
}

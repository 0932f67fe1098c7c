//! Small questions about types as they are written.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{Attribute, GenericArgument, Meta, PathArguments, Token, Type};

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
        let is_lifetime =
            matches!(before.last(), Some(TokenTree::Punct(mark)) if mark.as_char() == '\'');
        matches!(token, TokenTree::Ident(word) if test(word, is_lifetime))
    })
}

/// Looks through parentheses, and the invisible ones that `macro_rules!` puts around a type.
pub fn ungroup(written: &Type) -> &Type {
    match written {
        Type::Group(group) => ungroup(&group.elem),
        Type::Paren(paren) => ungroup(&paren.elem),
        other => other,
    }
}

pub fn last_segment(written: &Type) -> Option<&syn::PathSegment> {
    match ungroup(written) {
        Type::Path(path) => path.path.segments.last(),
        _ => None,
    }
}

pub fn is_one_of(written: &Type, names: &[&str]) -> bool {
    last_segment(written).is_some_and(|segment| names.iter().any(|name| segment.ident == name))
}

/// The `T` of `Name<T>` or of `Name<'a, T>`.
pub fn only_argument(written: &Type) -> Option<&Type> {
    let PathArguments::AngleBracketed(list) = &last_segment(written)?.arguments else {
        return None;
    };
    let mut others = list.args.iter().filter(|arg| !matches!(arg, GenericArgument::Lifetime(_)));
    match (others.next()?, others.next()) {
        (GenericArgument::Type(argument), None) => Some(argument),
        _ => None,
    }
}

/// The first entry of any `#[name(…)]` whose own name passes `test`.
pub fn find_listed(attrs: &[Attribute], name: &str, test: impl Fn(&str) -> bool) -> Option<Meta> {
    let lists = attrs.iter().filter(|attr| attr.path().is_ident(name));
    lists
        .flat_map(|attr| attr.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated))
        .flatten()
        .find(|entry| entry.path().segments.last().is_some_and(|it| test(&it.ident.to_string())))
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

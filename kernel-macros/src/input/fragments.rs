//! Unwraps the fragments of a `macro_rules!` that syn cannot parse as they come: a `$statement` that
//! is a `let`, and a `$label`.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

pub fn unwrap(tokens: TokenStream) -> TokenStream {
    if has_fragment(tokens.clone()) { unwrapped(tokens) } else { tokens }
}

fn is_let(group: &Group) -> bool {
    let first = group.stream().into_iter().next();
    group.delimiter() == Delimiter::None
        && matches!(first, Some(TokenTree::Ident(word)) if word == "let")
}

fn is_label(group: &Group) -> bool {
    group.delimiter() == Delimiter::None && syn::parse2::<syn::Lifetime>(group.stream()).is_ok()
}

fn has_fragment(tokens: TokenStream) -> bool {
    let holds_one =
        |group: &Group| is_let(group) || is_label(group) || has_fragment(group.stream());
    tokens.into_iter().any(|token| matches!(token, TokenTree::Group(group) if holds_one(&group)))
}

fn unwrapped(tokens: TokenStream) -> TokenStream {
    let unwrap = |token| match token {
        TokenTree::Group(group) if is_let(&group) => {
            let statement = unwrapped(group.stream());
            let is_ended =
                statement.clone().into_iter().last().is_some_and(|last| last.to_string() == ";");
            if is_ended { statement } else { quote!(#statement;) }
        }
        TokenTree::Group(group) if is_label(&group) => group.stream(),
        TokenTree::Group(group) => {
            let mut inner = Group::new(group.delimiter(), unwrapped(group.stream()));
            inner.set_span(group.span());
            quote!(#inner)
        }
        other => other.into(),
    };
    tokens.into_iter().map(unwrap).collect()
}

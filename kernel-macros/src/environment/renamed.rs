//! Expansions say `::kernel_runtime`. This puts in its place the name that the user's crate gives it.

use super::manifest;
use crate::syntax::{is_punct, regrouped};
use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::ext::IdentExt;

const USUAL_NAME: &str = "kernel_runtime";

/// An expansion as the crate that is being compiled must have it.
pub fn for_this_crate(expansion: TokenStream) -> proc_macro::TokenStream {
    match manifest::other_name() {
        Some(name) => rename(expansion, &name).into(),
        None => expansion.into(),
    }
}

/// Whether the user's code means the runtime by this word.
pub fn is_runtime(word: &Ident) -> bool {
    word == USUAL_NAME || manifest::other_name().is_some_and(|name| word.unraw() == name)
}

fn rename(tokens: TokenStream, name: &str) -> TokenStream {
    let mut renamed = Vec::new();
    for token in tokens {
        renamed.push(match token {
            TokenTree::Group(old) => regrouped(&old, rename(old.stream(), name)),
            TokenTree::Ident(old) if old == USUAL_NAME && ends_at_root(&renamed) => {
                Ident::new_raw(name, old.span()).into()
            }
            other => other,
        });
    }
    renamed.into_iter().collect()
}

/// Whether `tokens` end with the `::` that starts a path, and not with one inside the user's path.
fn ends_at_root(tokens: &[TokenTree]) -> bool {
    let [before @ .., first, second] = tokens else { return false };
    let follows_segment = match before {
        [.., quote, _] if is_punct(quote, '\'') => false,
        [.., TokenTree::Ident(word)] => {
            syn::parse2::<syn::PathSegment>(quote::quote!(#word)).is_ok()
        }
        _ => false,
    };
    is_punct(first, ':') && is_punct(second, ':') && !follows_segment
}

#[cfg(test)]
mod tests {
    use quote::quote;

    #[test]
    fn only_the_crate_is_renamed() {
        let written = quote! {
            impl ::kernel_runtime::A for [&'a ::kernel_runtime::B; self::kernel_runtime::C] {}
            let kernel_runtime: ::kernel_runtime::D = facade::kernel_runtime::E;
        };
        let expected = quote! {
            impl ::r#gpu::A for [&'a ::r#gpu::B; self::kernel_runtime::C] {}
            let kernel_runtime: ::r#gpu::D = facade::kernel_runtime::E;
        };
        assert_eq!(super::rename(written, "gpu").to_string(), expected.to_string());
    }
}

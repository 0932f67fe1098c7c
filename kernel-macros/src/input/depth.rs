//! Refuses an item whose syntax tree would overflow rustc's stack, before it is parsed.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// A bound on the tree's depth. Translation has a lower limit, which it can state exactly.
const DEEPEST: usize = 1200;
/// A pair of brackets costs the parser this many times the stack of an operator.
const BRACKETS: usize = 4;

/// How deep expressions and blocks may nest. Each operator of a chain such as `a + b + c` counts.
pub const DEEPEST_NESTING: usize = 256;

pub fn too_deep() -> String {
    format!(
        "GPU code may nest at most {DEEPEST_NESTING} deep: move part of this into a `let` or a helper"
    )
}

pub fn check(item: &TokenStream) -> syn::Result<()> {
    within(item.clone(), 0)
}

fn within(tokens: TokenStream, outer: usize) -> syn::Result<()> {
    let (mut depth, mut after_braces) = (outer, false);
    for token in tokens {
        match &token {
            TokenTree::Punct(punct) if matches!(punct.as_char(), ';' | ',') => depth = outer,
            TokenTree::Ident(word) if word == "else" || word == "as" => depth += 1,
            // A word after braces starts a new statement or item.
            TokenTree::Ident(_) if after_braces => depth = outer,
            TokenTree::Punct(punct) => {
                depth += usize::from(!matches!(punct.as_char(), ':' | '#' | '='))
            }
            TokenTree::Group(group) if depth <= DEEPEST => {
                within(group.stream(), depth + BRACKETS)?
            }
            _ => {}
        }
        if depth > DEEPEST {
            return Err(syn::Error::new(token.span(), too_deep()));
        }
        after_braces =
            matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
    }
    Ok(())
}

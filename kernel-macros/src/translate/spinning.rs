//! Finds code that may wait by an atomic update, as `while flag.fetch_add(0) == 0 {}` does.
//!
//! The CPU must run such a kernel's threads as coroutines. Kernels that only count with the same
//! methods are far more common, and keep their plain loop.

use crate::syntax::mentions;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;

/// Whether a `fetch_*` call is in the condition of a `while`, or has a zero for its operand, or
/// whether a loop both adds and subtracts, as one that takes a semaphore does.
pub fn may_spin(block: &syn::Block) -> bool {
    search(block.to_token_stream(), false)
}

fn adds_and_subtracts(body: &TokenStream) -> bool {
    let has = |method| mentions(body.clone(), &|word, _| word.to_string().starts_with(method));
    has("fetch_add") && has("fetch_sub")
}

fn search(tokens: TokenStream, is_condition: bool) -> bool {
    let (mut after_while, mut after_loop, mut after_fetch) = (false, false, false);
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(word) => {
            after_while |= word == "while";
            after_loop |= word == "while" || word == "loop";
            after_fetch = word.to_string().starts_with("fetch_");
            false
        }
        TokenTree::Group(group) => {
            let is_block = group.delimiter() == Delimiter::Brace;
            if is_block && std::mem::take(&mut after_loop) && adds_and_subtracts(&group.stream()) {
                return true;
            }
            after_while &= !is_block;
            let is_condition = is_condition || after_while;
            std::mem::take(&mut after_fetch) && (is_condition || is_zero(group.stream()))
                || search(group.stream(), is_condition)
        }
        _ => {
            after_fetch = false;
            false
        }
    })
}

fn is_zero(tokens: TokenStream) -> bool {
    match syn::parse2(tokens) {
        Ok(syn::Lit::Int(number)) => number.base10_digits() == "0",
        Ok(syn::Lit::Float(number)) => number.base10_parse().is_ok_and(|value: f64| value == 0.0),
        _ => false,
    }
}

//! Rewrites the fragments of a `macro_rules!` that would be misread. Each comes in a group with no
//! brackets, which syn keeps only round an expression or a type, and rustc ignores in our output.

use crate::syntax::is_block_like;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;
use syn::parse::Parser;
use syn::{Expr, Pat};

pub fn made_plain(tokens: TokenStream) -> TokenStream {
    rewritten(&tokens).unwrap_or(tokens)
}

/// `None` if nothing changes. Tokens that are built anew lose their spacing, which `dbg!` prints.
fn rewritten(tokens: &TokenStream) -> Option<TokenStream> {
    let tokens = Vec::from_iter(tokens.clone());
    let each = tokens.iter().enumerate().map(|(at, token)| match token {
        TokenTree::Group(group) => rewritten_group(group, tokens[..at].last(), &tokens[at + 1..]),
        _ => None,
    });
    let changes = Vec::from_iter(each);
    changes.iter().any(Option::is_some).then_some(())?;
    let pairs = changes.into_iter().zip(tokens);
    Some(pairs.map(|(new, old)| new.unwrap_or_else(|| old.into())).collect())
}

fn rewritten_group(
    group: &Group,
    previous: Option<&TokenTree>,
    rest: &[TokenTree],
) -> Option<TokenStream> {
    let (changed, mut delimiter) = (rewritten(&group.stream()), group.delimiter());
    let inner = changed.clone().unwrap_or_else(|| group.stream());
    if delimiter == Delimiter::None {
        let tokens = Vec::from_iter(inner.clone());
        if is(tokens.first(), &["let"]) {
            return Some(if is(tokens.last(), &[";"]) { inner } else { quote!(#inner;) });
        } else if tokens.len() == 2 && is(tokens.first(), &["'"])
            || is_statement_with_no_semicolon(&inner, previous, rest)
        {
            return Some(inner);
        } else if is(previous, &["@", "&", "mut"]) && is_loose_pattern(&inner)
            || is_loose_expression(&inner, previous, rest)
        {
            delimiter = Delimiter::Parenthesis;
        }
    }
    let mut rewritten = Group::new(delimiter, inner);
    rewritten.set_span(group.span());
    (changed.is_some() || delimiter != group.delimiter()).then(|| quote!(#rewritten))
}

fn is(token: Option<&TokenTree>, texts: &[&str]) -> bool {
    token.is_some_and(|it| !matches!(it, TokenTree::Group(_)) && texts.contains(&&*it.to_string()))
}

/// Whether it ends in a block and more statements follow. In a group, syn would want a `;`.
fn is_statement_with_no_semicolon(
    tokens: &TokenStream,
    previous: Option<&TokenTree>,
    rest: &[TokenTree],
) -> bool {
    let may_start = matches!(previous, None | Some(TokenTree::Group(_))) || is(previous, &[";"]);
    let is_followed = !rest.is_empty() && !is(rest.first(), &[",", ";", "="]);
    let ends_in_block = |expr| is_block_like(&expr) || matches!(expr, Expr::Const(_));
    may_start && is_followed && syn::parse2(tokens.clone()).is_ok_and(ends_in_block)
}

/// Whether what stands before the pattern would take only part of it, as in `n @ 1 | 3`.
fn is_loose_pattern(tokens: &TokenStream) -> bool {
    match Pat::parse_multi_with_leading_vert.parse2(tokens.clone()) {
        Ok(Pat::Ident(binding)) => binding.mutability.is_some(),
        pattern => matches!(pattern, Ok(Pat::Or(_) | Pat::Range(_))),
    }
}

/// Whether a neighbour would take only part of the expression, as in `2 * 1 + 3` or `-1.abs()`.
fn is_loose_expression(
    tokens: &TokenStream,
    previous: Option<&TokenTree>,
    rest: &[TokenTree],
) -> bool {
    const INFIX: &[&str] =
        &["+", "-", "*", "/", "%", "^", "&", "|", "!", "<", ">", "=", ".", "as", "mut", "const"];
    let opens = |delimiter| matches!(rest.first(), Some(TokenTree::Group(it)) if it.delimiter() == delimiter);
    let has_postfix = opens(Delimiter::Parenthesis)
        || opens(Delimiter::Bracket)
        || is(rest.first(), &[".", "?"]) && !is(rest.get(1), &["."]);
    if !(has_postfix || is(previous, INFIX) || is(rest.first(), INFIX)) {
        return false;
    }
    match syn::parse2(tokens.clone()) {
        Ok(Expr::Binary(_) | Expr::Cast(_) | Expr::Range(_) | Expr::Assign(_)) => true,
        Ok(Expr::Closure(_) | Expr::Return(_) | Expr::Break(_)) => true,
        Ok(Expr::Unary(_) | Expr::Reference(_) | Expr::RawAddr(_)) => has_postfix,
        Ok(Expr::Field(_)) => opens(Delimiter::Parenthesis),
        _ => false,
    }
}

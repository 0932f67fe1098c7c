//! Refuses an item whose syntax tree would overflow rustc's stack, before it is parsed.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::mem::take;

/// A bound on the tree's depth. Translation has a lower limit, which it can state exactly.
const DEEPEST: usize = 1200;
/// A pair of brackets costs the parser this many times the stack of an operator.
const BRACKETS: usize = 4;
/// Likewise the `&` or `*` of a type.
const POINTER: usize = 5;
/// Likewise generic arguments, or the result of a function's type.
const ARGUMENTS: usize = 8;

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
    // A prefix such as `&` costs more only until its operand ends, so those are counted apart.
    let (mut depth, mut prefixes) = (outer, 0);
    // The depth inside each list of generic arguments that is still open.
    let mut lists = Vec::new();
    let mut previous = Previous::Mark(' ');
    for token in tokens {
        match (&token, previous) {
            (TokenTree::Punct(punct), _) => match (punct.as_char(), previous) {
                (';', _) => (depth, prefixes, lists) = (outer, 0, Vec::new()),
                ('#', Previous::Braces) => (depth, prefixes, lists) = (outer, 0, Vec::new()),
                (',', _) => (depth, prefixes) = (*lists.last().unwrap_or(&outer), 0),
                (':' | '#' | '=', _) => {}
                ('<', Previous::TypeName | Previous::Mark(':')) => {
                    depth += take(&mut prefixes) + ARGUMENTS;
                    lists.push(depth);
                }
                ('>', Previous::Mark('-')) => depth += ARGUMENTS,
                ('>', _) if let Some(inside) = lists.pop() => depth = inside - ARGUMENTS + 1,
                ('&' | '*', Previous::Mark(_)) => prefixes += POINTER,
                (_, Previous::Mark(_)) => depth += 1,
                _ => (depth, prefixes) = (depth + 1, 0),
            },
            (TokenTree::Ident(word), _) if word == "else" => (depth, prefixes) = (depth + 1, 0),
            (TokenTree::Ident(word), _) if word == "as" => depth += 1,
            // A word after braces, like an attribute there, starts a new statement or item.
            (TokenTree::Ident(_), Previous::Braces) => {
                (depth, prefixes, lists) = (outer, 0, Vec::new());
            }
            (TokenTree::Group(group), _) if depth + prefixes <= DEEPEST => {
                within(group.stream(), depth + prefixes + BRACKETS)?
            }
            _ => {}
        }
        if depth + prefixes > DEEPEST {
            return Err(syn::Error::new(token.span(), too_deep()));
        }
        previous = previous.then(&token);
    }
    Ok(())
}

/// As much of the token before as it takes to tell a type's marks from operators.
#[derive(Clone, Copy)]
enum Previous {
    /// An operand is yet to come.
    Mark(char),
    TypeName,
    Braces,
    Operand,
}

impl Previous {
    fn then(self, token: &TokenTree) -> Self {
        match (token, self) {
            (TokenTree::Punct(punct), _) => Self::Mark(punct.as_char()),
            (TokenTree::Ident(_), Self::Mark('\'')) => Self::Mark('&'),
            (TokenTree::Ident(word), _) if word == "mut" || word == "const" => Self::Mark('&'),
            (TokenTree::Ident(word), _) if is_like_a_type(&word.to_string()) => Self::TypeName,
            (TokenTree::Group(group), _) if group.delimiter() == Delimiter::Brace => Self::Braces,
            _ => Self::Operand,
        }
    }
}

/// A name in capitals is a constant's, after which `<` compares or shifts.
fn is_like_a_type(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}

#[cfg(test)]
mod tests {
    fn is_refused(before: &str, middle: &str, after: &str, times: usize) -> bool {
        let text = [&before.repeat(times), middle, &after.repeat(times)].concat();
        super::check(&text.parse().unwrap()).is_err()
    }

    #[test]
    fn a_type_is_refused_before_it_overflows_the_parser() {
        for before in ["&", "&mut ", "&'a ", "*const "] {
            assert!(is_refused(before, "u8", "", 256), "{before}");
        }
        let pairs = [("Option<", ">"), ("Result<u8, ", ">"), ("&[", "]"), ("fn() -> ", "")];
        for (before, after) in pairs {
            assert!(is_refused(before, "u8", after, 160), "{before}");
            assert!(!is_refused(before, "u8", after, 100), "{before}");
        }
    }

    #[test]
    fn the_same_marks_in_an_expression_cost_little() {
        let chains = ["*a && ", "&a * ", "N < a || ", "A << ", "a.sum::<u8>() + "];
        for before in chains.into_iter().chain(["if k == *a {} else "]) {
            assert!(!is_refused(before, "a", "", super::DEEPEST_NESTING), "{before}");
        }
    }

    #[test]
    fn items_in_a_row_are_not_deep() {
        assert!(!is_refused("#[inline] fn get(self) -> Option<u8> {} ", "", "", 2000));
    }
}

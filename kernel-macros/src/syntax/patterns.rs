//! The names that a pattern binds.

use super::{Ast, is_capitalised};
use syn::{Pat, PatIdent};

/// The binding, if the pattern is nothing but `x` or `mut x`.
pub fn plain_binding(pattern: &Pat) -> Option<&PatIdent> {
    match pattern {
        Pat::Ident(binding @ PatIdent { by_ref: None, subpat: None, .. }) => Some(binding),
        _ => None,
    }
}

/// Visits each name that the pattern may bind.
pub fn for_each_binding(pattern: &Pat, visit: &mut dyn FnMut(&PatIdent)) {
    Ast::Pat(&mut pattern.clone()).bottom_up(&mut |node| {
        if let Ast::Pat(Pat::Ident(binding)) = node {
            visit(binding);
        }
    });
}

fn any_binding(pattern: &Pat, test: fn(&PatIdent) -> bool) -> bool {
    let mut found = false;
    for_each_binding(pattern, &mut |binding| found |= test(binding));
    found
}

pub fn borrows(pattern: &Pat) -> bool {
    any_binding(pattern, |binding| binding.by_ref.is_some())
}

/// Whether it has a `ref mut`.
pub fn lends_mutably(pattern: &Pat) -> bool {
    any_binding(pattern, |binding| binding.by_ref.is_some() && binding.mutability.is_some())
}

/// Where a pattern may fail, a bare capitalised name is taken for a constant or a variant.
pub fn is_path(name: &PatIdent, refutable: bool) -> bool {
    let is_bare = name.by_ref.is_none() && name.mutability.is_none() && name.subpat.is_none();
    refutable && is_bare && is_capitalised(&name.ident)
}

/// Whether it is `..` or `rest @ ..`.
pub fn is_rest(part: &Pat) -> bool {
    match part {
        Pat::Ident(PatIdent { subpat: Some((_, inner)), .. }) => matches!(**inner, Pat::Rest(_)),
        _ => matches!(part, Pat::Rest(_)),
    }
}

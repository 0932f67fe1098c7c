//! Gives each name in a pattern what it holds.

use super::emit::BORROWED_MUTABLY;
use super::{Held, Rewriter};
use crate::translate::body::for_each_binding;
use syn::Pat;

impl Rewriter<'_> {
    /// Where a copy stands for a reference, the pattern loses its `&`.
    pub(super) fn bind(&mut self, pattern: &mut Pat, held: &Held) {
        match (&mut *pattern, held) {
            (Pat::Paren(inner), _) => self.bind(&mut inner.pat, held),
            (Pat::Or(either), _) => either.cases.iter_mut().for_each(|case| self.bind(case, held)),
            (Pat::Type(typed), _) if held.is_followed() => {
                *pattern = (*typed.pat).clone();
                self.bind(pattern, held);
            }
            (Pat::Type(typed), _) => self.bind(&mut typed.pat, &Held::of_type(&typed.ty)),
            (Pat::Reference(reference), Held::Copied) => {
                *pattern = (*reference.pat).clone();
                self.bind(pattern, &Held::Plain);
            }
            (Pat::Reference(reference), Held::Reference(referent)) => {
                self.bind(&mut reference.pat, referent);
            }
            (Pat::Ident(name @ syn::PatIdent { subpat: None, .. }), _)
                if *held != Held::Argument =>
            {
                self.scope.declare(&name.ident, held.clone());
            }
            (Pat::Wild(_), _) => {}
            (_, Held::Borrowed { .. }) => self.errors.add(&pattern, BORROWED_MUTABLY),
            (Pat::Reference(reference), _) => self.bind(&mut reference.pat, held),
            (Pat::Tuple(tuple), _) if let Some(parts) = parts(held, tuple.elems.len()) => {
                tuple.elems.iter_mut().zip(parts).for_each(|(part, held)| self.bind(part, &held));
            }
            // The parts of what a reference points to are bound as references.
            (_, Held::Copied) => {
                for_each_binding(pattern, &mut |name| {
                    self.scope.declare(&name.ident, Held::Copied)
                });
            }
            (Pat::TupleStruct(some), _) if some.elems.len() == 1 => {
                self.bind(&mut some.elems[0], &held.clone().unwrapped());
            }
            _ => for_each_binding(pattern, &mut |name| {
                let is_argument = *held == Held::Argument && name.mutability.is_none();
                self.scope
                    .declare(&name.ident, if is_argument { Held::Argument } else { Held::Plain });
            }),
        }
    }
}

fn parts(held: &Held, count: usize) -> Option<Vec<Held>> {
    match held {
        Held::Tuple(parts) if parts.len() == count => Some(parts.clone()),
        Held::Reference(tuple) => {
            Some(parts(tuple, count)?.into_iter().map(Held::referenced).collect())
        }
        _ => None,
    }
}

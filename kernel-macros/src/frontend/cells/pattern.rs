//! Gives each name in a pattern what it holds.

use super::emit::{BORROWED_MUTABLY, WRITES_A_COPY};
use super::{CellRewriter, Held};
use crate::syntax::{for_each_binding, lends_mutably};
use syn::{Pat, Type, parse_quote};

impl CellRewriter<'_> {
    pub(super) fn bind_all(&mut self, pattern: &Pat, held: &Held) {
        for_each_binding(pattern, &mut |name| self.scope.declare(&name.ident, held.clone()));
    }

    /// Where a copy stands for a reference, the pattern loses its `&`.
    pub(super) fn bind(&mut self, pattern: &mut Pat, held: &Held) {
        let is_wrapper = matches!(pattern, Pat::Paren(_) | Pat::Or(_) | Pat::Type(_));
        if *held == Held::Copied && !is_wrapper && lends_mutably(pattern) {
            self.errors.add(&pattern, WRITES_A_COPY);
        }
        match (&mut *pattern, held) {
            (Pat::Paren(inner), _) => self.bind(&mut inner.pat, held),
            (Pat::Or(either), _) => either.cases.iter_mut().for_each(|case| self.bind(case, held)),
            (Pat::Type(typed), _) if held.is_followed() => {
                infer_followed(&mut typed.ty, held);
                self.bind(&mut typed.pat, held);
            }
            (Pat::Type(typed), Held::Reference(_)) => self.bind(&mut typed.pat, held),
            (Pat::Type(typed), _) => self.bind(&mut typed.pat, &Held::of_type(&typed.ty)),
            (Pat::Reference(reference), Held::Copied) => {
                *pattern = (*reference.pat).clone();
                self.bind(pattern, &Held::Plain);
            }
            (Pat::Reference(reference), Held::Reference(referent)) => {
                self.bind(&mut reference.pat, referent);
            }
            // syn takes it for a binding.
            (Pat::Ident(variant), _) if variant.ident == "None" => {}
            (_, Held::InCopy) => self.bind_all(pattern, &Held::Plain),
            (Pat::Ident(name @ syn::PatIdent { subpat: None, .. }), _)
                if *held != Held::Argument =>
            {
                self.scope.declare(&name.ident, held.clone());
            }
            (Pat::Ident(syn::PatIdent { ident, subpat: Some((_, inner)), .. }), _)
                if held.is_followed() =>
            {
                self.scope.declare(ident, held.clone());
                self.bind(inner, held);
            }
            (Pat::Wild(_), _) => {}
            (_, Held::Borrowed { .. }) => self.errors.add(&pattern, BORROWED_MUTABLY),
            (Pat::Reference(reference), _) => self.bind(&mut reference.pat, held),
            (Pat::Tuple(tuple), _) if let Some(mut parts) = parts(held) => {
                if let Some(at) = tuple.elems.iter().position(|part| matches!(part, Pat::Rest(_))) {
                    let end = parts.len().saturating_sub(tuple.elems.len() - at - 1);
                    parts.splice(at.min(end)..end, [Held::Plain]);
                }
                parts.resize(tuple.elems.len(), Held::Plain);
                tuple.elems.iter_mut().zip(parts).for_each(|(part, held)| self.bind(part, &held));
            }
            // The parts of what a reference points to are bound as references.
            (_, Held::Copied) => self.bind_all(pattern, held),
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

/// Leaves to rustc the parts of a type that come from an output. The rest may settle a literal's.
fn infer_followed(ty: &mut Type, held: &Held) {
    match (&mut *ty, held) {
        (_, held) if !held.is_followed() => {}
        (Type::Paren(inner), _) => infer_followed(&mut inner.elem, held),
        (Type::Reference(reference), Held::Reference(referent)) => {
            infer_followed(&mut reference.elem, referent)
        }
        (Type::Tuple(tuple), Held::Tuple(parts)) => {
            tuple.elems.iter_mut().zip(parts).for_each(|(ty, part)| infer_followed(ty, part));
        }
        _ => *ty = parse_quote!(_),
    }
}

fn parts(held: &Held) -> Option<Vec<Held>> {
    match held {
        Held::Tuple(parts) => Some(parts.clone()),
        Held::Reference(tuple) => Some(parts(tuple)?.into_iter().map(Held::referenced).collect()),
        _ => None,
    }
}

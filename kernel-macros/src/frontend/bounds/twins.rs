//! Generic code reaches `core`'s traits through their twins, so each such bound gains one.

use super::Bounds;
use crate::known::names::{is_host_trait, twin_trait};
use crate::syntax::{Ast, plain_name};
use syn::{GenericArgument, PathArguments, TypeParamBound, parse_quote};

pub fn add_to_bounds(bounds: &mut Bounds) {
    let mut twins = Vec::new();
    for bound in bounds.iter_mut() {
        if let TypeParamBound::Trait(bound) = bound {
            add_twins(Ast::TraitBound(bound));
            if let Some(path) = twin_trait(&bound.path) {
                twins.push(TypeParamBound::Trait(syn::TraitBound { path, ..bound.clone() }));
            }
        }
    }
    bounds.extend(twins);
}

pub fn add_to_generics(generics: &mut syn::Generics) {
    add_twins(Ast::Generics(generics));
}

pub fn add_twins(root: Ast) {
    root.top_down(&mut |node| {
        match node {
            Ast::TypeParam(syn::TypeParam { bounds, .. })
            | Ast::PredicateType(syn::PredicateType { bounds, .. })
            | Ast::Constraint(syn::Constraint { bounds, .. }) => add_to_bounds(bounds),
            Ast::Type(ty) => {
                let syn::Type::ImplTrait(opaque) = ty else { return true };
                add_to_bounds(&mut opaque.bounds);
                // `&impl A + B` does not parse.
                *ty = parse_quote!((#opaque));
            }
            _ => return true,
        }
        false
    });
}

/// Has a twin require `Sized` of a `Self` that it returns, and of each parameter with a trait of the
/// user's, since the twins of a trait that can be `dyn` need it.
pub fn require_sizes(generics: &mut syn::Generics, result: &syn::Type) {
    let is_users = |bound: &TypeParamBound| {
        matches!(bound, TypeParamBound::Trait(syn::TraitBound { path, modifier: syn::TraitBoundModifier::None, .. })
            if twin_trait(path).is_none() && !is_host_trait(path) && path.segments.len() == 1 && path.segments[0].arguments.is_none())
    };
    let is_relaxed = |bound: &TypeParamBound| matches!(bound, TypeParamBound::Trait(bound) if !matches!(bound.modifier, syn::TraitBoundModifier::None));
    let params = generics
        .type_params()
        .filter(|p| p.bounds.iter().any(is_relaxed) && p.bounds.iter().any(is_users));
    let names = params.map(|it| &it.ident).chain(plain_name(result).filter(|name| *name == "Self"));
    let sized: Vec<syn::WherePredicate> =
        names.map(|name| parse_quote!(#name: ::core::marker::Sized)).collect();
    generics.make_where_clause().predicates.extend(sized);
}

/// What an `impl` block's bounds add, as predicates for one of its methods.
pub fn predicates(generics: &syn::Generics) -> Vec<syn::WherePredicate> {
    let twinned = super::on_types(generics).filter_map(|mut predicate| {
        let written = predicate.bounds.len();
        add_to_bounds(&mut predicate.bounds);
        let kept = predicate.bounds.into_iter().enumerate();
        predicate.bounds =
            kept.filter(|(i, b)| *i >= written || has_nested_bounds(b)).map(|(_, b)| b).collect();
        (!predicate.bounds.is_empty()).then_some(syn::WherePredicate::Type(predicate))
    });
    twinned.collect()
}

/// Such as `Iterator<Item: Add>`, whose twins go inside it.
fn has_nested_bounds(bound: &TypeParamBound) -> bool {
    let TypeParamBound::Trait(bound) = bound else { return false };
    bound.path.segments.iter().any(|segment| match &segment.arguments {
        PathArguments::AngleBracketed(list) => {
            list.args.iter().any(|argument| matches!(argument, GenericArgument::Constraint(_)))
        }
        _ => false,
    })
}

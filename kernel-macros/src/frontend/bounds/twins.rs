//! Generic code reaches `core`'s traits through their twins, so each such bound gains one.

use super::Bounds;
use crate::known::names::{is_host_trait, twin_trait};
use crate::syntax::plain_name;
use syn::visit_mut::{self, VisitMut};
use syn::{GenericArgument, PathArguments, TypeParamBound, parse_quote};

pub fn add_to_bounds(bounds: &mut Bounds) {
    let mut twins = Vec::new();
    for bound in bounds.iter_mut() {
        if let TypeParamBound::Trait(bound) = bound {
            AddTwins.visit_trait_bound_mut(bound);
            if let Some(path) = twin_trait(&bound.path) {
                twins.push(TypeParamBound::Trait(syn::TraitBound { path, ..bound.clone() }));
            }
        }
    }
    bounds.extend(twins);
}

pub fn add_to_generics(generics: &mut syn::Generics) {
    AddTwins.visit_generics_mut(generics);
}

pub fn add_to_signature(sig: &mut syn::Signature) {
    AddTwins.visit_signature_mut(sig);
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
    let sized: Vec<_> = params
        .map(|param| &param.ident)
        .chain(plain_name(result).filter(|name| *name == "Self"))
        .cloned()
        .collect();
    let sized = sized
        .into_iter()
        .map(|name| -> syn::WherePredicate { parse_quote!(#name: ::core::marker::Sized) });
    generics.make_where_clause().predicates.extend(sized);
}

/// What an `impl` block's bounds add, as predicates for one of its methods.
pub fn predicates(generics: &syn::Generics) -> Vec<syn::WherePredicate> {
    let inline = generics.type_params().map(|syn::TypeParam { ident, bounds, .. }| {
        let predicate: syn::WherePredicate = parse_quote!(#ident: #bounds);
        predicate
    });
    let written = generics.where_clause.iter().flat_map(|clause| clause.predicates.iter().cloned());
    let twinned = inline.chain(written).filter_map(|predicate| {
        let syn::WherePredicate::Type(mut predicate) = predicate else { return None };
        let written = predicate.bounds.len();
        add_to_bounds(&mut predicate.bounds);
        let is_nested = |bound: &TypeParamBound| has_nested_bounds(bound);
        let kept = predicate.bounds.into_iter().enumerate();
        predicate.bounds =
            kept.filter(|(i, b)| *i >= written || is_nested(b)).map(|(_, b)| b).collect();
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

struct AddTwins;

impl VisitMut for AddTwins {
    fn visit_type_param_mut(&mut self, param: &mut syn::TypeParam) {
        add_to_bounds(&mut param.bounds);
    }

    fn visit_predicate_type_mut(&mut self, predicate: &mut syn::PredicateType) {
        add_to_bounds(&mut predicate.bounds);
    }

    fn visit_constraint_mut(&mut self, constraint: &mut syn::Constraint) {
        add_to_bounds(&mut constraint.bounds);
    }

    fn visit_type_mut(&mut self, ty: &mut syn::Type) {
        let syn::Type::ImplTrait(opaque) = ty else { return visit_mut::visit_type_mut(self, ty) };
        add_to_bounds(&mut opaque.bounds);
        // `&impl A + B` does not parse.
        *ty = parse_quote!((#opaque));
    }
}

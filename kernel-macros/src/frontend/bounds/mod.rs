//! Bounds that GPU code needs, and that users should not have to know of.

mod implied;
mod stored;
mod twins;

pub use implied::{add_implied, add_implied_to_item};
pub use stored::add_element_bounds;
pub use twins::{add_to_bounds, add_to_generics, add_twins, predicates, require_sizes};

use crate::syntax::{last, listed, where_predicates};
use syn::punctuated::Punctuated;
use syn::{Generics, Token, Type, TypeParamBound, WherePredicate};

type Bounds = Punctuated<TypeParamBound, Token![+]>;

/// Whether any of the traits `names` is among them.
fn has(bounds: &Bounds, names: &str) -> bool {
    bounds.iter().any(
        |bound| matches!(bound, TypeParamBound::Trait(bound) if listed(names, last(&bound.path))),
    )
}

/// The bounds on types, whether they are beside the parameters or in the `where` clause.
fn on_types(generics: &Generics) -> impl Iterator<Item = syn::PredicateType> {
    let inline = generics.type_params().map(|param| syn::PredicateType {
        lifetimes: None,
        bounded_ty: Type::Path(syn::TypePath { qself: None, path: param.ident.clone().into() }),
        colon_token: Default::default(),
        bounds: param.bounds.clone(),
    });
    inline.chain(where_predicates(generics).filter_map(|predicate| match predicate {
        WherePredicate::Type(predicate) => Some(predicate.clone()),
        _ => None,
    }))
}

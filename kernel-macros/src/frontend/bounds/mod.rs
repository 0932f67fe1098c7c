//! Bounds that GPU code needs, and that users should not have to know of.

mod implied;
mod stored;
mod twins;

pub use implied::{add_implied, add_implied_to_generics};
pub use stored::add_element_bounds;
pub use twins::{add_to_bounds, add_to_generics, add_to_signature, predicates, require_sizes};

use crate::syntax::last;
use syn::punctuated::Punctuated;
use syn::{Token, TypeParamBound};

type Bounds = Punctuated<TypeParamBound, Token![+]>;

fn has(bounds: &Bounds, name: &str) -> bool {
    bounds
        .iter()
        .any(|bound| matches!(bound, TypeParamBound::Trait(bound) if last(&bound.path) == name))
}

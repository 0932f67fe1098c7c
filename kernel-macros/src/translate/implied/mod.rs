//! Bounds that GPU code needs, and that users should not have to know of.

mod stored;
mod written;

pub use stored::add_element_bounds;
pub use written::{add, add_to_generics};

use super::names::last;
use syn::punctuated::Punctuated;
use syn::{Token, TypeParamBound};

type Bounds = Punctuated<TypeParamBound, Token![+]>;

fn has(bounds: &Bounds, name: &str) -> bool {
    bounds
        .iter()
        .any(|bound| matches!(bound, TypeParamBound::Trait(bound) if last(&bound.path) == name))
}

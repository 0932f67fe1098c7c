//! Generic code that keeps a `T` in cells needs `T: Element`, whatever bounds it writes.

use super::has;
use crate::syntax::{is_one_of, only_argument, plain_name, shared_array, ungroup};
use proc_macro2::Span;
use syn::visit_mut::{self, VisitMut};
use syn::{Generics, Ident, Type, WherePredicate, parse_quote};

/// Bounds each type parameter of a function, or of the `outer` block, that stands for an element.
pub fn add_element_bounds(sig: &mut syn::Signature, body: &mut syn::Block, outer: &Generics) {
    let own = sig.generics.clone();
    let mut params = own.type_params().chain(outer.type_params()).peekable();
    if params.peek().is_none() {
        return;
    }
    let mut stored = Stored(Vec::new());
    stored.visit_signature_mut(sig);
    stored.visit_block_mut(body);
    for syn::TypeParam { ident, .. } in params {
        let is = |name| has_bound(&own, ident, name) || has_bound(outer, ident, name);
        // A `SharedElement` may be an atomic.
        if stored.0.contains(ident) && !is("Element") && !is("SharedElement") {
            // Lints about the placing of bounds pass over a name that the user did not write.
            let mut name = ident.clone();
            name.set_span(ident.span().located_at(Span::call_site()));
            let bound = parse_quote!(#name: ::kernel_runtime::Element);
            sig.generics.make_where_clause().predicates.push(bound);
        }
    }
}

fn has_bound(generics: &Generics, param: &Ident, name: &str) -> bool {
    let inline = generics.type_params().filter(|p| p.ident == *param).map(|p| &p.bounds);
    let predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let later = predicates.filter_map(|predicate| match predicate {
        WherePredicate::Type(it) if plain_name(&it.bounded_ty) == Some(param) => Some(&it.bounds),
        _ => None,
    });
    inline.chain(later).any(|bounds| has(bounds, name))
}

/// The names of the types that are kept in a `DeviceCell` or a `shared!`, alone or in arrays.
struct Stored(Vec<Ident>);

impl Stored {
    fn add(&mut self, ty: &Type) {
        match ungroup(ty) {
            Type::Array(array) => self.add(&array.elem),
            other => self.0.extend(plain_name(other).cloned()),
        }
    }
}

impl VisitMut for Stored {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        if let Some(content) = only_argument(ty).filter(|_| is_one_of(ty, &["DeviceCell"])) {
            self.add(content);
        }
        visit_mut::visit_type_mut(self, ty);
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        if let Some((element, _)) = shared_array(call) {
            self.add(&element);
        }
    }

    /// A nested item has parameters of its own.
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

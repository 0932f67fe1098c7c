//! The bounds that follow from a written `Pod` or `Copy`.

use super::{Bounds, has};
use crate::translate::names::{is_host_trait, listed, plain_name};
use syn::visit_mut::{self, VisitMut};
use syn::{FnArg, TypeParamBound, parse_quote};

pub fn add(item: &mut syn::Item) {
    // A type's own bounds would pass to its unmarked impls, and nested items are marked in their turn.
    match item {
        syn::Item::Impl(syn::ItemImpl { trait_: Some((_, path, _)), .. })
            if is_host_trait(path) => {}
        syn::Item::Fn(_) | syn::Item::Impl(_) | syn::Item::Trait(_) => Implied.visit_item_mut(item),
        _ => {}
    }
}

pub fn add_to_generics(generics: &mut syn::Generics) {
    Implied.visit_generics_mut(generics);
}

/// Cells and shared arrays hold the `Pod` types that a GPU knows.
fn element_beside_pod(bounds: &mut Bounds) {
    if has(bounds, "Pod") && !has(bounds, "Element") {
        bounds.push(parse_quote!(::kernel_runtime::Element));
    }
}

struct Implied;

impl VisitMut for Implied {
    fn visit_type_param_mut(&mut self, param: &mut syn::TypeParam) {
        element_beside_pod(&mut param.bounds);
    }

    fn visit_predicate_type_mut(&mut self, predicate: &mut syn::PredicateType) {
        element_beside_pod(&mut predicate.bounds);
    }

    fn visit_trait_item_type_mut(&mut self, associated: &mut syn::TraitItemType) {
        element_beside_pod(&mut associated.bounds);
    }

    fn visit_item_trait_mut(&mut self, definition: &mut syn::ItemTrait) {
        element_beside_pod(&mut definition.supertraits);
        visit_mut::visit_item_trait_mut(self, definition);
    }

    /// A function that calls into `warp` or `block` sends its `Copy` parameters between threads.
    fn visit_item_fn_mut(&mut self, function: &mut syn::ItemFn) {
        let (inputs, generics) = (&function.sig.inputs, &mut function.sig.generics);
        let is_taken = |name: &syn::Ident| {
            inputs.iter().any(
                |input| matches!(input, FnArg::Typed(typed) if plain_name(&typed.ty) == Some(name)),
            )
        };
        let is_closure =
            |bounds: &Bounds| ["Fn", "FnMut", "FnOnce"].iter().any(|name| has(bounds, name));
        let values = generics
            .type_params_mut()
            .filter(|p| has(&p.bounds, "Copy") && !is_closure(&p.bounds) && is_taken(&p.ident));
        for param in values {
            let mut sends = Sends(false);
            sends.visit_block_mut(&mut function.block);
            param.bounds.extend(
                sends.0.then(|| -> TypeParamBound { parse_quote!(::kernel_runtime::DeviceValue) }),
            );
        }
        self.visit_signature_mut(&mut function.sig);
    }

    fn visit_block_mut(&mut self, _: &mut syn::Block) {}
}

struct Sends(bool);

impl VisitMut for Sends {
    fn visit_expr_call_mut(&mut self, call: &mut syn::ExprCall) {
        if let syn::Expr::Path(function) = &*call.func {
            let module = function.path.segments.iter().nth_back(1);
            self.0 |= !call.args.is_empty()
                && module.is_some_and(|module| listed("warp block", &module.ident));
        }
        visit_mut::visit_expr_call_mut(self, call);
    }
}

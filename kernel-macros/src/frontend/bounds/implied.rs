//! The bounds that follow from a written `Pod` or `Copy`.

use super::{Bounds, has};
use crate::known::names::is_host_trait;
use crate::syntax::{listed, plain_name};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{FnArg, TypeParamBound, WherePredicate, parse_quote};

pub fn add_implied(item: &mut syn::Item) {
    // A type's own bounds would pass to its unmarked impls, and nested items are marked in their turn.
    match item {
        syn::Item::Impl(syn::ItemImpl { trait_: Some((_, path, _)), .. })
            if is_host_trait(path) => {}
        syn::Item::Impl(block @ syn::ItemImpl { trait_: None, .. }) => add_to_methods(block),
        syn::Item::Fn(_) | syn::Item::Impl(_) | syn::Item::Trait(_) => Implied.visit_item_mut(item),
        _ => {}
    }
}

/// On the block itself, a bound that fails would have a lookup pass over its methods in silence.
fn add_to_methods(block: &mut syn::ItemImpl) {
    let inline = block.generics.type_params().map(|it| (it.ident.to_token_stream(), &it.bounds));
    let clauses = block.generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let later = clauses.filter_map(|predicate| match predicate {
        WherePredicate::Type(it) => Some((it.bounded_ty.to_token_stream(), &it.bounds)),
        _ => None,
    });
    let elements = inline.chain(later).filter(|(_, bounds)| lacks_element(bounds));
    let elements: Vec<WherePredicate> =
        elements.map(|(ty, _)| parse_quote!(#ty: ::kernel_runtime::Element)).collect();
    for item in &mut block.items {
        if let syn::ImplItem::Fn(syn::ImplItemFn { sig, .. }) = item {
            Implied.visit_signature_mut(sig);
            sig.generics.make_where_clause().predicates.extend(elements.iter().cloned());
        }
    }
}

pub fn add_implied_to_generics(generics: &mut syn::Generics) {
    Implied.visit_generics_mut(generics);
}

/// Cells and shared arrays hold the `Pod` types that a GPU knows.
fn lacks_element(bounds: &Bounds) -> bool {
    has(bounds, "Pod") && !has(bounds, "Element")
}

fn element_beside_pod(bounds: &mut Bounds) {
    if lacks_element(bounds) {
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

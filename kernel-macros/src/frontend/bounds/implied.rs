//! The bounds that follow from a written `Pod` or `Copy`.

use super::{Bounds, has};
use crate::known::names::is_host_trait;
use crate::syntax::{Ast, callee, listed, plain_name, qualifier};
use syn::{Expr, FnArg, WherePredicate, parse_quote};

pub fn add_implied_to_item(item: &mut syn::Item) {
    // A type's own bounds would pass to its unmarked impls, and nested items are marked in their turn.
    match item {
        syn::Item::Impl(syn::ItemImpl { trait_: Some((_, path, _)), .. })
            if is_host_trait(path) => {}
        syn::Item::Impl(block @ syn::ItemImpl { trait_: None, .. }) => add_to_methods(block),
        syn::Item::Fn(function) => {
            bound_values_sent(function);
            add_implied(Ast::Signature(&mut function.sig));
        }
        syn::Item::Impl(_) | syn::Item::Trait(_) => add_implied(Ast::Item(item)),
        _ => {}
    }
}

/// On the block itself, a bound that fails would have a lookup pass over its methods in silence.
fn add_to_methods(block: &mut syn::ItemImpl) {
    let elements = super::on_types(&block.generics).filter(|it| lacks_element(&it.bounds));
    let elements = elements.map(|it| it.bounded_ty);
    let elements: Vec<WherePredicate> =
        elements.map(|ty| parse_quote!(#ty: ::kernel_runtime::Element)).collect();
    for item in &mut block.items {
        if let syn::ImplItem::Fn(syn::ImplItemFn { sig, .. }) = item {
            add_implied(Ast::Signature(sig));
            sig.generics.make_where_clause().predicates.extend(elements.iter().cloned());
        }
    }
}

/// Cells and shared arrays hold the `Pod` types that a GPU knows.
fn lacks_element(bounds: &Bounds) -> bool {
    has(bounds, "Pod") && !has(bounds, "Element")
}

/// Puts `Element` beside each `Pod`.
pub fn add_implied(root: Ast) {
    root.top_down(&mut |node| {
        let (bounds, has_more_inside) = match node {
            Ast::TypeParam(syn::TypeParam { bounds, .. })
            | Ast::PredicateType(syn::PredicateType { bounds, .. })
            | Ast::TraitItemType(syn::TraitItemType { bounds, .. }) => (bounds, false),
            Ast::Item(syn::Item::Trait(definition)) => (&mut definition.supertraits, true),
            other => return !matches!(other, Ast::Block(_)),
        };
        if lacks_element(bounds) {
            bounds.push(parse_quote!(::kernel_runtime::Element));
        }
        has_more_inside
    });
}

/// A function that calls into `warp` or `block` sends its `Copy` parameters between threads.
fn bound_values_sent(syn::ItemFn { sig, block, .. }: &mut syn::ItemFn) {
    for syn::TypeParam { ident, bounds, .. } in sig.generics.type_params_mut() {
        let is_taken =
            |input: &FnArg| matches!(input, FnArg::Typed(it) if plain_name(&it.ty) == Some(ident));
        let is_value = has(bounds, "Copy") && !has(bounds, "Fn FnMut FnOnce");
        if is_value && sig.inputs.iter().any(is_taken) && sends_values(block) {
            bounds.push(parse_quote!(::kernel_runtime::DeviceValue));
        }
    }
}

fn sends_values(body: &mut syn::Block) -> bool {
    let mut sends = false;
    Ast::Block(body).bottom_up(&mut |node| {
        if let Ast::Expr(Expr::Call(call)) = node
            && let Some(module) = callee(call).and_then(qualifier)
        {
            sends |= !call.args.is_empty() && listed("warp block", module);
        }
    });
    sends
}

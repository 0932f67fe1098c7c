//! Trait definitions.

use super::functions::method_twin;
use super::hiding;
use crate::frontend::bounds;
use crate::frontend::twin::Setting;
use crate::known::names::{is_host_trait, twin_trait};
use crate::syntax::{Errors, any_token};
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::{FnArg, ItemTrait, TraitItem, parse_quote};

/// The head of a method that only marked impls have. An unmarked impl could otherwise override a
/// default method, and the GPU would run the default. It gives the impl's `Reach`.
pub fn marker_method() -> TokenStream {
    quote!(#[doc(hidden)] fn mark_this_impl_with_gpu_device() -> ::kernel_runtime::__private::Reach)
}

pub fn expand(mut definition: ItemTrait, setting: &Setting, errors: &mut Errors) -> TokenStream {
    let path = definition.ident.clone().into();
    if !setting.is_library && (twin_trait(&path).is_some() || is_host_trait(&path)) {
        let message = "GPU code takes a trait of this name for the standard one: rename it";
        errors.add(&definition.ident, message);
    }
    // The host keeps `dyn Trait` where it had it, at the price of calls on slices.
    let predicates =
        Vec::from_iter(may_be_dyn(&definition).then(|| parse_quote!(Self: ::core::marker::Sized)));
    let (name, arguments) = (&definition.ident, definition.generics.split_for_impl().1);
    let owner = quote!(<Self as #name #arguments>::);
    let setting = Setting {
        predicates: predicates.clone(),
        bounds: hiding::TraitsInBounds::of_trait(&definition),
        reach: Some(quote!(#owner mark_this_impl_with_gpu_device())),
        owner: Some(owner),
        ..setting.clone()
    };
    let (provided, twins) =
        (hiding::of_trait(&definition), twins(&mut definition, &setting, errors));
    bounds::add_to_bounds(&mut definition.supertraits);
    add_bounds_inside(&mut definition);
    let marker = marker_method();
    definition.items.push(TraitItem::Verbatim(
        quote!(#twins #[allow(dead_code)] #marker where #(#predicates),*;),
    ));
    quote!(#definition #provided)
}

pub fn add_bounds_inside(definition: &mut ItemTrait) {
    bounds::add_to_generics(&mut definition.generics);
    for item in &mut definition.items {
        if let TraitItem::Type(associated) = item {
            bounds::add_to_bounds(&mut associated.bounds);
            bounds::add_to_generics(&mut associated.generics);
        }
    }
}

pub fn twins(definition: &mut ItemTrait, setting: &Setting, errors: &mut Errors) -> TokenStream {
    let setting = Setting { is_generic: true, is_associated: true, ..setting.clone() };
    let twins = definition.items.iter_mut().map(|item| match item {
        TraitItem::Fn(syn::TraitItemFn { attrs, sig, default, .. }) => {
            method_twin(attrs, &syn::Visibility::Inherited, sig, default.as_mut(), &setting, errors)
        }
        TraitItem::Macro(call) => {
            errors.add(&call.mac.path, "a macro cannot be expanded inside a marked trait: have it generate the whole trait");
            TokenStream::new()
        }
        _ => TokenStream::new(),
    });
    twins.collect()
}

/// False only where the syntax alone rules `dyn Trait` out.
fn may_be_dyn(definition: &ItemTrait) -> bool {
    definition.items.iter().all(|item| match item {
        TraitItem::Const(_) => false,
        TraitItem::Fn(syn::TraitItemFn { sig, .. }) if sig.generics.where_clause.is_none() => {
            let others = sig.inputs.iter().filter(|input| matches!(input, FnArg::Typed(_)));
            let output = &sig.output;
            sig.receiver().is_some()
                && sig.generics.type_params().next().is_none()
                && !mentions_self_or_impl(quote!(#(#others)* #output))
        }
        _ => true,
    })
}

fn mentions_self_or_impl(tokens: TokenStream) -> bool {
    any_token(tokens, &|_, token, after| {
        let is_projected =
            after.first().is_some_and(|next| matches!(&*next.to_string(), ":" | "as"));
        matches!(token, TokenTree::Ident(word) if word == "impl" || word == "Self" && !is_projected)
    })
}

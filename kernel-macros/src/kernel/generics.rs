//! The bounds that a generic kernel needs, and its generics split between a type and a function.

use super::parameter::Parameter;
use crate::known::passing::{Passing, atomic_content, view_element};
use crate::syntax::{Ast, is_punct, mentions, regrouped, where_predicates};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{
    GenericParam, Generics, Lifetime, Type, WherePredicate, parse_quote, parse_quote_spanned,
};

/// Requires of the type parameters what it takes for the kernel's parameters to reach a device.
pub fn add_bounds(generics: &mut Generics, parameters: &[Parameter]) {
    crate::frontend::add_twin_bounds(generics);
    let types = generics.type_params().map(|param| &param.ident);
    let mut bounds: Vec<WherePredicate> = types.map(|name| parse_quote!(#name: 'static)).collect();
    let generic = parameters.iter().filter(|parameter| parameter.is_generic);
    bounds.extend(generic.filter_map(|parameter| parameter.passing.as_ref()).map(bound));
    if !bounds.is_empty() {
        generics.make_where_clause().predicates.extend(bounds);
    }
}

fn bound(passing: &Passing) -> WherePredicate {
    let is_element = |ty: &Type| parse_quote_spanned!(ty.span()=> #ty: ::kernel_runtime::Element);
    match passing {
        Passing::Value(ty) => parse_quote_spanned!(ty.span()=> #ty: ::kernel_runtime::DeviceValue),
        Passing::Slice { reference, .. } if let Some(ty) = atomic_content(reference) => {
            parse_quote_spanned!(ty.span()=> #ty: ::kernel_runtime::AtomicNumber)
        }
        Passing::Slice { element, .. } => is_element(element),
        Passing::Lent(ty) if let Some((element, _)) = view_element(ty) => is_element(element),
        Passing::Lent(ty) => {
            let any = with_lifetime(ty.to_token_stream(), "__any");
            parse_quote_spanned!(ty.span()=> for<'__any> #any: ::kernel_runtime::__private::lent::Receive<'__any>)
        }
        Passing::Optional(content) => bound(content),
    }
}

pub fn is_generic(ty: &Type, generics: &Generics) -> bool {
    mentions(ty.to_token_stream(), &|word, _| {
        generics.type_params().any(|param| param.ident == *word)
            || generics.const_params().any(|param| param.ident == *word)
    })
}

/// Renames every lifetime but `'static`.
pub fn with_lifetime(tokens: TokenStream, name: &str) -> TokenStream {
    let mut after_quote = false;
    let renamed = tokens.into_iter().map(|token| {
        let is_quote = is_punct(&token, '\'');
        match (token, std::mem::replace(&mut after_quote, is_quote)) {
            (TokenTree::Ident(old), true) if old != "static" => Ident::new(name, old.span()).into(),
            (TokenTree::Group(old), _) => regrouped(&old, with_lifetime(old.stream(), name)),
            (other, _) => other,
        }
    });
    renamed.collect()
}

/// Separates the types and constants, which choose an instance, from the lifetimes, which do not.
pub fn split(generics: &Generics) -> (Generics, Generics) {
    let (mut instance, mut lifetimes) = (Generics::default(), Generics::default());
    for param in generics.params.iter().cloned() {
        let is_lifetime = matches!(param, GenericParam::Lifetime(_));
        if is_lifetime { &mut lifetimes } else { &mut instance }.params.push(param);
    }
    for predicate in where_predicates(generics) {
        let is_lifetime = matches!(predicate, WherePredicate::Lifetime(_));
        let side = if is_lifetime { &mut lifetimes } else { &mut instance };
        side.make_where_clause().predicates.push(predicate.clone());
    }
    Ast::Generics(&mut instance).bottom_up(&mut |node| {
        if let Ast::Lifetime(lifetime) = node
            && lifetimes.lifetimes().any(|declared| declared.lifetime == *lifetime)
        {
            *lifetime = Lifetime::new("'static", lifetime.span());
        }
    });
    (instance, lifetimes)
}

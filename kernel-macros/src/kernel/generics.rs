//! The bounds that a generic kernel needs, and its generics split between a type and a function.

use super::parameter::Parameter;
use crate::known::passing::{Passing, atomic_content, view_element};
use crate::syntax::mentions;
use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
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
        let is_quote = matches!(&token, TokenTree::Punct(mark) if mark.as_char() == '\'');
        match (token, std::mem::replace(&mut after_quote, is_quote)) {
            (TokenTree::Ident(old), true) if old != "static" => Ident::new(name, old.span()).into(),
            (TokenTree::Group(old), _) => {
                let mut group = Group::new(old.delimiter(), with_lifetime(old.stream(), name));
                group.set_span(old.span());
                group.into()
            }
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
    for predicate in generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
        let is_lifetime = matches!(predicate, WherePredicate::Lifetime(_));
        let side = if is_lifetime { &mut lifetimes } else { &mut instance };
        side.make_where_clause().predicates.push(predicate.clone());
    }
    MakeStatic(&lifetimes).visit_generics_mut(&mut instance);
    (instance, lifetimes)
}

/// Replaces the lifetimes that the generics declare.
struct MakeStatic<'a>(&'a Generics);

impl VisitMut for MakeStatic<'_> {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if self.0.lifetimes().any(|declared| declared.lifetime.ident == lifetime.ident) {
            *lifetime = Lifetime::new("'static", lifetime.span());
        }
    }
}

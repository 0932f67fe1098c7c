//! The bounds that a generic kernel needs, and its generics split between a type and a function.

use super::parameter::{Parameter, Passing};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{GenericParam, Generics, Lifetime, WherePredicate, parse_quote, parse_quote_spanned};

/// Requires of the type parameters what it takes for the kernel's parameters to reach a device.
pub fn add_bounds(generics: &mut Generics, parameters: &[Parameter]) {
    crate::translate::add_twin_bounds(generics);
    let types: Vec<Ident> = generics.type_params().map(|param| param.ident.clone()).collect();
    let mut bounds: Vec<WherePredicate> =
        types.iter().map(|name| parse_quote!(#name: 'static)).collect();
    for Parameter { passing, data, .. } in parameters {
        if mentions(data.to_token_stream(), &types) {
            bounds.push(match passing {
                Passing::Value => {
                    parse_quote_spanned!(data.span()=> #data: ::kernel_runtime::DeviceValue)
                }
                Passing::Slice | Passing::Cells => {
                    parse_quote_spanned!(data.span()=> #data: ::kernel_runtime::Element)
                }
                Passing::Refused => continue,
            });
        }
    }
    if !bounds.is_empty() {
        generics.make_where_clause().predicates.extend(bounds);
    }
}

fn mentions(tokens: TokenStream, names: &[Ident]) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => names.contains(&ident),
        TokenTree::Group(group) => mentions(group.stream(), names),
        _ => false,
    })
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

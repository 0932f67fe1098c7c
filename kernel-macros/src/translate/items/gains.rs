//! The mark adds bounds to a generic impl of a user's trait. A lookup must not pass over that impl
//! for want of them, and go on to another method of the same name.
//!
//! So each of its methods is also *offered* under the bounds as written. At each step that a lookup
//! passes, `lookup::confirm!` requires that nothing is offered.

use super::library::replace_self;
use crate::translate::names::private;
use crate::translate::twin::allow_lints;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{ItemImpl, Token};

/// An impl with no trait and no items.
pub struct Header(ItemImpl);

/// A method's name, after the `&` or `&mut` of its receiver.
#[derive(Clone)]
pub struct Method {
    pub borrow: Borrow,
    pub name: Ident,
}

#[derive(Clone, Copy)]
pub enum Borrow {
    None,
    Shared,
    Unique,
}

/// Stands for a method's name in a type.
pub fn method_key(method: &Ident) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(method.unraw().to_string())
}

impl Header {
    pub fn of(block: &ItemImpl) -> Self {
        let (generics, ty) = (&block.generics, &block.self_ty);
        let predicates = &generics.where_clause;
        let tokens = replace_self(quote!(impl #generics #ty #predicates {}), ty);
        Self(syn::parse2(tokens).unwrap_or_else(|_| {
            syn::parse_quote!(
                impl () {}
            )
        }))
    }

    pub fn differs_from(&self, block: &ItemImpl) -> bool {
        self.to_token_stream().to_string() != Self::of(block).to_token_stream().to_string()
    }

    pub fn offers(&self, methods: &[Method]) -> TokenStream {
        let ItemImpl { generics, self_ty, impl_token, .. } = &self.0;
        let (parameters, arguments, predicates) = generics.split_for_impl();
        let mut own = generics.clone();
        own.lifetimes_mut().for_each(|it| it.bounds.clear());
        own.type_params_mut().for_each(|it| it.bounds = syn::parse_quote!(?::core::marker::Sized));
        let lifetimes = generics.lifetimes().map(|it| &it.lifetime);
        let types = generics.type_params().map(|it| &it.ident);
        let (private, allow) = (private(Span::call_site()), allow_lints());
        let offers = methods.iter().map(|Method { borrow, name }| {
            let key = method_key(name);
            quote_spanned! {impl_token.span=>
                impl #parameters #private::lookup::AnImplLacksMarkedBounds<__Impl #arguments, #key>
                    for #private::lookup::Step<#borrow #self_ty> #predicates {}
            }
        });
        quote! {
            #allow
            const _: () = {
                pub struct __Impl #own (#(&#lifetimes (),)* #(*const #types,)*);
                #(#offers)*
            };
        }
    }
}

impl ToTokens for Header {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.0.to_tokens(tokens);
    }
}

impl Parse for Header {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        input.parse().map(Self)
    }
}

impl Method {
    /// `None` if it has no receiver.
    pub fn of(sig: &syn::Signature) -> Option<Self> {
        let borrow = match &*sig.receiver()?.ty {
            syn::Type::Reference(it) if it.mutability.is_some() => Borrow::Unique,
            syn::Type::Reference(_) => Borrow::Shared,
            _ => Borrow::None,
        };
        Some(Self { borrow, name: sig.ident.clone() })
    }
}

impl ToTokens for Borrow {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::None => quote!(),
            Self::Shared => quote!(&),
            Self::Unique => quote!(&mut),
        });
    }
}

impl ToTokens for Method {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.borrow.to_tokens(tokens);
        self.name.to_tokens(tokens);
    }
}

impl Parse for Method {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let borrow =
            match (input.parse::<Option<Token![&]>>()?, input.parse::<Option<Token![mut]>>()?) {
                (None, _) => Borrow::None,
                (_, None) => Borrow::Shared,
                _ => Borrow::Unique,
            };
        Ok(Self { borrow, name: input.parse()? })
    }
}

//! The mark adds bounds to a generic impl of a user's trait. A lookup must not pass over that impl
//! for want of them, and go on to another method of the same name.
//!
//! So each of its methods is also *offered*, under the bounds as written and under all of them. At each
//! step that a lookup passes, `lookup::confirm!` requires both offers or neither.

use super::library::replace_self;
use crate::known::names::{allow_lints, private};
use crate::syntax::{any_token, starts_separator, where_predicates};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt, quote};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Generics, ItemImpl, Token, Type};

/// An impl with no trait and no items, with its bounds as written and with those that it has gained.
pub struct Headers([ItemImpl; 2]);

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

/// An impl with those of its bounds that mean the same in an impl for another type.
pub fn header(generics: &Generics, ty: &Type) -> ItemImpl {
    let is_projection = |_: &[_], token: &TokenTree, after: &[TokenTree]| {
        token.to_string() == "Self" && after.first().is_some_and(starts_separator)
    };
    let predicates =
        where_predicates(generics).filter(|it| !any_token(it.to_token_stream(), &is_projection));
    let tokens = replace_self(quote!(impl #generics #ty where #(#predicates),* {}), ty);
    syn::parse_quote!(#tokens)
}

impl Headers {
    /// `None` if the impl has gained nothing.
    pub fn of(written: ItemImpl, gained: ItemImpl) -> Option<Self> {
        let both = [written, gained];
        let [written, gained] = both.each_ref().map(|it| it.to_token_stream().to_string());
        (written != gained).then_some(Self(both))
    }

    pub fn offers(&self, methods: &[Method]) -> TokenStream {
        let mut own = self.0[0].generics.clone();
        own.lifetimes_mut().for_each(|it| it.bounds.clear());
        own.type_params_mut().for_each(|it| it.bounds = syn::parse_quote!(?::core::marker::Sized));
        let lifetimes = own.lifetimes().map(|it| &it.lifetime);
        let types = own.type_params().map(|it| &it.ident);
        let (private, allow) = (private(Span::call_site()), allow_lints());
        let offers = self.0.iter().zip([quote!(i8), quote!(i32)]).flat_map(|(header, way)| {
            let (parameters, arguments, predicates) = header.generics.split_for_impl();
            let (ty, private) = (&header.self_ty, &private);
            methods.iter().map(move |Method { borrow, name }| {
                let key = method_key(name);
                quote! {
                    #[diagnostic::do_not_recommend]
                    impl #parameters #private::lookup::Offer<__Impl #arguments, ::core::primitive::#way, #key>
                        for #private::lookup::Step<#borrow #ty> #predicates {}
                }
            })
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

impl ToTokens for Headers {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.append_all(&self.0);
    }
}

impl Parse for Headers {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        Ok(Self([input.parse()?, input.parse()?]))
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

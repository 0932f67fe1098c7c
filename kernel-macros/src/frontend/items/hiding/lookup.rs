//! Looks for a type's inherent methods in a module where no trait is in scope but a stand-in.

use crate::known::names::allow_lints;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

pub fn marker(method: impl quote::IdentFragment) -> Ident {
    format_ident!("__{}_is_marked", method)
}

/// A constant for each function of a marked inherent impl. A generic twin could not be named.
pub fn markers(block: &syn::ItemImpl) -> TokenStream {
    let markers = super::functions(block).map(|syn::ImplItemFn { vis, sig, .. }| {
        let (name, ty) = (marker(&sig.ident), quote!(::kernel_runtime::__private::hiding::Marked));
        quote! {
            #[doc(hidden)]
            #[allow(dead_code, non_upper_case_globals, missing_docs, unreachable_pub)]
            #vis const #name: #ty = #ty;
        }
    });
    markers.collect()
}

pub fn check(ty: &syn::Type, methods: &[Ident]) -> TokenStream {
    if methods.is_empty() {
        return TokenStream::new();
    }
    let markers: Vec<Ident> = methods.iter().map(marker).collect();
    let checks = methods.iter().zip(&markers).map(|(method, marker)| {
        quote_spanned!(method.span()=> is_not_hidden((*<Type>::#marker.sample::<Type>()).#method());)
    });
    let allow = allow_lints();
    quote! {
        #allow
        const _: () = {
            impl inherent::Named for inherent::Key { type Type = #ty; }

            #[no_implicit_prelude]
            mod inherent {
                use ::kernel_runtime::__private::hiding::{Unmarked, is_not_hidden};
                use ::kernel_runtime::__private::lookup::Absent;
                pub(super) struct Key;
                pub(super) trait Named { type Type: ?::core::marker::Sized; }
                type Type = <Key as Named>::Type;
                trait StandIn {
                    #(const #markers: Unmarked = Unmarked; fn #methods(&mut self) -> Absent { Absent })*
                }
                impl<T: ?::core::marker::Sized> StandIn for T {}
                fn check() { loop {} #(#checks)* }
            }
        };
    }
}

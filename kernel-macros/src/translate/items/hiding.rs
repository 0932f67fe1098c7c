//! Catches an unmarked inherent method that hides a marked trait's method of the same name. Rust
//! would call the first, and the probe would find only the twin of the second.

use crate::translate::names::{is_capitalised, last, twin_name};
use crate::translate::twin::allow_lints;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{ImplItem, ItemImpl, Type};

/// Looks each method and its twin up in a module where no trait is in scope but a stand-in.
pub fn check(block: &ItemImpl, is_generic: bool) -> Option<TokenStream> {
    let ty = &*block.self_ty;
    // The methods of `core`'s types all have twins.
    let Type::Path(path) = ty else { return None };
    if is_generic
        || !is_capitalised(last(&path.path))
        || ["Option", "Result"].iter().any(|name| last(&path.path) == name)
    {
        return None;
    }
    let methods = block.items.iter().filter_map(|item| match item {
        // A generic method cannot be named without its arguments.
        ImplItem::Fn(syn::ImplItemFn { sig, .. }) if !crate::translate::twin::is_generic(sig) => {
            Some(&sig.ident)
        }
        _ => None,
    });
    let (methods, twins): (Vec<_>, Vec<_>) = methods.map(|name| (name, twin_name(name))).unzip();
    let checks = methods.iter().zip(&twins).map(|(method, twin)| {
        quote_spanned!(method.span()=> is_not_hidden((<Type>::#method, <Type>::#twin));)
    });
    let allow = allow_lints();
    Some(quote! {
        #allow
        const _: () = {
            impl inherent::Named for inherent::Key { type Type = #ty; }

            #[no_implicit_prelude]
            mod inherent {
                use ::kernel_runtime::__private::probe::{Absent, is_not_hidden};
                pub(super) struct Key;
                pub(super) trait Named { type Type; }
                type Type = <Key as Named>::Type;
                trait StandIn { #(const #methods: Absent = Absent; const #twins: Absent = Absent;)* }
                impl<T> StandIn for T {}
                fn check() { #(#checks)* }
            }
        };
    })
}

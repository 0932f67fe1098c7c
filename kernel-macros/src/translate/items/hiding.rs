//! Catches an unmarked inherent method that hides a trait's method of the same name. Rust
//! would call the first, and the probe would find only the twin of the second.

use super::records::Record;
use crate::translate::names::{is_capitalised, last, listed, twin_name};
use crate::translate::twin::{self, allow_lints};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{ImplItem, ItemImpl, Type};

/// The methods that `core`'s traits provide, and that types often have too.
const PROVIDED: &[(&str, &str)] = &[
    ("Ord", "min max clamp"),
    ("Default", "default"),
    ("Iterator", "count last nth min max rev skip take step_by"),
    ("ExactSizeIterator", "len"),
];

fn provided(name: &Ident) -> impl Iterator<Item = Ident> {
    let lists = PROVIDED.iter().filter(move |(provider, _)| name == provider);
    lists.flat_map(|(_, methods)| methods.split(' ')).map(|method| Ident::new(method, name.span()))
}

pub fn check_impl(block: &ItemImpl, is_generic: bool) -> Option<TokenStream> {
    let (Type::Path(ty), (_, implemented, _)) = (&*block.self_ty, block.trait_.as_ref()?) else {
        return None;
    };
    // The methods of `core`'s types all have twins.
    if is_generic || !is_capitalised(last(&ty.path)) || listed("Option Result", last(&ty.path)) {
        return None;
    }
    let written = block.items.iter().filter_map(|item| match item {
        // A generic method cannot be named without its arguments.
        ImplItem::Fn(syn::ImplItemFn { sig, .. }) if !twin::is_generic(sig) => {
            Some(sig.ident.clone())
        }
        _ => None,
    });
    let mut methods: Vec<Ident> = written.collect();
    methods.extend(
        provided(last(implemented)).filter(|method| !methods.contains(method)).collect::<Vec<_>>(),
    );
    check(ty, &methods)
}

pub fn check_derives(record: &Record) -> Option<TokenStream> {
    let derived =
        PROVIDED.iter().filter_map(|(name, _)| record.find("derive", |entry| entry == *name));
    let methods: Vec<Ident> =
        derived.flat_map(|entry| Vec::from_iter(provided(last(entry.path())))).collect();
    check(record.name, &methods).filter(|_| record.generics.params.is_empty())
}

/// Looks each method and its twin up in a module where no trait is in scope but a stand-in.
fn check(ty: &impl ToTokens, methods: &[Ident]) -> Option<TokenStream> {
    methods.first()?;
    let twins: Vec<Ident> = methods.iter().map(twin_name).collect();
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

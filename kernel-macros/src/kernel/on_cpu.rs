//! Emits the function through which the CPU backend runs a kernel.

use super::expand::locals;
use super::generics;
use super::signature::Kernel;
use crate::cpu_split::{Split, block_name};
use crate::known::names::allow_lints;
use crate::syntax::hygienic;
use proc_macro2::TokenStream;
use quote::quote;

/// `sig` is the body's, with cells for outputs.
pub fn run(kernel: &Kernel, sig: &syn::Signature, split: Option<Split>) -> TokenStream {
    let receives = kernel.parameters.iter().map(|parameter| parameter.trait_item("receive"));
    let (locals, pieces, threads) = (locals(kernel), hygienic("__pieces"), hygienic("__threads"));
    let duplicates = kernel.parameters.iter().map(|parameter| parameter.trait_item("duplicate"));
    let names = kernel.parameters.iter().map(|parameter| &parameter.name);
    let mut call = quote!(Self::__body(#(#duplicates(&#locals)),*));
    if sig.unsafety.is_some() {
        // Every way to launch an unsafe kernel is itself unsafe.
        call = quote!(unsafe { #call });
    }
    let has_copy = match &split {
        Some(Split { has_collectives: true, .. }) => quote!(true),
        Some(_) => quote!(::core::cfg!(not(debug_assertions))),
        None => quote!(false),
    };
    let (run, copy) = match split {
        None => (quote!(#threads.for_each(#[inline(always)] move || #call);), None),
        Some(Split { body, has_collectives }) => {
            let (block, allow, inputs) = (block_name(), allow_lints(), &sig.inputs);
            let lifetimes = generics::split(&sig.generics).1;
            let bounds = &lifetimes.where_clause;
            let condition = (!has_collectives).then(|| quote!(#[cfg(not(debug_assertions))]));
            let run = quote! {
                #condition
                if let ::core::option::Option::Some(#block) = #threads.split() {
                    return Self::__split(#block, #(#locals),*);
                }
                #threads.one_by_one(&move || #call);
            };
            let copy = quote! {
                #condition
                #allow
                // Its frame may be large, and the other paths have no need of it.
                #[inline(never)]
                fn __split #lifetimes (#block: &mut ::kernel_runtime::__private::split::BlockRunner, #inputs)
                #bounds #body
            };
            (run, Some(copy))
        }
    };
    quote! {
        const __HAS_SPLIT_COPY: bool = #has_copy;

        #[allow(clippy::inline_always)]
        fn __run(
            #pieces: &mut ::kernel_runtime::__private::CpuArguments<'_>,
            #threads: &mut ::kernel_runtime::__private::Threads,
        ) {
            #(let #locals = #receives(#pieces.of(#names));)*
            #run
        }

        #copy
    }
}

//! Free functions, and what methods share with them.

use crate::frontend::cells;
use crate::frontend::twin::{self, Setting, Source};
use crate::input::may_rewrite;
use crate::known::names::twin_name;
use crate::syntax::{Errors, has_attribute, listed, mentions};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::Attribute;

/// Attributes that only the library's twins read.
const TWIN_ATTRIBUTES: &[&str] =
    &["intrinsic", "builds", "describes", "stands_for", "needs", "cooperates", "with_native_forms"];

pub fn remove_twin_attributes(attrs: &mut Vec<Attribute>) {
    attrs.retain(|attr| !TWIN_ATTRIBUTES.iter().any(|name| attr.path().is_ident(name)));
}

/// On the CPU these are instructions only inside a kernel's loop, which is compiled for the processor.
fn inline_for_features(attrs: &mut Vec<Attribute>, body: &syn::Block) {
    let gains = |word: &syn::Ident, _| listed("mul_add floor ceil trunc round_ties_even", word);
    let is_free = !has_attribute(attrs, "inline") && !has_attribute(attrs, "target_feature");
    if is_free && mentions(body.to_token_stream(), &gains) {
        attrs.push(syn::parse_quote!(#[cfg_attr(not(debug_assertions), inline(always))]));
    }
}

pub fn free_function(
    mut function: syn::ItemFn,
    setting: &Setting,
    errors: &mut Errors,
) -> TokenStream {
    if let Some(receiver) = function.sig.receiver() {
        errors.add(receiver, "put `#[gpu_device]` on the `impl` block, not on its methods");
        return quote!(#function);
    }
    function.attrs.extend(cells::rewrite(&function.sig, &mut function.block, false, errors));
    let source =
        Source { attrs: &function.attrs, sig: &function.sig, block: Some(&function.block) };
    let setting = Setting { owner: Some(TokenStream::new()), ..setting.clone() };
    let twin = twin_type(&function.vis, &source, &setting, errors);
    remove_twin_attributes(&mut function.attrs);
    inline_for_features(&mut function.attrs, &function.block);
    // Only a GPU may ever call it.
    quote!(#[allow(dead_code)] #function #twin)
}

/// A type with the function's name, so that any `use` of the function brings its twin along.
pub fn twin_type(
    vis: &syn::Visibility,
    source: &Source,
    setting: &Setting,
    errors: &mut Errors,
) -> TokenStream {
    let (name, allow) = (&source.sig.ident, setting.allow_lints());
    let twin = twin::function(&syn::Ident::new("on_gpu", name.span()), source, setting, errors);
    quote! {
        #[doc(hidden)]
        #allow
        #[allow(missing_debug_implementations, missing_copy_implementations)]
        #vis enum #name {}
        #allow
        impl #name { #[doc(hidden)] #vis #twin }
    }
}

/// The twin of a method, whose own body is rewritten for any cells that it takes.
pub fn method_twin(
    attrs: &mut Vec<Attribute>,
    vis: &syn::Visibility,
    sig: &syn::Signature,
    mut block: Option<&mut syn::Block>,
    setting: &Setting,
    errors: &mut Errors,
) -> TokenStream {
    if let Some(other) = attrs.iter().find(|it| !setting.is_library && may_rewrite(it)) {
        errors.add(other.path(), "a GPU would not see what this attribute does to a method: put it on a free function, and call that");
    }
    if let Some(block) = &mut block {
        attrs.extend(cells::rewrite(sig, block, false, errors));
    }
    let source = Source { attrs, sig, block: block.as_deref() };
    // Inside an impl its trait is in scope, and `from_on_gpu` must still mean the library's call.
    let prefix = if setting.is_conversion { "marked_" } else { "" };
    let name = format_ident!("{prefix}{}", sig.ident, span = sig.ident.span());
    let name = twin_name(&name, setting.is_library);
    let (twin, allow) = (twin::function(&name, &source, setting, errors), setting.allow_lints());
    remove_twin_attributes(attrs);
    block.into_iter().for_each(|block| inline_for_features(attrs, block));
    quote!(#[doc(hidden)] #allow #vis #twin)
}

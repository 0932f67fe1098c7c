//! What a twin tells the compiler about its function, besides the template.

use super::{ProbeParameter, Setting, Source, attribute, has_impl_trait};
use crate::frontend::privacy;
use proc_macro2::TokenStream;
use quote::quote;
use syn::Attribute;

/// Method calls to put after a `Function`.
pub fn of(source: &Source, setting: &Setting, parameters: &[ProbeParameter]) -> TokenStream {
    let (attributes, identity) =
        (of_attributes(source.attrs), identity(source, setting, parameters));
    let reach = setting.reach.iter();
    let (module, neighbour) = (privacy::here(), setting.neighbour.iter());
    quote! {
        #attributes #identity #(.of_impl(#reach))*
        #(.inside(#module, ::core::any::type_name::<#neighbour>()))*
    }
}

/// The call that tells the compiler which function the twin stands for.
fn identity(
    source: &Source,
    setting: &Setting,
    parameters: &[ProbeParameter],
) -> Option<TokenStream> {
    let syn::Signature { ident, generics, .. } = source.sig;
    let arguments = generics.params.iter().filter_map(|param| match param {
        syn::GenericParam::Type(syn::TypeParam { ident, .. })
        | syn::GenericParam::Const(syn::ConstParam { ident, .. }) => Some(ident),
        syn::GenericParam::Lifetime(_) => None,
    });
    let own = setting.owner.as_ref().map(|owner| quote!(#owner #ident::<#(#arguments),*>));
    let mut real = attribute(source.attrs, "stands_for").or(own)?;
    if parameters.iter().any(|parameter| has_impl_trait(&parameter.ty)) {
        // Only a call can say what an `impl Trait` is.
        let slots = parameters.iter().map(|parameter| &parameter.slot);
        real = quote!(match &mut #real { __real => { if false { loop {} __real(#(#slots.get()),*); } *__real } });
    }
    Some(quote!(.stands_for(::kernel_runtime::__private::identity(&#real))))
}

/// The calls that add to a function's description what its attributes say.
fn of_attributes(attrs: &[Attribute]) -> TokenStream {
    let remarks = attrs.iter().filter_map(|attr| match &attr.meta {
        syn::Meta::Path(path) if path.is_ident("cooperates") => {
            Some(quote!(.needs(::kernel_runtime::__private::Need::Cooperation)))
        }
        syn::Meta::List(syn::MetaList { path, tokens, .. })
            if ["needs", "with_native_forms"].iter().any(|name| path.is_ident(name)) =>
        {
            Some(quote!(.#path(#tokens)))
        }
        syn::Meta::List(list) if list.path.is_ident("inline") => {
            let is_always = list.tokens.to_string() == "always";
            Some(quote!(.inlined(#is_always)))
        }
        _ => None,
    });
    remarks.collect()
}

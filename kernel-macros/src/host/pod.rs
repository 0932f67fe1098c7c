//! `#[derive(Pod)]`. That of `bytemuck` would need a second dependency of the user's.

use crate::syntax::{find_listed, ours_at};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Result, Type, parse_quote_spanned};

pub fn derive_pod(item: TokenStream) -> Result<TokenStream> {
    let DeriveInput { attrs, ident: name, mut generics, data, .. } = syn::parse2(item)?;
    let refuse =
        |why: &str| Err(Error::new(name.span(), format!("`{name}` cannot be `Pod`: {why}")));
    let Data::Struct(record) = data else {
        return refuse("only a struct is valid with any bits, so keep a number in the buffer");
    };
    let has_repr = |entry| find_listed(&attrs, "repr", |it| it == entry).is_some();
    if !has_repr("C") && !has_repr("transparent") {
        return refuse("add `#[repr(C)]`, so that its fields lie in order on every device");
    }

    let types: Vec<&Type> = record.fields.iter().map(|field| &field.ty).collect();
    let no_padding = if generics.params.is_empty() {
        let message = format!(
            "`{name}` cannot be `Pod`, because it has padding: \
             put its largest fields first, and fill any gap at the end with a field"
        );
        quote_spanned! {ours_at(&name)=>
            const _: () = ::core::assert!(
                ::core::mem::size_of::<#name>() == 0 #(+ ::core::mem::size_of::<#types>())*,
                #message
            );
        }
    } else if has_repr("transparent") || !has_repr("align") && are_alike(&types) {
        TokenStream::new()
    } else {
        return refuse(
            "it may have padding, unless its fields are all of one type and it has no `align`",
        );
    };

    let bytemuck = quote!(::kernel_runtime::__private::bytemuck);
    let bounds = types.iter().map(|ty| -> syn::WherePredicate {
        parse_quote_spanned!(ty.span()=> #ty: ::kernel_runtime::__private::PodField)
    });
    generics.make_where_clause().predicates.extend(bounds);
    let (parameters, arguments, bounds) = generics.split_for_impl();
    // The fields are `Pod` and lie in order with nothing between, so any bits are a value.
    Ok(quote! {
        #no_padding
        #[automatically_derived]
        unsafe impl #parameters #bytemuck::Zeroable for #name #arguments #bounds {}
        #[automatically_derived]
        unsafe impl #parameters #bytemuck::Pod for #name #arguments #bounds {}
    })
}

fn are_alike(types: &[&Type]) -> bool {
    let text = |ty: &Type| ty.to_token_stream().to_string();
    types.windows(2).all(|pair| text(pair[0]) == text(pair[1]))
}

//! Describes a struct or an enum to the compiler.

use super::layout::{may_be_element, offsets};
use super::records::{Origin, Record};
use crate::frontend::privacy;
use crate::known::names::private;
use crate::syntax::{has_attribute, has_instances, member_name, mentions};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse_quote;
use syn::spanned::Spanned;

pub fn shaped(record: &Record, origin: Origin) -> TokenStream {
    let private = private(Span::call_site());
    let (mut variants, mut splits, mut joins) = (Vec::new(), Vec::new(), Vec::new());
    let mut private_fields = Vec::new();
    for (index, (variant, discriminant)) in
        record.variants.iter().zip(record.discriminants()).enumerate()
    {
        let (name, path, types) =
            (variant.name.unraw().to_string(), &variant.path, variant.fields.iter().map(|f| &f.ty));
        let members: Vec<_> = variant.fields.members().collect();
        let names = members.iter().map(member_name);
        if origin == Origin::User && !record.is_enum {
            private_fields.extend(names.clone().zip(variant.fields).filter_map(|(name, field)| {
                privacy::seen_in(&field.vis).map(|module| quote!((#name, #module)))
            }));
        }
        variants.push(quote! {
            (#name, #discriminant, &[#((#names, #private::name::<#types> as #private::TypeHole)),*])
        });
        let ((pattern, fields), positions) = (variant.pattern("field"), 0..members.len());
        splits.push(
            quote!(#pattern => __facts.read_parts(#index, &[#(#private::Part::of(#fields)),*])),
        );
        joins.push(
            quote!(#index => #path { #(#members: __joiner.build(__parts.get(#positions)?)?),* }),
        );
    }
    let (name, tagged, align) = (record.name.unraw().to_string(), record.is_enum, record.align());
    let derives_clone = origin != Origin::User || record.derive("Clone").is_some();
    let derives_clone = quote!(#derives_clone || {
        use #private::{KnownClone as _, UnknownClone as _};
        (&&#private::Slot::<Self>::NEW).clones_by_copy()
    });
    let finite = matches!(origin, Origin::Library { finite: true, .. });
    let (is_integer, has_repr) = (record.is_integer(), record.has_repr());
    let repr_size = record.repr_integer().map_or(
        quote!(None),
        |integer| quote!(Some(::core::mem::size_of::<::core::primitive::#integer>())),
    );
    let has_type_parameter = record.generics.type_params().next().is_some();
    let may_deref = match has_instances(record.generics) || private_fields.is_empty() {
        true => quote!(true),
        false => quote!({
            use #private::{KnownDeref as _, UnknownDeref as _};
            (&&#private::Slot::<Self>::NEW).derefs()
        }),
    };
    let is_open = has_attribute(record.attrs, "non_exhaustive");
    let is_tested = record.variants.len() > 1 || record.is_enum && is_open;
    let mut items = quote! {
        fn shape(__facts: &mut #private::Facts) -> #private::Shape {
            #private::Shape::Record(#private::Record {
                name: #name, tagged: #tagged, align: #align, derives_clone: #derives_clone, finite: #finite,
                has_repr: #has_repr, has_type_parameter: #has_type_parameter, is_tested: #is_tested,
                repr_size: ::core::option::Option::#repr_size,
                tag_size: #is_integer.then_some(::core::mem::size_of::<Self>()),
                private_fields: ::core::convert::From::from([#(#private_fields),*]), may_deref: #may_deref,
                variants: __facts.variants(&[#(#variants),*]),
            })
        }
    };
    items.extend(offsets(record).filter(|_| origin == Origin::User || may_be_element(record)));
    if origin == Origin::User && !record.is_enum {
        let types = record.field_types();
        items.extend(quote! {
            const COPYABLE: &'static [bool] = {
                use #private::NotCopy as _;
                &[#(#private::Slot::<#types>::IS_COPY),*]
            };
        });
    }
    // The library's models of iterators are never constants, nor printed.
    if !record.variants.is_empty()
        && (record.generics.params.is_empty()
            || record.derive("Debug").is_some()
            || !matches!(origin, Origin::Library { foreign: false, .. }))
    {
        items.extend(quote! {
            fn split(&self, __facts: &#private::Facts) -> ::core::option::Option<#private::Datum> {
                match self { #(#splits,)* }
            }

            fn join(__datum: &#private::Datum, __joiner: &#private::Joiner) -> ::core::option::Option<Self> {
                let #private::Datum::Parts(__variant, __parts) = __datum else { return ::core::option::Option::None };
                ::core::option::Option::Some(match *__variant { #(#joins,)* _ => return ::core::option::Option::None })
            }
        });
    }
    record.implement(&quote!(#private::Shaped), &[], &items)
}

pub fn device_type(record: &Record) -> TokenStream {
    let private = private(Span::call_site());
    let parts = record.field_types().map(
        |ty| quote_spanned!(ty.span()=> <#ty as ::kernel_runtime::__private::DeviceType>::describe),
    );
    let items = quote! {
        fn describe(__facts: &mut #private::Facts) -> ::core::any::TypeId {
            #private::shape_with_parts::<Self>(__facts, &[#(#parts),*])
        }
    };
    record.implement(
        &quote!(#private::DeviceType),
        &generic_field_bounds(record, &quote!(#private::DeviceType)),
        &items,
    )
}

/// A bound on each field that depends on a type parameter. The others are checked where they stand.
fn generic_field_bounds(record: &Record, bound: &TokenStream) -> Vec<syn::WherePredicate> {
    let is_parameter =
        |word: &Ident, _| record.generics.type_params().any(|param| param.ident == *word);
    let is_itself = |word: &Ident, _| word == record.name || word == "Self";
    let generic = record.field_types().filter(|ty| {
        mentions(ty.to_token_stream(), &is_parameter) && !mentions(ty.to_token_stream(), &is_itself)
    });
    generic.map(|ty| parse_quote!(#ty: #bound)).collect()
}

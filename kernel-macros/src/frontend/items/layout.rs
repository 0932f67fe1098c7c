//! The layout of structs and enums as a kernel's arguments, and as a buffer's elements.

use super::records::Record;
use crate::known::names::private;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::parse_quote;

/// `Self: own` and a bound on each field. Under `for<…>`, one that fails only removes the impl.
fn optional_bounds(
    record: &Record,
    own: &TokenStream,
    each_field: &TokenStream,
) -> Vec<syn::WherePredicate> {
    let fields = record.field_types().map(|ty| parse_quote!(for<'__any> #ty: #each_field));
    fields.chain([parse_quote!(for<'__any> Self: #own)]).collect()
}

pub fn device_value(record: &Record) -> TokenStream {
    // No host reference may reach a kernel.
    if record.generics.lifetimes().next().is_some() || record.variants.is_empty() {
        return TokenStream::new();
    }
    let (private, value) = (private(Span::call_site()), quote!(::kernel_runtime::DeviceValue));
    let tag: Option<syn::Type> = record.is_enum.then(|| parse_quote!(u32));
    let members: Vec<&syn::Type> = tag.iter().chain(record.field_types()).collect();
    let align = record.align();
    let sizes = match record.is_integer() {
        true => quote!((::core::mem::size_of::<Self>(), ::core::mem::align_of::<Self>())),
        false => quote!(#((<#members as #value>::SIZE, <#members as #value>::ALIGN)),*),
    };
    let layout = quote!(#private::StructLayout::new(#align, &[#sizes]));
    let mut earlier = 0_usize;
    let arms = record.variants.iter().zip(record.discriminants()).enumerate().map(
        |(index, (variant, discriminant))| {
            let ((pattern, fields), tag) =
                (variant.pattern("field"), record.is_enum.then_some(index as u32).into_iter());
            if record.is_integer() {
                return quote!(#pattern => __encoder.put_discriminant::<Self>(#discriminant),);
            }
            let skip = (earlier > 0).then(|| quote!(__encoder.skip(&__members[1..=#earlier]);));
            let arm =
                quote!(#pattern => { #(__encoder.put(&#tag);)* #skip #(__encoder.put(#fields);)* });
            earlier += variant.fields.len();
            arm
        },
    );
    let arms: Vec<_> = arms.collect();
    let members =
        (earlier > 0 && record.is_enum).then(|| quote!(let __members = const { &[#sizes] };));
    let items = quote! {
        const SIZE: usize = #layout.size;
        const ALIGN: usize = #layout.align;
        #[inline]
        fn encode(&self, __bytes: &mut [u8]) {
            let mut __encoder = #private::Encoder::new::<Self>(__bytes);
            #members
            match self { #(#arms)* }
        }
    };
    let own = quote!(::core::marker::Copy + ::core::marker::Send + ::core::marker::Sync + #private::DeviceType + 'static);
    record.implement(&value, &optional_bounds(record, &own, &value), &items)
}

/// Only with a C layout do rustc and the GPU agree on where a buffer's fields are.
pub fn may_be_element(record: &Record) -> bool {
    let has_c_layout =
        record.find("repr", |entry| entry == "C" || entry == "transparent").is_some();
    has_c_layout && !record.is_enum && record.generics.lifetimes().next().is_none()
}

/// The item of `Shaped` by which the compiler compares a struct's layout with its own.
pub fn offsets(record: &Record) -> Option<TokenStream> {
    (!record.is_enum).then(|| {
        let members = record.variants[0].fields.members();
        quote!(const OFFSETS: &'static [usize] = &[#(::core::mem::offset_of!(Self, #members)),*];)
    })
}

pub fn element(record: &Record) -> TokenStream {
    if !may_be_element(record) {
        return TokenStream::new();
    }
    let (private, element) = (private(Span::call_site()), quote!(::kernel_runtime::Element));
    let (members, types): (Vec<_>, Vec<_>) =
        record.variants[0].fields.members().zip(record.field_types()).unzip();
    let cells = members.iter().zip(&types).map(|(member, ty)| quote!(#private::cell::at::<Self, #ty>(__cell, ::core::mem::offset_of!(Self, #member))));
    let cells: Vec<_> = cells.collect();
    let items = quote! {
        const HAS_GPU_LAYOUT: bool = #private::has_gpu_layout::<Self>(&[#(
            #private::FieldLayout::of::<#types>(::core::mem::offset_of!(Self, #members))
        ),*]);

        #[inline]
        fn load(__cell: &::kernel_runtime::DeviceCell<Self>, __site: #private::cell::Site) -> Self {
            Self { #(#members: <#types as #element>::load(#cells, __site)),* }
        }

        #[inline]
        fn store(__cell: &::kernel_runtime::DeviceCell<Self>, __value: Self, __site: #private::cell::Site) {
            #(<#types as #element>::store(#cells, __value.#members, __site);)*
        }
    };
    let own = quote!(#private::Pod + ::kernel_runtime::DeviceValue);
    record.implement(&element, &optional_bounds(record, &own, &element), &items)
}

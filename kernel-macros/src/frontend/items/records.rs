//! Structs and enums as they are written, and the impls that each gets.

use super::layout::{device_value, element};
use super::shape::{device_type, shaped};
use crate::known::names::allow_lints;
use crate::syntax::{Errors, find_listed, is_capitalised};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Item, Meta};

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    User,
    /// A `foreign` type is one of `core`'s, restated.
    Library {
        finite: bool,
        foreign: bool,
    },
}

pub struct Record<'a> {
    pub name: &'a Ident,
    pub generics: &'a syn::Generics,
    pub attrs: &'a [syn::Attribute],
    pub is_enum: bool,
    pub variants: Vec<Variant<'a>>,
}

pub struct Variant<'a> {
    pub name: &'a Ident,
    /// `Self` or `Self::Name`.
    pub path: TokenStream,
    pub attrs: &'a [syn::Attribute],
    pub fields: &'a syn::Fields,
    pub discriminant: Option<&'a syn::Expr>,
}

impl<'a> Record<'a> {
    fn new(item: &'a Item) -> Option<Self> {
        match item {
            Item::Struct(syn::ItemStruct { attrs, ident, generics, fields, .. }) => {
                let only =
                    Variant { name: ident, path: quote!(Self), attrs, fields, discriminant: None };
                Some(Self { name: ident, generics, attrs, is_enum: false, variants: vec![only] })
            }
            Item::Enum(syn::ItemEnum { attrs, ident, generics, variants, .. }) => {
                let variants = variants.iter().map(Variant::of_enum).collect();
                Some(Self { name: ident, generics, attrs, is_enum: true, variants })
            }
            _ => None,
        }
    }

    pub fn derive(&self, name: &str) -> Option<Meta> {
        self.find("derive", |entry| entry == name)
    }

    pub fn find(&self, attribute: &str, entry: impl Fn(&str) -> bool) -> Option<Meta> {
        find_listed(self.attrs, attribute, entry)
    }

    pub fn field_types(&self) -> impl Iterator<Item = &syn::Type> {
        self.variants.iter().flat_map(|variant| variant.fields).map(|field| &field.ty)
    }

    pub fn align(&self) -> TokenStream {
        match self.find("repr", |entry| entry == "align") {
            Some(Meta::List(list)) => list.tokens,
            _ => quote!(1),
        }
    }

    pub fn repr_integer(&self) -> Option<Meta> {
        self.find("repr", |entry| entry.starts_with(['u', 'i']))
    }

    pub fn discriminant_type(&self) -> TokenStream {
        self.repr_integer().map_or(quote!(isize), |repr| repr.to_token_stream())
    }

    /// Each variant's, as an expression of type `i128`.
    pub fn discriminants(&self) -> Vec<TokenStream> {
        // Where rustc can be asked, another crate's attribute may even have renumbered them.
        if self.is_enum && self.variants.iter().all(|it| matches!(it.fields, syn::Fields::Unit)) {
            let cast = |Variant { path, .. }: &Variant| quote!((#path as ::core::primitive::i128));
            return self.variants.iter().map(cast).collect();
        }
        let repr = self.discriminant_type();
        let (mut base, mut offset) = (quote!(0), -1_i128);
        let discriminants = self.variants.iter().map(|variant| {
            offset += 1;
            if let Some(value) = variant.discriminant {
                (base, offset) = (quote!(({ let value: #repr = #value; value as i128 })), 0);
            }
            quote!(#base + #offset)
        });
        discriminants.collect()
    }

    /// Whether a `repr` says where its fields or its tag lie.
    pub fn has_repr(&self) -> bool {
        self.find("repr", |entry| entry == "C").or(self.repr_integer()).is_some()
    }

    /// Whether it is an enum that its `repr` makes one integer of up to 64 bits.
    pub fn is_integer(&self) -> bool {
        self.is_enum
            && self.field_types().next().is_none()
            && self.has_repr()
            && self.find("repr", |entry| entry == "align" || entry.ends_with("128")).is_none()
    }

    /// An impl of the unsafe trait `path`, with `predicates` on top of the type's own.
    pub fn implement(
        &self,
        path: &TokenStream,
        predicates: &[syn::WherePredicate],
        items: &TokenStream,
    ) -> TokenStream {
        let (name, allow, mut generics) = (self.name, allow_lints(), self.generics.clone());
        generics.make_where_clause().predicates.extend(predicates.iter().cloned());
        let (generics, arguments, predicates) = generics.split_for_impl();
        quote!(#allow #[diagnostic::do_not_recommend] unsafe impl #generics #path for #name #arguments #predicates { #items })
    }
}

impl<'a> Variant<'a> {
    fn of_enum(syn::Variant { attrs, ident, fields, discriminant }: &'a syn::Variant) -> Self {
        let discriminant = discriminant.as_ref().map(|(_, value)| value);
        Self { name: ident, path: quote!(Self::#ident), attrs, fields, discriminant }
    }

    /// A pattern for the variant, and the names that it gives the fields.
    pub fn pattern(&self, stem: &str) -> (TokenStream, Vec<Ident>) {
        let names: Vec<_> = (0..self.fields.len()).map(|i| format_ident!("__{stem}_{i}")).collect();
        let (path, members) = (&self.path, self.fields.members());
        (quote!(#path { #(#members: #names),* }), names)
    }
}

pub fn impls(item: &Item, origin: Origin, errors: &mut Errors) -> TokenStream {
    let Some(record) = Record::new(item) else { return TokenStream::new() };
    for variant in
        record.variants.iter().filter(|variant| record.is_enum && !is_capitalised(variant.name))
    {
        errors.add(
            variant.name,
            "GPU code takes a name without a capital for a function: start a variant's with one",
        );
    }
    if let Some(packed) = record.find("repr", |entry| entry == "packed") {
        errors.add(
            packed,
            "a GPU cannot load the unaligned fields of a packed struct: use `#[repr(C)]`",
        );
        return TokenStream::new();
    }
    let mut impls = shaped(&record, origin);
    impls.extend(super::derives::twins(&record, errors));
    // The library's other types are only ever built inside kernels.
    if !matches!(origin, Origin::Library { foreign: false, .. })
        || record.generics.params.is_empty()
    {
        impls.extend([device_type(&record), device_value(&record)]);
    }
    if origin == Origin::User {
        impls.extend([super::hiding::of_type(&record), super::derives::confirm(&record)]);
        impls.extend([element(&record), without_drop(&record)]);
        impls.extend(super::lendable::impls(&record));
    }
    impls
}

/// Makes `impl Drop` a conflict, since the GPU would never run it.
fn without_drop(record: &Record) -> TokenStream {
    let span = record.name.span();
    let (name, (generics, arguments, predicates)) = (record.name, record.generics.split_for_impl());
    let own = quote_spanned!(span=> impl #generics DropCannotRunOnAGpu for #name #arguments #predicates {});
    let allow = allow_lints();
    quote! {
        #allow
        const _: () = {
            trait DropCannotRunOnAGpu {}
            impl<T: ::core::ops::Drop> DropCannotRunOnAGpu for T {}
            #own
        };
    }
}

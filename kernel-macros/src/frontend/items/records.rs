//! Structs and enums, and their shape for the compiler.

use super::layout::{device_value, element, may_be_element, offsets};
use crate::frontend::privacy;
use crate::known::names::{allow_lints, private};
use crate::syntax::{Errors, find_listed, is_capitalised, mentions};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Item, Meta, parse_quote};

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
                let variants =
                    variants.iter().map(|syn::Variant { attrs, ident, fields, discriminant }| {
                        Variant {
                            name: ident,
                            path: quote!(Self::#ident),
                            attrs,
                            fields,
                            discriminant: discriminant.as_ref().map(|(_, value)| value),
                        }
                    });
                Some(Self {
                    name: ident,
                    generics,
                    attrs,
                    is_enum: true,
                    variants: variants.collect(),
                })
            }
            _ => None,
        }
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

    fn repr_integer(&self) -> Option<Meta> {
        self.find("repr", |entry| entry.starts_with(['u', 'i']))
    }

    /// Each variant's, as an expression of type `i128`.
    pub fn discriminants(&self) -> Vec<TokenStream> {
        // Where rustc can be asked, another crate's attribute may even have renumbered them.
        if self.is_enum && self.variants.iter().all(|it| matches!(it.fields, syn::Fields::Unit)) {
            let cast = |Variant { path, .. }: &Variant| quote!((#path as ::core::primitive::i128));
            return self.variants.iter().map(cast).collect();
        }
        let repr = self.repr_integer().map_or(quote!(isize), |repr| repr.to_token_stream());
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
    fn has_repr(&self) -> bool {
        self.find("repr", |entry| entry == "C").or(self.repr_integer()).is_some()
    }

    /// Whether it is an enum that its `repr` makes one integer of up to 64 bits.
    pub fn is_integer(&self) -> bool {
        self.is_enum
            && self.field_types().next().is_none()
            && self.has_repr()
            && self.find("repr", |entry| entry == "align" || entry.ends_with("128")).is_none()
    }

    /// An impl of `path` with `predicates` on top of the type's own.
    pub fn implement(
        &self,
        path: &TokenStream,
        predicates: &[syn::WherePredicate],
        items: &TokenStream,
    ) -> TokenStream {
        let (name, allow, mut generics) = (self.name, allow_lints(), self.generics.clone());
        generics.make_where_clause().predicates.extend(predicates.iter().cloned());
        let (generics, arguments, predicates) = generics.split_for_impl();
        quote!(#allow #[diagnostic::do_not_recommend] impl #generics #path for #name #arguments #predicates { #items })
    }
}

impl Variant<'_> {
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

fn shaped(record: &Record, origin: Origin) -> TokenStream {
    let private = private(Span::call_site());
    let (mut variants, mut splits, mut joins) = (Vec::new(), Vec::new(), Vec::new());
    let mut private_fields = Vec::new();
    for (index, (variant, discriminant)) in
        record.variants.iter().zip(record.discriminants()).enumerate()
    {
        let (name, path, types) =
            (variant.name.unraw().to_string(), &variant.path, variant.fields.iter().map(|f| &f.ty));
        let members: Vec<_> = variant.fields.members().collect();
        let names =
            members.iter().map(|member| member.to_token_stream().to_string().replace("r#", ""));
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
    let derives_clone =
        origin != Origin::User || record.find("derive", |entry| entry == "Clone").is_some();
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
    let is_generic = has_type_parameter || record.generics.const_params().next().is_some();
    let may_deref = match is_generic || private_fields.is_empty() {
        true => quote!(true),
        false => quote!({
            use #private::{KnownDeref as _, UnknownDeref as _};
            (&&#private::Slot::<Self>::NEW).derefs()
        }),
    };
    let is_open = record.attrs.iter().any(|attribute| attribute.path().is_ident("non_exhaustive"));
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
            || record.find("derive", |entry| entry == "Debug").is_some()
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

fn device_type(record: &Record) -> TokenStream {
    let private = private(Span::call_site());
    let parts = record.field_types().map(
        |ty| quote_spanned!(ty.span()=> <#ty as ::kernel_runtime::__private::DeviceType>::describe),
    );
    let items = quote! {
        fn describe(__facts: &mut #private::Facts) -> ::core::any::TypeId {
            __facts.describe::<Self>(&[#(#parts),*])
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

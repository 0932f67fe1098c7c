//! The twins of derived impls. Each is written out in Rust, and translated like any other impl.

use super::impls::twin_impl;
use super::records::{Record, Variant};
use crate::frontend::standard;
use crate::frontend::twin::Setting;
use crate::known::names::private;
use crate::syntax::{Ast, Errors, any_token, has_attribute, is_punct, listed, plain_name};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{Type, TypeParamBound, WherePredicate, parse_quote};

/// One of `core`'s derivable traits.
struct Derive {
    module: &'static str,
    name: &'static str,
    /// The twin trait that its own twin builds on.
    parent: Option<&'static str>,
    method: fn(&Record) -> Option<TokenStream>,
}

const DERIVES: &[Derive] = &[
    Derive { module: "cmp", name: "PartialEq", parent: None, method: eq },
    Derive { module: "cmp", name: "PartialOrd", parent: Some("PartialEq"), method: partial_cmp },
    Derive { module: "cmp", name: "Ord", parent: Some("PartialOrd"), method: cmp },
    Derive { module: "default", name: "Default", parent: None, method: default },
];

pub fn twins(record: &Record, errors: &mut Errors) -> TokenStream {
    // A GPU cannot recurse, and rustc could not prove the bounds either.
    let is_itself = |before: &[TokenTree], token: &TokenTree, _: &[_]| {
        matches!(token, TokenTree::Ident(word) if word == record.name || word == "Self")
            && !before.last().is_some_and(|it| is_punct(it, ':'))
    };
    let is_recursive = |ty: &Type| any_token(ty.to_token_stream(), &is_itself);
    if record.variants.is_empty() || record.field_types().any(is_recursive) {
        return TokenStream::new();
    }
    // Like `core`'s own code, it is always inlined.
    let setting = Setting { is_library: true, is_derived: true, ..Setting::default() };
    let impls = DERIVES.iter().filter(|derive| derive.is_on(record)).filter_map(|derive| {
        let (name, path, method) = (record.name, derive.path(), (derive.method)(record)?);
        let (generics, arguments, predicates) = record.generics.split_for_impl();
        let mut block: syn::ItemImpl =
            parse_quote!(impl #generics #path for #name #arguments #predicates { #method });
        block.generics.make_where_clause().predicates.extend(derive.bounds(record));
        let setting = Setting { owner: Some(quote!(<Self as #path>::)), ..setting.clone() };
        Some(twin_impl(&mut block, &setting, errors))
    });
    impls.collect()
}

/// Has rustc confirm that each derive which GPU code takes for `core`'s is no other crate's.
pub fn confirm(record: &Record) -> TokenStream {
    let twinned = DERIVES.iter().filter(|derive| derive.is_on(record)).map(|derive| derive.name);
    let derives = twinned.chain(["Clone"]).flat_map(|name| record.derive(name));
    let checks = derives.map(|derive| standard::confirm_derive(derive.path()));
    standard::as_item(&quote!({ #(#checks)* }))
}

impl Derive {
    /// Another crate's derive of the same name may mean something else.
    fn is_on(&self, record: &Record) -> bool {
        record.derive(self.name).is_some_and(|meta| {
            let first = &meta.path().segments[0].ident;
            first == self.name || first == "core" || first == "std"
        })
    }

    fn path(&self) -> TokenStream {
        let (module, name) = (format_ident!("{}", self.module), format_ident!("{}", self.name));
        quote!(::core::#module::#name)
    }

    /// Under `for<…>`, a bound that fails only removes the impl, so it is an error where it is used.
    fn bounds(&self, record: &Record) -> Vec<WherePredicate> {
        let private = private(Span::call_site());
        let twin = |name: &str| {
            let name = format_ident!("{name}Twin");
            quote!(#private::traits::#name)
        };
        let used = |variant: &&Variant| self.name != "Default" || is_default(record, variant);
        let fields = record.variants.iter().filter(used).flat_map(|variant| variant.fields);
        let own = [self.path()].into_iter().chain(self.parent.map(twin));
        let own = own.map(|bound| (parse_quote!(Self), bound));
        let bounds = fields.map(|field| (field.ty.clone(), twin(self.name))).chain(own);
        let predicates = bounds.map(|(mut bounded_ty, bound)| {
            // rustc cannot choose between two bounds that differ only in a lifetime.
            Ast::Type(&mut bounded_ty).bottom_up(&mut |node| {
                if let Ast::Lifetime(lifetime) = node {
                    *lifetime = parse_quote!('__any);
                }
            });
            WherePredicate::Type(syn::PredicateType {
                lifetimes: Some(parse_quote!(for<'__any>)),
                bounded_ty,
                colon_token: Default::default(),
                // Verbatim, so that `Self: PartialEq` does not come to require its own twin.
                bounds: [TypeParamBound::Verbatim(bound)].into_iter().collect(),
            })
        });
        predicates.collect()
    }
}

fn eq(record: &Record) -> Option<TokenStream> {
    let same_variant = if record.is_enum {
        let (left, right) =
            (discriminant(record, quote!(self)), discriminant(record, quote!(__other)));
        quote!(#left == #right)
    } else {
        quote!(true)
    };
    let arms = pairs(record, |variant, left, right| {
        let mut fields: Vec<_> = variant.fields.iter().zip(left.iter().zip(right)).collect();
        fields.sort_by_key(|(field, _)| !is_compared_first(&field.ty));
        let (left, right): (Vec<&Ident>, Vec<&Ident>) = fields.into_iter().map(|it| it.1).unzip();
        quote!({ #(if !(*#left == *#right) { return false; })* true })
    });
    Some(quote! {
        fn eq(&self, __other: &Self) -> bool {
            match (self, __other) { #arms _ => #same_variant }
        }
    })
}

/// rustc's derive starts with the fields whose types are written as these scalars.
fn is_compared_first(ty: &Type) -> bool {
    const SCALARS: &str = "i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f16 f32 f64 f128 char bool";
    match ty {
        Type::Reference(syn::TypeReference { elem, .. })
        | Type::Ptr(syn::TypePtr { elem, .. })
        | Type::Group(syn::TypeGroup { elem, .. }) => is_compared_first(elem),
        Type::Tuple(tuple) => tuple.elems.is_empty(),
        _ => plain_name(ty).is_some_and(|name| listed(SCALARS, name)),
    }
}

fn partial_cmp(record: &Record) -> Option<TokenStream> {
    let equal = quote!(::core::option::Option::Some(::core::cmp::Ordering::Equal));
    let body = lexicographic(record, &quote!(::core::cmp::PartialOrd::partial_cmp), &equal);
    Some(quote! {
        fn partial_cmp(&self, __other: &Self) -> ::core::option::Option<::core::cmp::Ordering> { #body }
    })
}

fn cmp(record: &Record) -> Option<TokenStream> {
    let equal = quote!(::core::cmp::Ordering::Equal);
    let body = lexicographic(record, &quote!(::core::cmp::Ord::cmp), &equal);
    Some(quote!(fn cmp(&self, __other: &Self) -> ::core::cmp::Ordering { #body }))
}

/// Orders by variant, and then by the first field that is not `equal`.
fn lexicographic(record: &Record, compare: &TokenStream, equal: &TokenStream) -> TokenStream {
    let by_variant = if record.is_enum {
        let (left, right) =
            (discriminant(record, quote!(self)), discriminant(record, quote!(__other)));
        quote!(#compare(&#left, &#right))
    } else {
        equal.clone()
    };
    let arms = pairs(
        record,
        |_, left, right| quote!({ #(match #compare(#left, #right) { #equal => {} __order => return __order })* #equal }),
    );
    quote!(match (self, __other) { #arms _ => #by_variant })
}

/// An arm for two values of each variant that has fields.
fn pairs(
    record: &Record,
    body: impl Fn(&Variant, &[Ident], &[Ident]) -> TokenStream,
) -> TokenStream {
    let arms = record.variants.iter().filter(|variant| !variant.fields.is_empty()).map(|variant| {
        let ((left, lefts), (right, rights)) = (variant.pattern("left"), variant.pattern("right"));
        let body = body(variant, &lefts, &rights);
        quote!((#left, #right) => #body,)
    });
    arms.collect()
}

fn discriminant(record: &Record, value: TokenStream) -> TokenStream {
    if record.variants.iter().all(|variant| variant.discriminant.is_none()) {
        return quote!(
            ({
                let __number: i64 = intrinsic!(discriminant, #value);
                __number as u32
            })
        );
    }
    // The intrinsic gives an `i64`, which does not hold every `repr`.
    let repr = record.discriminant_type();
    let (mut base, mut offset) = (quote!(0), -1_i128);
    let arms = record.variants.iter().map(|Variant { path, discriminant, .. }| {
        offset += 1;
        if let Some(written) = discriminant {
            (base, offset) = (written.to_token_stream(), 0);
        }
        quote!(#path { .. } => const { let base: #repr = #base; base.wrapping_add(#offset as #repr) },)
    });
    let arms: TokenStream = arms.collect();
    quote!((match #value { #arms }))
}

fn default(record: &Record) -> Option<TokenStream> {
    let variant = record.variants.iter().find(|variant| is_default(record, variant))?;
    let (path, members) = (&variant.path, variant.fields.members());
    Some(quote! {
        fn default() -> Self { #path { #(#members: ::core::default::Default::default()),* } }
    })
}

fn is_default(record: &Record, variant: &Variant) -> bool {
    !record.is_enum || has_attribute(variant.attrs, "default")
}

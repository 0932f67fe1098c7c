//! Structs of slices, which a launch fills from buffers.

use super::records::Record;
use crate::known::names::{allow_lints, private};
use crate::known::passing::{Passing, as_written, field_key, has_lifetime};
use crate::syntax::mentions;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Type, WherePredicate, parse_quote};

/// Each impl has a bound on every field, so a struct that cannot be lent merely lacks them.
pub fn impls(record: &Record) -> Option<TokenStream> {
    let lifetimes: Vec<_> = record.generics.lifetimes().collect();
    let ([declared], false) = (&lifetimes[..], record.is_enum) else { return None };
    let (lifetime, private) = (&declared.lifetime, private(Span::call_site()));
    let passings = record.field_types().map(|ty| passing(record, ty));
    let passings: Vec<Passing> = passings.collect::<Option<_>>()?;
    let hosts: Vec<_> =
        passings.iter().map(|passing| passing.host_type(lifetime, &as_written)).collect();
    let types: Vec<_> = record.field_types().collect();
    let members: Vec<_> = record.variants[0].fields.members().collect();
    let positions: Vec<_> = (0..members.len()).map(syn::Index::from).collect();

    let mut generics = record.generics.clone();
    let nested = passings.iter().filter_map(|passing| match passing.content() {
        Passing::Lent(ty) => Some(parse_quote!(#ty: #private::lent::Lendable)),
        _ => None,
    });
    let mut bounds: Vec<WherePredicate> = nested.collect();
    generics.make_where_clause().predicates.extend(bounds.clone());
    let (parameters, arguments, predicates) = generics.split_for_impl();

    let traits =
        hosts.iter().map(|host| quote!(::kernel_runtime::KernelParameter<#lifetime, #host>));
    let traits: Vec<_> = traits.collect();
    bounds.extend(types.iter().zip(&traits).map(|(ty, bound)| parse_quote!(#ty: #bound)));
    bounds.push(parse_quote!(Self: #private::DeviceType));
    let fields: Vec<_> =
        types.iter().zip(&traits).map(|(ty, path)| quote!(<#ty as #path>)).collect();

    let lendable = quote! {
        type Fields = __Fields #arguments;
        // Not `||`, which would leave the checks in the later shapes unevaluated.
        const IS_MUTABLE: bool = false #(| #fields::SHAPE.is_mutable())*;

        #[inline(always)]
        fn send_fields<'__host>(__fields: &'__host Self::Fields, __to: &mut #private::Arguments<'__host>) {
            #(#fields::send(__fields.0.#positions.as_ref().expect("a literal has every field"), __to);)*
        }

        #[inline(always)]
        fn skip_fields(__to: &mut #private::Arguments<'_>) {
            #(#fields::skip(__to);)*
        }

        #[inline(always)]
        fn duplicate_fields(&self) -> Self {
            Self { #(#members: #fields::duplicate(&self.#members)),* }
        }
    };
    let receive = quote! {
        fn receive_fields(__from: &mut #private::CpuArguments<#lifetime>) -> Self {
            Self { #(#members: #fields::receive(__from)),* }
        }
    };
    let setters = members.iter().zip(&hosts).zip(&positions).map(|((member, host), position)| {
        let set = quote! {
            #[inline(always)]
            fn set(__fields: &mut Self::Fields, __value: #host) {
                __fields.0.#position = ::core::option::Option::Some(__value);
            }
        };
        let key = field_key(member);
        record.implement(&quote!(#private::literal::Field<#key, #host>), &bounds, &set)
    });
    let lendable = record.implement(&quote!(#private::lent::Lendable), &bounds, &lendable);
    let receive = record.implement(&quote!(#private::lent::Receive<#lifetime>), &bounds, &receive);

    let (name, allow) = (record.name, allow_lints());
    let held = quote!((#(::core::option::Option<#hosts>,)*));
    let nones = hosts.iter().map(|_| quote!(::core::option::Option::None));
    let mut if_copy = generics.clone();
    if_copy.make_where_clause().predicates.push(parse_quote!(#held: ::core::marker::Copy));
    let if_copy = &if_copy.where_clause;
    Some(quote! {
        #allow
        #[allow(missing_debug_implementations, missing_copy_implementations, unnameable_types)]
        const _: () = {
            // An associated type could not name the private types of a public struct's fields.
            pub struct __Fields #parameters (#held, ::core::marker::PhantomData<fn() -> #name #arguments>) #predicates;

            impl #parameters ::core::default::Default for __Fields #arguments #predicates {
                #[inline(always)]
                fn default() -> Self {
                    Self((#(#nones,)*), ::core::marker::PhantomData)
                }
            }

            impl #parameters ::core::marker::Copy for __Fields #arguments #if_copy {}

            impl #parameters ::core::clone::Clone for __Fields #arguments #if_copy {
                fn clone(&self) -> Self {
                    *self
                }
            }

            #lendable
            #receive
            #(#setters)*
        };
    })
}

/// `None` for a field that no launch could fill.
fn passing(record: &Record, ty: &Type) -> Option<Passing> {
    let is_recursive =
        mentions(ty.to_token_stream(), &|word, _| word == "Self" || word == record.name);
    let passing = Passing::of(ty).ok().filter(|_| !is_recursive)?;
    match passing.content() {
        // A `&mut [T]` in a struct stays the exclusive borrow that Rust says it is.
        Passing::Slice { reference, .. } if reference.mutability.is_some() => None,
        Passing::Slice { element: ty, .. } | Passing::Value(ty) if has_lifetime(ty) => None,
        _ => Some(passing),
    }
}

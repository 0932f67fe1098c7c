//! Gives a type an inherent item, which no lookup finds, for each method that it has from a trait.
//! An inherent method of that name is then a duplicate, whatever its visibility, bounds or instance.

use super::{lookup, memory};
use crate::frontend::items::records::Record;
use crate::frontend::privacy;
use crate::frontend::standard::provided;
use crate::known::names::{allow_lints, private};
use crate::syntax::last;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::parse::ParseStream;
use syn::parse_quote;

/// What any type may have from `core`, with no mark.
const UNIVERSAL: [&str; 4] = ["clone", "clone_from", "into", "try_into"];

/// How many rounds of expansion must pass with no new impl before the last is taken to have come.
const QUIET_ROUNDS: usize = 2;

pub fn of_type(record: &Record) -> TokenStream {
    let derives = ["PartialEq", "PartialOrd", "Ord"].map(|name| record.derive(name));
    let derived = derives.iter().flatten().flat_map(|derive| provided(last(derive.path())));
    let (name, generics, derived) = (record.name, record.generics, Vec::from_iter(derived));
    memory::add_type(name);
    memory::add_from_trait(Some(name), &derived);
    memory::add_from_trait(Some(name), &UNIVERSAL.map(|it| Ident::new(it, Span::call_site())));
    // The lookup has the clearer error.
    let check = generics.params.is_empty().then(|| lookup::check(&parse_quote!(#name), &derived));
    let predicates = &generics.where_clause;
    let reserved = later([0, 0], &quote!(struct #name #generics #predicates;));
    quote!(#check #reserved)
}

/// The type's impls may come after it, so it waits for them.
fn later([round, quiet]: [usize; 2], ty: &TokenStream) -> TokenStream {
    let (name, changes) = (format_ident!("__hiding_{round}"), memory::changes());
    let private = private(Span::call_site());
    quote!(#private::hiding::later! { #name #round #quiet #changes #ty })
}

pub fn resume(input: ParseStream) -> syn::Result<TokenStream> {
    let number = || input.parse::<syn::LitInt>()?.base10_parse::<usize>();
    let (round, quiet, changes) = (number()?, number()?, number()?);
    let quiet = if changes == memory::changes() { quiet + 1 } else { 0 };
    if quiet < QUIET_ROUNDS {
        return Ok(later([round + 1, quiet], &input.parse()?));
    }
    let syn::ItemStruct { ident, generics, .. } = input.parse()?;
    let (own, names) = memory::from_traits(&ident, !generics.params.is_empty());
    let markers = Vec::from_iter(own.iter().map(lookup::marker));
    let items = names.iter().map(|name| Ident::new_raw(name, ident.span()));
    let (private, allow, here) = (private(Span::call_site()), allow_lints(), privacy::here());
    let (parameters, arguments, predicates) = generics.split_for_impl();
    let each = predicates.iter().flat_map(|clause| &clause.predicates);
    // A marked method leaves no room for another of its name either.
    let stand_in = (!own.is_empty()).then(|| {
        let unmarked = quote!(#private::hiding::Unmarked);
        quote!(trait StandIn { #(const #markers: #unmarked = #unmarked;)* } impl<T> StandIn for T {})
    });
    Ok(quote! {
        #allow
        impl #parameters #ident #arguments
        where
            #(#each,)*
            for<'__any> (): #private::hiding::ItHidesATraitsMethod_PutGpuDeviceOnItsImpl<'__any>,
        {
            #(const #items: () = ();)*
        }

        #allow
        impl #parameters #private::hiding::OwnType for #ident #arguments #predicates {
            const HOME: #private::Module = #here;
            const FREE_NAMES: &'static [&'static str] = {
                #stand_in
                &[#(#names,)* #(Self::#markers.name(#own),)*]
            };
        }
    })
}

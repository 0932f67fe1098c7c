//! Catches an unmarked inherent method that hides a trait's method of the same name. Rust would call
//! the first, and the probe would find only the twin of the second.
//!
//! A call cannot ask rustc about that, since it cannot name its receiver's type. So there are two
//! checks. An impl that names one type looks for such methods, in `lookup`. A type's definition
//! `reserves` the names of its traits' methods, which covers generic and blanket impls. A call that
//! neither has cleared is refused by the compiler.

mod bounds;
mod lookup;
mod memory;
mod reserve;
mod target;

pub use bounds::TraitsInBounds;
pub use lookup::markers;
pub use reserve::of_type;

use super::gains::{Borrow, Headers, Method};
use crate::frontend::privacy;
use crate::frontend::standard::provided;
use crate::known::names::{allow_lints, is_twin_only, numeric_twins, private, twin_trait};
use crate::syntax::{Errors, is_capitalised, last, without_arguments};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{ImplItem, ItemImpl, TraitItem};
use target::ImplTarget;

/// Holds [`provided`] to the library's twin of one of `core`'s traits.
pub fn check_provided(twin: &syn::ItemTrait, errors: &mut Errors) {
    let real = twin.ident.to_string().strip_suffix("Twin").map(|real| format_ident!("{real}"));
    let Some(real) = real.filter(|real| twin_trait(&real.clone().into()).is_some()) else { return };
    let is_listed = |name: &Ident| is_twin_only(name) || provided(&real).any(|it| it == *name);
    for method in provided_by(twin).filter(|it| !is_listed(&it.name)) {
        errors.add(method.name, "add this method to `PROVIDED` in kernel-macros' `standard`");
    }
}

fn provided_by(definition: &syn::ItemTrait) -> impl Iterator<Item = Method> {
    definition.items.iter().filter_map(|item| match item {
        TraitItem::Fn(syn::TraitItemFn { sig, default: Some(_), .. }) => Method::of(sig),
        _ => None,
    })
}

pub fn functions(block: &ItemImpl) -> impl Iterator<Item = &syn::ImplItemFn> {
    block.items.iter().filter_map(|item| match item {
        ImplItem::Fn(function) => Some(function),
        _ => None,
    })
}

pub fn of_inherent_impl(block: &ItemImpl) {
    // A reserved name clashes with any item's, whether that takes `self` or not.
    let names = functions(block).map(|function| function.sig.ident.clone());
    memory::add_inherent(ImplTarget::of(block).name(), &Vec::from_iter(names));
}

/// The `Reach` of a method that nothing can hide.
pub fn cleared() -> TokenStream {
    let private = private(Span::call_site());
    quote!(#private::Reach::Cleared)
}

/// The check, and an expression for the impl's `Reach`. The check also makes the impl's offers, since
/// only here are all its methods known.
pub fn of_trait_impl(
    block: &ItemImpl,
    path: &syn::Path,
    offered: Option<&Headers>,
    is_library: bool,
) -> [TokenStream; 2] {
    let (private, target) = (private(Span::call_site()), ImplTarget::of(block));
    if is_library || matches!(target, ImplTarget::Unnamed) && offered.is_none() {
        return [TokenStream::new(), cleared()];
    }
    // A function with no `self` is called by its path, which the compiler compares with its twin's.
    let mut methods = Vec::from_iter(functions(block).filter_map(|it| Method::of(&it.sig)));
    let path = &without_arguments(path);
    // A macro that a macro has written may not hide another, so a shared name could be ambiguous.
    let guessed = path.get_ident().and_then(memory::provided_by_namesakes);
    let reach = match target {
        ImplTarget::Named(_, Some(_)) if guessed.is_none() => {
            let here = privacy::here();
            quote!(Named(#here))
        }
        ImplTarget::Named(..) => quote!(Generic),
        ImplTarget::Any => quote!(Blanket),
        ImplTarget::Unnamed => quote!(Cleared),
    };
    let check = if twin_trait(path).is_some() {
        methods.extend(provided(last(path)).map(|name| Method { borrow: Borrow::None, name }));
        of_methods(&target, None, methods)
    } else if let Some(guessed) = guessed {
        let named = |(borrow, name): (_, String)| Method {
            borrow,
            name: Ident::new_raw(&name, last(path).span()),
        };
        methods.extend(guessed.into_iter().map(named));
        of_methods(&target, offered, methods)
    } else {
        quote!(#path! { [#private::hiding::hiding] impl #target #offered #(#methods)* })
    };
    [check, quote!(#private::Reach::#reach)]
}

fn of_methods(
    target: &ImplTarget,
    offered: Option<&Headers>,
    mut methods: Vec<Method>,
) -> TokenStream {
    methods.sort_by_key(|it| it.name.unraw());
    methods.dedup_by_key(|it| it.name.unraw());
    let mut checks = offered.map(|headers| headers.offers(&methods)).unwrap_or_default();
    let names = Vec::from_iter(methods.into_iter().map(|it| it.name));
    if !matches!(target, ImplTarget::Unnamed) {
        memory::add_from_trait(target.name(), &names);
    }
    checks.extend(target.exact().map(|ty| lookup::check(ty, &names)));
    // A later Rust may give numbers more methods than have twins.
    for number in target.numbers() {
        let has_no_twin = |name: &&Ident| numeric_twins(&number, name).is_none();
        let names = Vec::from_iter(names.iter().filter(has_no_twin).cloned());
        checks.extend(lookup::check(&syn::parse_quote!(::core::primitive::#number), &names));
    }
    checks
}

/// What any `use` of a trait brings along: a macro that tells each impl which methods the trait
/// provides, and a constant that says whether its supertraits are marked too.
pub fn of_trait(definition: &syn::ItemTrait) -> TokenStream {
    let syn::ItemTrait { vis, ident, .. } = definition;
    let provided = Vec::from_iter(provided_by(definition));
    memory::add_trait(ident, &provided);
    let unique = unique_name(ident);
    let export = matches!(vis, syn::Visibility::Public(_)).then(|| quote!(#[macro_export]));
    let (allow, are_marked) =
        (allow_lints(), TraitsInBounds::of_trait(definition).own_are_marked());
    // In lower case it would turn bindings into comparisons.
    let constant = is_capitalised(ident)
        .then(|| quote!(#[doc(hidden)] #allow #vis const #ident: bool = #are_marked;));
    quote! {
        #constant

        #[doc(hidden)]
        #[allow(unused_macros, non_local_definitions)]
        #export
        macro_rules! #unique {
            ([$($then:tt)*] $($input:tt)*) => { $($then)*! { $($input)* #(#provided)* } };
        }
        #[doc(hidden)]
        #[allow(unused_imports, unreachable_pub, clippy::single_component_path_imports)]
        #vis use #unique as #ident;
    }
}

/// Exported macros all share their crate's root, and a glob can bring in another crate's.
fn unique_name(of_trait: &Ident) -> Ident {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    let (span, owner) = (of_trait.span().unwrap(), std::env::var_os("CARGO_CRATE_NAME"));
    let origin = (owner, span.file(), span.line(), COUNT.fetch_add(1, Relaxed));
    format_ident!("__provided_{:x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(origin))
}

/// The macro `hiding!`, which continues [`of_trait_impl`] or [`of_type`].
pub fn resume(input: TokenStream) -> syn::Result<TokenStream> {
    let parse = |input: ParseStream| {
        if input.parse::<Option<syn::Token![impl]>>()?.is_none() {
            return reserve::resume(input);
        }
        let (target, mut methods) = (input.parse()?, Vec::new());
        let offered = input.peek(syn::Token![impl]).then(|| input.parse()).transpose()?;
        while !input.is_empty() {
            methods.push(input.parse()?);
        }
        Ok(of_methods(&target, offered.as_ref(), methods))
    };
    parse.parse2(input)
}

//! `#[gpu_library]`, with which the runtime writes the twins of `core` in Rust.

use super::records::{self, Origin};
use super::{functions, hiding, impls, traits};
use crate::frontend::bounds;
use crate::frontend::twin::{Setting, Source};
use crate::known::names::twin_name;
use crate::known::numeric_methods;
use crate::syntax::{Ast, Errors, listed, regrouped, remove_groups, starts_separator};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{Item, TraitItem, parse_quote};

pub fn library_item(options: TokenStream, tokens: TokenStream) -> TokenStream {
    let (mut errors, setting) =
        (Errors::default(), Setting { is_library: true, ..Setting::default() });
    let mut item = match syn::parse2::<Item>(tokens.clone()) {
        Ok(item) => item,
        Err(error) => return error.into_compile_error(),
    };
    remove_groups(Ast::Item(&mut item));
    let expanded = match (options.to_string().as_str(), item) {
        (option, item @ (Item::Struct(_) | Item::Enum(_))) => {
            let origin = Origin::Library {
                finite: !option.contains("endless"),
                foreign: option.contains("foreign"),
            };
            let impls = records::impls(&item, origin, &mut errors);
            if option.contains("foreign") {
                impls
            } else {
                quote!(#[allow(dead_code)] #item #impls)
            }
        }
        ("real", item) => super::expand(item, None, &setting, &mut errors),
        ("", Item::Fn(syn::ItemFn { attrs, vis, sig, block })) => {
            let source = Source { attrs: &attrs, sig: &sig, block: Some(&block) };
            functions::twin_type(&vis, &source, &setting, &mut errors)
        }
        ("", Item::Verbatim(_))
            if let Ok(intrinsic) = syn::parse2::<syn::ForeignItemFn>(tokens.clone()) =>
        {
            let source = Source { attrs: &intrinsic.attrs, sig: &intrinsic.sig, block: None };
            functions::twin_type(&intrinsic.vis, &source, &setting, &mut errors)
        }
        ("", Item::Impl(mut block)) if block.trait_.is_some() => {
            impls::twin_impl(&mut block, &setting, &mut errors)
        }
        ("", Item::Impl(mut block)) => {
            let (twins, ty) = (impls::twins(&mut block, &setting, &mut errors), &block.self_ty);
            quote!(impl #ty { #twins })
        }
        ("", Item::Trait(mut definition)) => {
            hiding::check_provided(&definition, &mut errors);
            let twins = traits::twins(&mut definition, &setting, &mut errors);
            traits::add_bounds_inside(&mut definition);
            definition.items.retain(|item| !matches!(item, TraitItem::Fn(_)));
            definition.items.push(TraitItem::Verbatim(twins));
            quote!(#[allow(missing_docs)] #definition)
        }
        (_, Item::Impl(block)) if let Ok(name) = syn::parse2(options.clone()) => {
            inherent(&name, &block, &setting, &mut errors)
        }
        _ => syn::Error::new_spanned(tokens, "`#[gpu_library]` cannot mark this")
            .into_compile_error(),
    };
    quote!(#errors #expanded)
}

/// Only `core` can add methods to its types, so their twins are provided methods of the trait `name`.
fn inherent(
    name: &Ident,
    block: &syn::ItemImpl,
    setting: &Setting,
    errors: &mut Errors,
) -> TokenStream {
    let ty = &block.self_ty;
    let mut block: syn::ItemImpl = match syn::parse2(replace_self(block.to_token_stream(), ty)) {
        Ok(block) => block,
        Err(error) => return error.into_compile_error(),
    };
    let is_unsized =
        matches!(**ty, syn::Type::Slice(_)) || ty.to_token_stream().to_string() == "str";
    let setting = Setting { self_type: Some((**ty).clone()), ..setting.clone() };
    let twins = impls::twins(&mut block, &setting, errors);
    bounds::add_to_generics(&mut block.generics);
    let (generics, arguments, predicates) = block.generics.split_for_impl();

    let mut receivers = vec![ty.to_token_stream()];
    let (mut missing, mut rival) = (TokenStream::new(), TokenStream::new());
    let class = name.to_string().replace("Twins", "");
    let methods = numeric_methods::of(&class);
    if !methods.is_empty() {
        let wrapped = [quote!(#ty), quote!(&#ty), quote!(&mut #ty), quote!(&&#ty)];
        receivers
            .extend(wrapped.map(|ty| quote!(::kernel_runtime::__private::probe::Receiver<#ty>)));
        missing = missing_twins(methods, &block, errors);
        rival = rival_trait(&class, methods, &block, &setting);
    }
    let (allow, sized) =
        (setting.allow_lints(), (!is_unsized).then(|| quote!(: ::core::marker::Sized)));
    quote! {
        #[doc(hidden)]
        #allow
        pub trait #name #generics #sized #predicates { #twins #missing }
        #(#allow impl #generics #name #arguments for #receivers #predicates {})*
        #rival
    }
}

/// Twins that cannot be called, for the methods of numbers that a GPU lacks. Without them, a probe
/// would settle for a trait's method of the same name.
fn missing_twins(methods: &str, block: &syn::ItemImpl, errors: &mut Errors) -> TokenStream {
    let defined = Vec::from_iter(signatures(block).map(|sig| sig.ident));
    for name in defined.iter().filter(|name| !listed(methods, name)) {
        errors.add(name, "add this method to the lists in kernel-macros' `numeric_methods`");
    }
    let missing =
        methods.split_ascii_whitespace().filter(|method| defined.iter().all(|name| name != method));
    let (names, ty) =
        (missing.map(|method| twin_name(&format_ident!("{method}"), true)), &block.self_ty);
    let bound: syn::WherePredicate =
        parse_quote!(#ty: ::kernel_runtime::__private::probe::MethodOnGpu);
    quote!(#(fn #names(self) -> ! where #bound { loop {} })*)
}

/// A trait with the methods of a class of numbers. A number's own come first, unless its type is
/// yet to be inferred. Rust then calls a trait's, and this one makes that an error.
fn rival_trait(
    class: &str,
    methods: &str,
    block: &syn::ItemImpl,
    setting: &Setting,
) -> TokenStream {
    let defined = Vec::from_iter(signatures(block));
    let rivals = methods.split_ascii_whitespace().filter_map(|method| {
        let receiver = match defined.iter().find(|sig| sig.ident == method) {
            Some(sig) => sig.receiver()?.to_token_stream(),
            None => quote!(self),
        };
        let (name, bound) =
            (format_ident!("{method}"), quote!(::kernel_runtime::__private::probe::TypeIsKnown));
        Some(quote!(fn #name(#receiver) -> ! where Self: #bound { loop {} }))
    });
    let (name, allow) = (format_ident!("WriteTheNumbersType_{class}"), setting.allow_lints());
    let (generics, ty) = (&block.generics, &block.self_ty);
    quote! {
        #[doc(hidden)]
        #allow
        pub trait #name: ::core::marker::Sized { #(#rivals)* }
        impl #generics #name for #ty {}
    }
}

fn signatures(block: &syn::ItemImpl) -> impl Iterator<Item = syn::Signature> {
    block.items.iter().filter_map(|item| match item {
        syn::ImplItem::Fn(function) => Some(function.sig.clone()),
        other => syn::parse2::<syn::ForeignItemFn>(other.to_token_stream()).ok().map(|it| it.sig),
    })
}

pub fn replace_self(tokens: TokenStream, ty: &syn::Type) -> TokenStream {
    let mut tokens = tokens.into_iter().peekable();
    let replaced = std::iter::from_fn(|| {
        Some(match (tokens.next()?, tokens.peek()) {
            (TokenTree::Group(group), _) => {
                regrouped(&group, replace_self(group.stream(), ty)).into()
            }
            (TokenTree::Ident(word), Some(next)) if word == "Self" && starts_separator(next) => {
                let is_word = matches!(ty, syn::Type::Path(it) if it.path.get_ident().is_some());
                if is_word { quote!(#ty) } else { quote!(<#ty>) }
            }
            (TokenTree::Ident(word), _) if word == "Self" => ty.to_token_stream(),
            (other, _) => other.into(),
        })
    });
    replaced.collect()
}

//! `impl` blocks.

use super::functions::method_twin;
use super::gains::{Headers, header};
use super::hiding;
use super::traits::marker_method;
use crate::frontend::twin::Setting;
use crate::frontend::{bounds, standard};
use crate::known::names::{CONVERSIONS, is_host_trait, twin_trait};
use crate::syntax::{Errors, any_token, is_capitalised, is_punct, last, listed, plain_name};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{ImplItem, ItemImpl};

pub fn expand(
    mut block: ItemImpl,
    written: Option<ItemImpl>,
    setting: &Setting,
    errors: &mut Errors,
) -> TokenStream {
    let Some((_, path, _)) = block.trait_.clone() else {
        let setting =
            Setting { predicates: bounds::predicates(&block.generics), ..setting.clone() };
        if !setting.is_library {
            hiding::of_inherent_impl(&block);
        }
        let twins = twins(&mut block, &setting, errors);
        block.items.push(ImplItem::Verbatim(twins));
        return block.into_token_stream();
    };
    let problem = match last(&path).to_string().as_str() {
        "Drop" => Some("GPU code never runs `Drop`: call a method where the clean-up belongs"),
        "Deref" | "DerefMut" => {
            Some("GPU code cannot use a `Deref` impl: name the field, or write a method")
        }
        _ => None,
    };
    let is_standard = standard::as_item(&standard::confirm_trait(&path));
    if let Some(problem) = problem {
        errors.add(&path, problem);
        return block.into_token_stream();
    } else if last(&path) == "Clone" {
        let proof = clone_by_copy(&block, errors);
        return quote!(#block #proof #is_standard);
    } else if is_host_trait(&path) {
        // It has nothing that a GPU calls.
        return block.into_token_stream();
    }
    let (has_twin, mut gained) = (twin_trait(&path).is_some(), block.generics.clone());
    bounds::add_to_generics(&mut gained);
    let offered = written
        .filter(|_| !has_twin)
        .and_then(|it| Headers::of(it, header(&gained, &block.self_ty)));
    let [check, reach] = hiding::of_trait_impl(&block, &path, offered.as_ref(), setting.is_library);
    let setting = Setting {
        owner: Some(quote!(<Self as #path>::)),
        reach: Some(reach.clone()),
        ..setting.clone()
    };
    if has_twin {
        let twin_impl = twin_impl(&mut block, &setting, errors);
        return quote!(#block #twin_impl #check #is_standard);
    }
    let (twins, marker) = (twins(&mut block, &setting, errors), marker_method());
    // The twins are the trait's own methods, so they can have no bounds that the impl lacks.
    block.generics = gained;
    for item in &mut block.items {
        if let ImplItem::Type(associated) = item {
            bounds::add_to_generics(&mut associated.generics);
        }
    }
    block.items.push(ImplItem::Verbatim(quote!(#twins #marker { #reach })));
    quote!(#block #check)
}

/// The methods of an impl of `Clone` that do more than copy.
fn own_clones(block: &ItemImpl) -> impl Iterator<Item = &Ident> {
    let is_own = |function: &&syn::ImplItemFn| {
        function.block.to_token_stream().to_string().replace(char::is_whitespace, "") != "{*self}"
    };
    hiding::functions(block).filter(is_own).map(|function| &function.sig.ident)
}

/// Whether an impl inside a marked module or function has nothing that a GPU could call.
pub fn is_hosts_alone(block: &ItemImpl) -> bool {
    let copies = |path| last(path) == "Clone" && own_clones(block).next().is_none();
    block.trait_.as_ref().is_some_and(|(_, path, _)| is_host_trait(path) && !copies(path))
}

/// Tells the compiler that a written `Clone` only copies, which is the one kind that a GPU can do.
fn clone_by_copy(block: &ItemImpl, errors: &mut Errors) -> TokenStream {
    for name in own_clones(block) {
        errors.add(name, "GPU code can only clone by copying: derive `Clone`, or write `*self`");
    }
    let (generics, ty, predicates) =
        (&block.generics, &block.self_ty, &block.generics.where_clause);
    quote!(impl #generics ::kernel_runtime::__private::ClonesByCopy for #ty #predicates {})
}

/// The impl of the twin of one of `core`'s traits.
pub fn twin_impl(block: &mut ItemImpl, setting: &Setting, errors: &mut Errors) -> TokenStream {
    let is_of =
        |traits| block.trait_.as_ref().is_some_and(|(_, path, _)| listed(traits, last(path)));
    let (track_caller, is_conversion) = (is_of("Index IndexMut"), is_of(CONVERSIONS));
    let twins = twins(block, &Setting { track_caller, is_conversion, ..setting.clone() }, errors);
    // The library's twin traits have constants of their own.
    let constants =
        block.items.iter().filter(|item| setting.is_library && matches!(item, ImplItem::Const(_)));
    let mut generics = block.generics.clone();
    bounds::add_to_generics(&mut generics);
    let path = block.trait_.as_ref().map(|(_, path, _)| twin_trait(path).unwrap_or(path.clone()));
    let diagnostics =
        block.attrs.iter().filter(|attr| attr.path().segments[0].ident == "diagnostic");
    let (ty, predicates, allow) = (&block.self_ty, &generics.where_clause, setting.allow_lints());
    quote!(#allow #(#diagnostics)* impl #generics #path for #ty #predicates { #(#constants)* #twins })
}

/// Whether the block has generic parameters, elided lifetimes included.
fn is_generic(block: &ItemImpl) -> bool {
    let borrows =
        |_: &[_], token: &TokenTree, _: &[_]| is_punct(token, '&') || is_punct(token, '\'');
    !block.generics.params.is_empty() || any_token(block.self_ty.to_token_stream(), &borrows)
}

pub fn twins(block: &mut ItemImpl, setting: &Setting, errors: &mut Errors) -> TokenStream {
    let own_number = plain_name(&block.self_ty).filter(|name| !is_capitalised(name)).cloned();
    let is_inherent = block.trait_.is_none() && setting.self_type.is_none();
    let setting = Setting {
        own_number,
        reach: is_inherent.then(hiding::cleared).or_else(|| setting.reach.clone()),
        bounds: hiding::TraitsInBounds::default().with_generics(&block.generics),
        is_generic: is_generic(block),
        is_associated: true,
        ..setting.clone()
    };
    let twins = block.items.iter_mut().map(|item| match item {
        ImplItem::Fn(syn::ImplItemFn { attrs, vis, sig, block, .. }) => {
            method_twin(attrs, vis, sig, Some(block), &setting, errors)
        }
        // An intrinsic of the library may have no body.
        ImplItem::Verbatim(tokens) if let Ok(mut intrinsic) = syn::parse2::<syn::ForeignItemFn>(tokens.clone()) => {
            method_twin(&mut intrinsic.attrs, &intrinsic.vis, &intrinsic.sig, None, &setting, errors)
        }
        ImplItem::Macro(call) => {
            errors.add(&call.mac.path, "a macro cannot be expanded inside a marked `impl`: have it generate the whole block");
            TokenStream::new()
        }
        _ => TokenStream::new(),
    });
    let mut twins: TokenStream = twins.collect();
    if is_inherent {
        twins.extend(hiding::markers(block));
    }
    twins
}

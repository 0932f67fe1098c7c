//! `#[gpu_device]`, `#[gpu_native]` and `#[gpu_library]`: the twins that each kind of item needs.

mod derives;
mod functions;
mod gains;
mod hiding;
mod impls;
mod layout;
mod lendable;
mod library;
mod native;
mod records;
mod shape;
mod traits;

pub use gains::method_key;
pub use hiding::{TraitsInBounds, resume as resume_hiding};
pub use library::library_item;
pub use native::native_item;

use super::twin::Setting;
use super::{add_element_bounds, bounds, privacy};
use crate::syntax::{Ast, Errors, last, listed, remove_groups};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Item;

pub fn device_item(options: TokenStream, tokens: TokenStream) -> TokenStream {
    let mut item = match syn::parse2::<Item>(tokens.clone()) {
        Ok(item) => item,
        Err(error) => return error.into_compile_error().into_iter().chain(tokens).collect(),
    };
    remove_groups(Ast::Item(&mut item));
    let written = match &item {
        Item::Impl(block) if block.trait_.is_some() => {
            Some(gains::header(&block.generics, &block.self_ty))
        }
        _ => None,
    };
    bounds::add_implied_to_item(&mut item);
    let mut errors = Errors::default();
    if !options.is_empty() {
        errors.add(options, "`#[gpu_device]` takes no options");
    }
    bound_elements(&mut item);
    let has_twins = matches!(item, Item::Fn(_) | Item::Impl(_) | Item::Trait(_));
    let (neighbour, beside) = has_twins.then(privacy::neighbour).unzip();
    let setting = Setting { neighbour, ..Setting::default() };
    let expanded = expand(item, written, &setting, &mut errors);
    quote!(#errors #beside #expanded)
}

fn bound_elements(item: &mut Item) {
    match item {
        Item::Fn(function) => {
            add_element_bounds(&mut function.sig, &mut function.block, &syn::Generics::default());
        }
        Item::Impl(syn::ItemImpl { trait_: None, generics, items, .. }) => {
            for item in items {
                if let syn::ImplItem::Fn(method) = item {
                    add_element_bounds(&mut method.sig, &mut method.block, generics);
                }
            }
        }
        _ => {}
    }
}

/// The item, and its twins. A user's impl of a trait comes with its header as `written`.
fn expand(
    item: Item,
    written: Option<syn::ItemImpl>,
    setting: &Setting,
    errors: &mut Errors,
) -> TokenStream {
    match item {
        Item::Fn(function) => functions::free_function(function, setting, errors),
        Item::Struct(_) | Item::Enum(_) => {
            let impls = records::impls(&item, records::Origin::User, errors);
            quote!(#item #impls)
        }
        Item::Impl(block) => impls::expand(block, written, setting, errors),
        Item::Trait(definition) => traits::expand(definition, setting, errors),
        Item::Mod(mut module) if module.content.is_some() => {
            let items = module.content.iter_mut().flat_map(|(_, items)| items);
            items.for_each(|item| *item = Item::Verbatim(mark_nested(item)));
            module.into_token_stream()
        }
        // These need no mark, and it does no harm.
        Item::Const(_) | Item::Static(_) | Item::Type(_) | Item::Use(_) => item.into_token_stream(),
        _ => {
            let first = item.to_token_stream().into_iter().next();
            errors.add(
                first,
                "`#[gpu_device]` goes on a `fn`, `struct`, `enum`, `impl`, `trait` or inline `mod`",
            );
            item.into_token_stream()
        }
    }
}

/// An item inside a marked module or function, marked in its turn unless it is the host's alone.
pub fn mark_nested(item: &Item) -> TokenStream {
    let attrs = match item {
        Item::Impl(block) if impls::is_hosts_alone(block) => None,
        Item::Mod(module) if module.content.is_none() => None,
        Item::Fn(syn::ItemFn { attrs, .. })
        | Item::Struct(syn::ItemStruct { attrs, .. })
        | Item::Enum(syn::ItemEnum { attrs, .. })
        | Item::Impl(syn::ItemImpl { attrs, .. })
        | Item::Trait(syn::ItemTrait { attrs, .. })
        | Item::Mod(syn::ItemMod { attrs, .. }) => Some(attrs),
        _ => None,
    };
    let opts_out = |attr: &syn::Attribute| {
        let is_for_tests = attr.meta.to_token_stream().to_string().replace(' ', "") == "cfg(test)";
        listed("gpu_device gpu_kernel gpu_native test", last(attr.path()))
            || is_for_tests && matches!(item, Item::Mod(_))
    };
    let mark = attrs
        .filter(|attrs| !attrs.iter().any(opts_out))
        .map(|_| quote!(#[::kernel_runtime::gpu_device]));
    quote!(#mark #item)
}

//! Turns each `impl Trait` among a kernel's parameters into a type parameter, which an instance needs.

use crate::syntax::{Ast, Errors, last, listed};
use quote::format_ident;
use syn::spanned::Spanned;
use syn::{Type, TypeParamBound, parse_quote};

pub fn name_types(signature: &mut syn::Signature, errors: &mut Errors) {
    let mut name_type = |node: Ast| {
        let Ast::Type(ty) = node else { return };
        let Type::ImplTrait(opaque) = ty else { return };
        if let Some(message) = opaque.bounds.iter().find_map(why_not) {
            errors.add(&opaque, message);
        }
        let (params, bounds) = (&mut signature.generics.params, &opaque.bounds);
        let name = format_ident!("Impl{}", params.len(), span = opaque.span());
        params.push(parse_quote!(#name: #bounds));
        *ty = parse_quote!(#name);
    };
    signature.inputs.iter_mut().for_each(|input| Ast::FnArg(input).bottom_up(&mut name_type));
}

/// Helpers take these, but the host has nothing to pass for them.
fn why_not(bound: &TypeParamBound) -> Option<&'static str> {
    let TypeParamBound::Trait(bound) = bound else { return None };
    match last(&bound.path) {
        name if listed("Fn FnMut FnOnce", name) => Some(
            "a kernel cannot take a closure from the host: \
             pass a struct or an enum, and call a `#[gpu_device]` method of it",
        ),
        name if listed("ReadSlice AsRef AsMut", name) => {
            Some("a kernel takes a buffer as `&[T]` or `&mut [T]`")
        }
        _ => None,
    }
}

//! Turns each `impl Trait` among a kernel's parameters into a type parameter, which an instance needs.

use crate::syntax::{last, listed};
use quote::format_ident;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Error, Type, TypeParamBound, parse_quote};

pub fn name_types(signature: &mut syn::Signature, errors: &mut Vec<Error>) {
    let mut namer = Namer { generics: &mut signature.generics, errors };
    signature.inputs.iter_mut().for_each(|input| namer.visit_fn_arg_mut(input));
}

struct Namer<'a> {
    generics: &'a mut syn::Generics,
    errors: &'a mut Vec<Error>,
}

impl VisitMut for Namer<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        visit_mut::visit_type_mut(self, ty);
        let Type::ImplTrait(opaque) = ty else { return };
        if let Some(message) = opaque.bounds.iter().find_map(why_not) {
            self.errors.push(Error::new_spanned(&opaque, message));
        }
        let name = format_ident!("Impl{}", self.generics.params.len(), span = opaque.span());
        let bounds = &opaque.bounds;
        self.generics.params.push(parse_quote!(#name: #bounds));
        *ty = parse_quote!(#name);
    }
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

//! One parameter of a kernel, and its type on each side of a launch.

use super::generics::{is_generic, with_lifetime};
use crate::known::names::is_primitive;
use crate::known::passing::{Passing, as_written, option_content};
use crate::syntax::{Errors, hygienic, is_one_of, last_segment, readable, ungroup};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Generics, Lifetime, Pat, PatType, Type};

const STD_ATOMICS: &[&str] =
    &["AtomicU32", "AtomicI32", "AtomicU64", "AtomicI64", "AtomicUsize", "AtomicBool"];

pub struct Parameter {
    /// The parameter as the user wrote it.
    pub written: PatType,
    /// Its name in the host function: the user's, if the pattern is a plain name.
    pub binding: Ident,
    /// Its name in the metadata.
    pub name: String,
    /// `None` if its type has been reported as an error.
    pub passing: Option<Passing>,
    /// Whether its type depends on the kernel's type or const parameters.
    pub is_generic: bool,
}

impl Parameter {
    pub fn read(
        written: PatType,
        position: usize,
        generics: &Generics,
        errors: &mut Errors,
    ) -> Self {
        if let Some(cfg) = written.attrs.iter().find(|attr| attr.path().is_ident("cfg")) {
            let message = "a kernel's parameter cannot have `#[cfg]`: put it on the whole kernel";
            errors.add(cfg, message);
        }
        let (binding, name) = match &*written.pat {
            Pat::Ident(pattern) => (pattern.ident.clone(), pattern.ident.unraw().to_string()),
            pattern => (hygienic(&format!("__argument_{position}")), readable(pattern)),
        };
        let passing = Passing::of(&written.ty)
            .and_then(with_valid_elements)
            .map_err(|message| errors.add(&written.ty, message))
            .ok();
        Self { is_generic: is_generic(&written.ty, generics), written, binding, name, passing }
    }

    /// Whether its host type has a lifetime to name.
    pub fn may_borrow(&self) -> bool {
        match &self.passing {
            Some(Passing::Value(ty)) => !self.is_generic && may_hide_lifetime(ty),
            other => other.is_some(),
        }
    }

    /// What `launch!` passes, with `lifetime` in place of any that is written or elided.
    pub fn host_type(&self, lifetime: &Lifetime) -> TokenStream {
        let Some(passing) = &self.passing else {
            return quote_spanned!(self.span()=> impl ::core::marker::Sized);
        };
        passing.host_type(lifetime, &|ty, is_lent| match (self.is_generic, is_lent) {
            (true, true) => as_written(&Type::Verbatim(named(ty, lifetime)), true),
            (true, false) => ty.to_token_stream(),
            (false, _) => as_rustc_finds(ty, lifetime),
        })
    }

    /// What the body receives.
    pub fn body_type(&self) -> Type {
        let written = || (*self.written.ty).clone();
        self.passing.as_ref().map_or_else(written, |passing| {
            let ty = passing.body_type();
            syn::parse_quote!(#ty)
        })
    }

    /// The path of an item of its `KernelParameter` impl, valid without the kernel's lifetimes.
    /// Each use has the same span, so that rustc reports an unfit type once.
    pub fn trait_item(&self, name: &str) -> TokenStream {
        let received = with_lifetime(self.body_type().to_token_stream(), "_");
        let host = self.host_type(&Lifetime::new("'_", Span::call_site()));
        let name = Ident::new(name, self.span());
        quote_spanned!(self.span()=> <#received as ::kernel_runtime::KernelParameter<'_, #host>>::#name)
    }

    fn span(&self) -> Span {
        ungroup(&self.written.ty).span()
    }
}

/// Refuses the elements that newcomers often try. rustc would, but again at each use in the body.
fn with_valid_elements(passing: Passing) -> Result<Passing, String> {
    let Passing::Slice { element, .. } = passing.content() else { return Ok(passing) };
    let instead = match ungroup(element) {
        Type::Tuple(tuple) if !tuple.elems.is_empty() => {
            "its layout is not fixed, so use an array, or a `#[repr(C)]` struct that derives `Pod`"
        }
        ty if is_one_of(ty, &["bool", "char"]) => {
            "racing threads can leave any bits in an element, so use `u8` or `u32`"
        }
        ty if is_one_of(ty, STD_ATOMICS) => "write `Atomic<u32>` or the like, from the prelude",
        _ => return Ok(passing),
    };
    Err(format!("a kernel's slice cannot hold `{}`: {instead}", readable(element)))
}

fn may_hide_lifetime(ty: &Type) -> bool {
    let content = option_content(ty).unwrap_or(ty);
    option_content(content).is_none()
        && last_segment(content).is_some_and(|segment| !is_primitive(&segment.ident))
}

/// `ty` with `lifetime` in it. In a function pointer's result, elision supplies a hidden one.
fn named(ty: &Type, lifetime: &Lifetime) -> TokenStream {
    let renamed = with_lifetime(ty.to_token_stream(), "_");
    if lifetime.ident == "_" {
        return renamed;
    }
    quote_spanned!(ty.span()=> ::kernel_runtime::__private::lent::Named<fn(&#lifetime ()) -> #renamed>)
}

/// What the host gives for a type that may hide a lifetime, and so be a struct of slices.
fn as_rustc_finds(ty: &Type, lifetime: &Lifetime) -> TokenStream {
    if !may_hide_lifetime(ty) {
        return ty.to_token_stream();
    } else if let Some(content) = option_content(ty) {
        let content = as_rustc_finds(content, lifetime);
        return quote_spanned!(ty.span()=> ::core::option::Option<#content>);
    }
    let (named, elided) = (named(ty, lifetime), with_lifetime(ty.to_token_stream(), "_"));
    let lent = quote!(::kernel_runtime::__private::lent);
    let answer = quote!({ use #lent::NotLendable as _; #lent::Ask::<#elided>::IS_LENDABLE });
    quote_spanned!(ty.span()=> ::kernel_runtime::__private::lent::Host<#named, #answer>)
}

//! A template names a variant by its path's last word, which an import may have changed. After a
//! type's name it cannot have. Otherwise the compiler is given a closure that matches the path, and
//! tries it on the variant of that name.

use super::Walker;
use crate::known::names::private;
use crate::syntax::{is_capitalised, is_in_capitals, is_path, is_rest, last};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use std::collections::BTreeSet;
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Pat, Path, Token};

/// What follows a path.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Bare,
    Tuple,
    Struct,
}

/// A path in a pattern, and a pattern that binds `__part` to what the path is matched against.
struct Occurrence {
    path: Path,
    form: Form,
    route: TokenStream,
}

impl Walker<'_> {
    /// Statements that confirm `path`, given a reference to a value of its type, at any depth.
    fn confirm_variant(&mut self, path: &Path, form: Form, value: &TokenStream) -> TokenStream {
        let (name, span) = (last(path), Span::mixed_site().located_at(last(path).span()));
        let pattern = match form {
            Form::Bare => quote!(#path),
            Form::Tuple => quote!(#path(..)),
            Form::Struct => quote!(#path { .. }),
        };
        let (slot, private, place) = (self.slot(span), private(span), self.place(span));
        let (text, is_bare) = (name.unraw().to_string(), matches!(form, Form::Bare));
        let written = quote_spanned! {span=>
            &#private::VariantPath { name: #text, is_bare: #is_bare, place: #place }
        };
        if let Some(owner) = owner_type(path) {
            // It may still be a constant.
            if is_bare {
                self.hole_from(quote_spanned!(span=> #slot.variant_of_type(#written)));
            }
            return quote_spanned! {span=>
                if let #pattern = #slot.get() {}
                #owner gpu_code_takes_a_capital_for_a_type__rename_the_module(#slot.shared(#value));
            };
        }
        self.hole_from(quote_spanned!(span=> #slot.variant(#written)));
        // The first pattern gives the type a name, which the reference can then coerce to.
        quote_spanned! {span=>
            if let #pattern = #slot.subject() {}
            #slot.matcher(#value, |__value| match *__value { #pattern => true, _ => false });
        }
    }

    /// Whether an import or a constant could give the path another meaning.
    fn may_mislead(&self, path: &Path, form: Form) -> bool {
        let first = &path.segments[0].ident;
        let is_fixed = first == "Self" || path.leading_colon.is_some() && first == "core";
        !self.setting.is_library && (matches!(form, Form::Bare) || !is_fixed)
    }

    /// Confirms a path that builds the value which `slot` has the type of.
    pub(super) fn confirm_built(&mut self, path: &Path, form: Form, slot: &syn::Ident) {
        if self.may_mislead(path, form) {
            let check = self.confirm_variant(path, form, &quote!(&#slot.get()));
            self.asides.push(check);
        }
    }

    /// The probe of a place that `patterns` are matched against, with their paths confirmed.
    pub(super) fn matched_by(&mut self, patterns: &[&Pat], probe: TokenStream) -> TokenStream {
        let (mut seen, mut checks) = (BTreeSet::new(), TokenStream::new());
        for Occurrence { path, form, route } in patterns.iter().flat_map(|it| occurrences(it)) {
            if self.may_mislead(&path, form) && seen.insert(quote!(#route #path).to_string()) {
                let check = self.confirm_variant(&path, form, &quote!(&__part));
                checks.extend(quote!(if let #route = *__subject { #check }));
            }
        }
        match checks.is_empty() {
            true => probe,
            false => quote!((*match &(#probe) { __subject => { #checks __subject } })),
        }
    }
}

/// `Way::` for `Way::Up`, if that looks like a type's name.
fn owner_type(path: &Path) -> Option<Path> {
    let mut owner = path.clone();
    owner.segments.pop();
    is_capitalised(&owner.segments.last()?.ident).then_some(owner)
}

fn occurrences(pattern: &Pat) -> Vec<Occurrence> {
    let here = |path: &Path, form| {
        // A constant in capitals is compared by its value.
        let is_variant = !matches!(form, Form::Bare) || !is_in_capitals(last(path));
        is_variant.then(|| Occurrence { path: path.clone(), form, route: quote!(__part) })
    };
    let (own, inner) = match pattern {
        Pat::Ident(syn::PatIdent { subpat: Some((_, inner)), .. })
        | Pat::Paren(syn::PatParen { pat: inner, .. })
        | Pat::Type(syn::PatType { pat: inner, .. }) => (None, occurrences(inner)),
        Pat::Ident(name) if is_path(name, true) => {
            (here(&name.ident.clone().into(), Form::Bare), Vec::new())
        }
        Pat::Path(path) if path.qself.is_none() => (here(&path.path, Form::Bare), Vec::new()),
        Pat::Or(or) => (None, or.cases.iter().flat_map(occurrences).collect()),
        Pat::Reference(syn::PatReference { mutability, pat, .. }) => {
            (None, inside(pat, |route| quote!(&#mutability (#route))))
        }
        Pat::Tuple(tuple) => (None, among(&tuple.elems, |list| quote!((#list)))),
        Pat::Slice(slice) => (None, among(&slice.elems, |list| quote!([#list]))),
        Pat::TupleStruct(syn::PatTupleStruct { path, elems, .. }) => {
            (here(path, Form::Tuple), among(elems, |list| quote!(#path(#list))))
        }
        Pat::Struct(syn::PatStruct { path, fields, .. }) => {
            // The short form `Point { X }` always binds.
            let fields = fields.iter().filter(|field| field.colon_token.is_some());
            let inner = fields.flat_map(|syn::FieldPat { member, pat, .. }| {
                inside(pat, |route| quote!(#path { #member: #route, .. }))
            });
            (here(path, Form::Struct), inner.collect())
        }
        _ => (None, Vec::new()),
    };
    own.into_iter().chain(inner).collect()
}

fn inside(part: &Pat, wrap: impl Fn(TokenStream) -> TokenStream) -> Vec<Occurrence> {
    occurrences(part).into_iter().map(|it| Occurrence { route: wrap(it.route), ..it }).collect()
}

fn among(
    parts: &Punctuated<Pat, Token![,]>,
    wrap: impl Fn(TokenStream) -> TokenStream,
) -> Vec<Occurrence> {
    let found = parts.iter().enumerate().flat_map(|(index, part)| {
        inside(part, |route| {
            let list = parts.iter().enumerate().map(|(other, part)| match other == index {
                true => route.to_token_stream(),
                false if is_rest(part) => quote!(..),
                false => quote!(_),
            });
            wrap(quote!(#(#list,)*))
        })
    });
    found.collect()
}

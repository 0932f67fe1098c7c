//! Has rustc retrace each method call's lookup, with the traits in scope that the call has.

use super::Walker;
use crate::frontend::items::method_key;
use crate::frontend::standard;
use crate::known::names::private;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use std::collections::BTreeMap;
use syn::{Item, Stmt};

/// The calls of each method, as `lookup::confirm!` takes them.
#[derive(Default)]
pub(super) struct Lookups(BTreeMap<Ident, TokenStream>);

impl Lookups {
    /// A statement for dead code that follows the calls.
    pub fn confirmation(&self) -> Option<TokenStream> {
        let (private, names, calls) = (private(Span::call_site()), self.0.keys(), self.0.values());
        let keys = self.0.keys().map(method_key);
        let prelude = standard::confirm_prelude(&Vec::from_iter(self.0.keys()));
        (!self.0.is_empty())
            .then(|| quote!(#prelude #private::lookup::confirm!(#(#names #keys [#calls])*);))
    }
}

/// What the walker had before it entered a block with traits of its own.
pub(super) struct Outside {
    lookups: Lookups,
    groups: usize,
}

impl Walker<'_> {
    /// Slots for a method's call and its receiver, from which rustc retraces its lookup.
    pub(super) fn lookup(&mut self, method: &Ident) -> (Ident, Ident) {
        let (called, receiver) = (self.slot(method.span()), self.slot(method.span()));
        // On an output, `frontend::cells` has taken the `_mut` off a method's name.
        let written = method.span().source_text().filter(|text| *text == format!("{method}_mut"));
        let written = written.map(|text| Ident::new(&text, method.span()));
        for name in written.into_iter().chain([method.clone()]) {
            self.lookups.0.entry(name.clone()).or_default().extend(quote!(#called #receiver #name));
        }
        (called, receiver)
    }

    /// Sets the calls so far aside, if `block` may bring a trait into scope.
    pub(super) fn enter_traits(&mut self, block: &syn::Block) -> Option<Outside> {
        let is_trait = |stmt: &Stmt| matches!(stmt, Stmt::Item(Item::Use(_) | Item::Trait(_)));
        block.stmts.iter().any(is_trait).then(|| Outside {
            lookups: std::mem::take(&mut self.lookups),
            groups: self.groups.count(),
        })
    }

    /// Adds to the probe of that block's tail, which may be empty, the confirmation of its calls.
    pub(super) fn leave_traits(&mut self, outside: Outside, tail: &mut TokenStream) {
        let inside = std::mem::replace(&mut self.lookups, outside.lookups);
        let Some(confirmation) = inside.confirmation() else { return };
        let slots = self.groups.reopened(outside.groups);
        let checks = self.groups.dead(quote!(#slots #confirmation));
        // The tail's types must be known by then, and it must see the type that is expected of it.
        let label = syn::Lifetime::new(&format!("'__{}", self.fresh("tail")), Span::mixed_site());
        *tail = if tail.is_empty() {
            quote!(#checks;)
        } else {
            quote!((#label: { break #label (#tail); #checks; }))
        };
    }
}

//! Closures, and the parameters that they share with functions.

use super::{Code, Destination, Walker, pattern};
use crate::frontend::twin::ProbeParameter;
use crate::known::names::private;
use crate::syntax::{plain_binding, start};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use std::collections::BTreeMap;
use syn::Pat;
use syn::spanned::Spanned;

/// A closure that the walk is inside of.
#[derive(Default)]
pub(super) struct Enclosing {
    /// How many locals were in scope outside it.
    outer_locals: usize,
    /// Those that it mentions, by their positions in the scope, each with the slot of its type.
    mentioned: BTreeMap<usize, (Ident, Ident)>,
    /// For a place as the template writes it, the hole that says whether it is `Copy`.
    copyable: BTreeMap<String, String>,
}

impl Enclosing {
    pub fn is_tied_to(&self, slot: &Ident) -> bool {
        self.mentioned.values().any(|(_, own)| own == slot)
    }
}

/// A hole that says whether a span is of edition 2021 or later, in which closures capture places.
pub(super) fn edition_hole(span: Span) -> TokenStream {
    let private = private(span);
    quote_spanned! {span=>
        { let __pair = (0_u8, 0_u8); #private::hole::captures_places(|| (__pair.0, __pair.1)) }
    }
}

impl Walker<'_> {
    /// The C++ parameter list, and the statements that bind the parameters' patterns.
    pub(super) fn parameters(
        &mut self,
        parameters: &[ProbeParameter],
        types: &[String],
    ) -> (String, Code) {
        let (mut list, mut bindings) = (Vec::new(), Code::default());
        for (ProbeParameter { pattern, slot, ty: written }, ty) in parameters.iter().zip(types) {
            let ty =
                &format!("{ty}{}", if let syn::Type::Reference(_) = written { "&" } else { "" });
            if let Some(binding) = plain_binding(pattern) {
                list.push(self.declare(binding, ty));
            } else {
                let name = self.fresh("argument");
                bindings.cpp += &self.destructure(pattern, &name);
                list.push(format!("{ty} {name}"));
            }
            let value = self.matched_by(&[pattern], quote!(#slot.get()));
            let (pattern, otherwise) =
                (pattern::probe(pattern, false), pattern::exhausted(pattern));
            bindings.probe.extend(quote!(let #pattern = #value #otherwise;));
            bindings.probe.extend(self.after_bindings.drain(..));
        }
        (list.join(", "), bindings)
    }

    pub(super) fn closure(&mut self, closure: &syn::ExprClosure) -> Code {
        if let Some(token) = &closure.asyncness {
            return self.reject(token, "GPU code cannot be `async`: make it a plain closure");
        }
        let span = closure.or1_token.span;
        let result_slot = self.slot(span);
        let result = self.hole(span, "named", &result_slot);
        let (mut inputs, mut records, mut parameters, mut types) = (vec![], vec![], vec![], vec![]);
        for input in &closure.inputs {
            let (pattern, ty) = match input {
                Pat::Type(typed) => (&*typed.pat, Some(&typed.ty)),
                _ => (input, None),
            };
            ty.inspect(|ty| self.check_type(ty));
            let (name, slot, ty) =
                (self.fresh_ident("input", span), self.slot(input.span()), ty.into_iter());
            inputs.push(quote!(#name #(: #ty)*));
            records.push(quote!(#slot.value(#name);));
            types.push(self.hole(span, "named", &slot));
            parameters.push(ProbeParameter {
                pattern: pattern.clone(),
                slot: slot.into_token_stream(),
                ty: syn::parse_quote!(_),
            });
        }

        self.closures.push(Enclosing { outer_locals: self.scope.enter(), ..Enclosing::default() });
        let outer_result = std::mem::replace(&mut self.result, result_slot.to_token_stream());
        let outer_targets = std::mem::take(&mut self.targets);
        let ((list, bindings), body) = self.scoped(|this| {
            (
                this.parameters(&parameters, &types),
                this.expr_into(&closure.body, &Destination::Return),
            )
        });
        (self.result, self.targets) = (outer_result, outer_targets);
        let Enclosing { mentioned, copyable, .. } = self.closures.pop().unwrap_or_default();
        let edition =
            if mentioned.is_empty() { String::new() } else { self.hole_from(edition_hole(span)) };
        let places: String = copyable.iter().map(|(place, it)| format!(", {place} {it}")).collect();
        if let Some(outer) = self.closures.last_mut() {
            outer.copyable.extend(copyable);
        }

        let syn::ExprClosure { lifetimes, capture, output, .. } = closure;
        let (binding_probes, body_probe) = (bindings.probe, body.probe);
        let (locals, slots): (Vec<_>, Vec<_>) = mentioned.into_values().unzip();
        // The value holds only the slots of its signature, so it has every trait that the real one
        // may have. With those of its body, its type would double with each closure that calls the
        // last. A closure is borrow-checked on its own, so each starts by being unreachable.
        let label = syn::Lifetime::new(&format!("'{result_slot}"), span);
        let probe = quote_spanned! {span=>
            #(#slots.shared(&#locals);)*
            #label: {
                if false {
                    break #label #lifetimes move |#(#inputs),*| #output {
                        loop {}
                        #(#records)*
                        #result_slot.get()
                    };
                }
                let _ = || { loop {} #binding_probes #result_slot.leave(#body_probe); };
                loop {}
            }
        };
        let (ty, probe) = self.typed_in_place(span, "named", &probe);
        let mode = if capture.is_some() { '=' } else { '&' };
        let cpp = format!(
            "[{mode} {ty} {edition}{places}] {result} closure({list}) {{\n{}{}}}",
            bindings.cpp, body.cpp
        );
        Code { cpp, probe }
    }

    /// Has the closure at `depth` ask whether a place is `Copy`, and gives the slot for its type.
    fn ask_if_copy(&mut self, depth: usize, place: &str, span: Span) -> Ident {
        let (slot, private) = (self.slot(span), private(span));
        let hole = self.hole_from(quote_spanned! {span=>
            { let __value = #slot.stand_in(); #private::hole::is_copy(|| __value) }
        });
        self.closures[depth].copyable.insert(place.into(), hole);
        slot
    }

    /// Tells the closures inside the scope of a local that they mention it.
    pub(super) fn mention(&mut self, position: usize, local: &Ident, name: &str) {
        for depth in 0..self.closures.len() {
            let Enclosing { outer_locals, mentioned, .. } = &self.closures[depth];
            if position < *outer_locals && !mentioned.contains_key(&position) {
                let slot = self.ask_if_copy(depth, name, local.span());
                self.closures[depth].mentioned.insert(position, (local.clone(), slot));
            }
        }
    }

    /// Asks about what a pattern in a closure binds, perhaps by moving a part of what that captures.
    pub(super) fn bound_in_closure(&mut self, binding: &Ident, name: &str) {
        if self.closures.last().is_some_and(|closure| !closure.mentioned.is_empty()) {
            let slot = self.ask_if_copy(self.closures.len() - 1, name, binding.span());
            self.after_bindings.push(quote!(#slot.shared(&#binding);));
        }
    }

    /// A field of `base`, whose capture may depend on whether it is `Copy`.
    pub(super) fn capturable(&mut self, place: Code, base: &str, span: Span) -> Code {
        let Some(Enclosing { copyable, .. }) = self.closures.last() else { return place };
        if !copyable.contains_key(base) || copyable.contains_key(&place.cpp) {
            return place;
        }
        let (slot, probe) =
            (self.ask_if_copy(self.closures.len() - 1, &place.cpp, span), place.probe);
        Code { probe: quote_spanned!(span=> (*#slot.shared(&#probe))), ..place }
    }

    /// A call of a closure, or of whatever else is not a function's path.
    pub(super) fn call_value(&mut self, function: Code, call: &syn::ExprCall) -> Code {
        let (cpp, probes) = self.values(&call.args);
        let (span, callee) = (call.paren_token.span.join(), function.probe);
        let (slot, private) = (self.slot(span), private(span));
        let calling = self.hole_from(quote_spanned! {span=>
            { use #private::{BorrowedCallee as _, CopiedCallee as _, TakenCallee as _}; (&&&#slot).calling() }
        });
        let at = self.at(start(&call.func));
        Code {
            cpp: format!("{}.$call {calling}({}){at}", function.cpp, cpp.join(", ")),
            probe: quote_spanned!(span=> (*#slot.shared(&(#callee)))(#(#probes),*)),
        }
    }
}

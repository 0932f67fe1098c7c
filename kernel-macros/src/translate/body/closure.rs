//! Closures, and the parameters that they share with functions.

use super::pattern::plain_binding;
use super::{Code, Destination, Enclosing, Walker};
use crate::translate::twin::Parameter;
use quote::{ToTokens, quote, quote_spanned};
use syn::Pat;
use syn::spanned::Spanned;

impl Walker<'_> {
    /// The C++ parameter list, and the statements that bind the parameters' patterns.
    pub(super) fn parameters(
        &mut self,
        parameters: &[Parameter],
        types: &[String],
    ) -> (String, Code) {
        let (mut list, mut bindings) = (Vec::new(), Code::default());
        for (Parameter { pattern, slot, .. }, ty) in parameters.iter().zip(types) {
            if let Some(binding) = plain_binding(pattern) {
                list.push(self.declare(binding, ty));
            } else {
                let name = self.fresh("argument");
                bindings.cpp += &self.destructure(pattern, &name);
                list.push(format!("{ty} {name}"));
            }
            let pattern = super::pattern::probe(pattern, false);
            bindings.probe.extend(quote!(let #pattern = #slot.get();));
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
            parameters.push(Parameter {
                pattern: pattern.clone(),
                slot: slot.into_token_stream(),
                ty: syn::parse_quote!(_),
            });
        }

        self.closures
            .push(Enclosing { outer_locals: self.scope.enter(), captures: Default::default() });
        let outer_result = std::mem::replace(&mut self.result, result_slot.to_token_stream());
        let outer_targets = std::mem::take(&mut self.targets);
        let ((list, bindings), body) = self.scoped(|this| {
            (
                this.parameters(&parameters, &types),
                this.expr_into(&closure.body, &Destination::Return),
            )
        });
        (self.result, self.targets) = (outer_result, outer_targets);
        let captures = self.closures.pop().into_iter().flat_map(|closure| closure.captures);
        let captures: String = captures.map(|name| format!(", {name}")).collect();

        let syn::ExprClosure { lifetimes, capture, output, .. } = closure;
        let (binding_probes, body_probe) = (bindings.probe, body.probe);
        // A closure is borrow-checked on its own, so it too starts by being unreachable.
        let probe = quote_spanned! {span=>
            #lifetimes #capture |#(#inputs),*| #output {
                loop {}
                return #result_slot.get();
                #(#records)*
                #binding_probes
                #body_probe
            }
        };
        let (ty, probe) = self.typed_in_place(span, "named", &probe);
        let mode = if capture.is_some() { '=' } else { '&' };
        let cpp = format!(
            "[{mode} {ty}{captures}] {result} closure({list}) {{\n{}{}}}",
            bindings.cpp, body.cpp
        );
        Code { cpp, probe }
    }
}

//! Arrays, tuples, structs, enums and ranges.

use super::variants::Form;
use super::{Code, Walker};
use crate::syntax::{last, member_name};
use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, RangeLimits, parse_quote_spanned};

fn numbered(values: &[String]) -> String {
    let fields: Vec<_> =
        values.iter().enumerate().map(|(i, value)| format!(".{i} = {value}")).collect();
    fields.join(", ")
}

impl Walker<'_> {
    pub(super) fn values<'e>(
        &mut self,
        exprs: impl IntoIterator<Item = &'e Expr>,
    ) -> (Vec<String>, Vec<TokenStream>) {
        exprs.into_iter().map(|expr| self.value(expr)).map(|code| (code.cpp, code.probe)).unzip()
    }

    pub(super) fn array(&mut self, array: &syn::ExprArray) -> Code {
        let (span, (cpp, probes)) = (array.bracket_token.span.join(), self.values(&array.elems));
        let (ty, probe) =
            self.typed_in_place(span, "built", &quote_spanned!(span=> [#(#probes),*]));
        Code { cpp: format!("{ty}{{{}}}", cpp.join(", ")), probe }
    }

    pub(super) fn repeat(&mut self, repeat: &syn::ExprRepeat) -> Code {
        let (span, len) = (repeat.bracket_token.span.join(), &repeat.len);
        let Code { cpp, probe } = self.value(&repeat.expr);
        // By a function, since a constant that is not `Copy` is no constant in the probe.
        let (ty, probe) =
            self.typed(span, "built", &quote_spanned!(span=> __probe::repeat([(); #len], #probe)));
        Code { cpp: format!("{ty}{{{cpp} ...}}"), probe }
    }

    pub(super) fn tuple(&mut self, tuple: &syn::ExprTuple) -> Code {
        let span = tuple.paren_token.span.join();
        if tuple.elems.is_empty() {
            return Code { cpp: "{}".into(), probe: quote!(#tuple) };
        }
        let (cpp, probes) = self.values(&tuple.elems);
        let (ty, probe) = self.typed(span, "built", &quote_spanned!(span=> (#(#probes,)*)));
        Code { cpp: format!("{ty}::Tuple{{{}}}", numbered(&cpp)), probe }
    }

    /// A call of a tuple struct or of a variant.
    pub(super) fn constructor(&mut self, path: &syn::ExprPath, call: &syn::ExprCall) -> Code {
        let (name, (cpp, probes)) = (last(&path.path), self.values(&call.args));
        let span = name.span();
        let slot = self.slot(span);
        // Only a constructor can be a pattern, so this rejects a function with a capital letter.
        self.asides.push(quote_spanned!(span=> if let #path(..) = #slot.get() {}));
        self.confirm_built(&path.path, Form::Tuple, &slot);
        let probe = quote_spanned!(span=> #slot.value(#path(#(#probes),*)));
        Code { cpp: self.record(name, &slot, &numbered(&cpp)), probe }
    }

    pub(super) fn struct_literal(&mut self, literal: &syn::ExprStruct) -> Code {
        let (values, probes) = self.values(literal.fields.iter().map(|field| &field.expr));
        let members: Vec<_> = literal.fields.iter().map(|field| &field.member).collect();
        let fields = members
            .iter()
            .zip(values)
            .map(|(member, value)| format!(".{} = {value}", member_name(member)));
        let mut fields: Vec<String> = fields.collect();
        let rest = literal.rest.as_ref().map(|rest| {
            let Code { cpp, probe } = self.value(rest);
            fields.push(format!("...{cpp}"));
            quote!(..#probe)
        });
        let (path, name) = (&literal.path, last(&literal.path));
        let (span, slot) = (name.span(), self.slot(name.span()));
        self.confirm_built(path, Form::Struct, &slot);
        let probe = quote_spanned!(span=> #slot.value(#path { #(#members: #probes,)* #rest }));
        Code { cpp: self.record(name, &slot, &fields.join(", ")), probe }
    }

    /// The template that builds the struct or variant `name`, of the type that `slot` has.
    fn record(&mut self, name: &Ident, slot: &Ident, fields: &str) -> String {
        format!("{}::{}{{{fields}}}", self.hole(name.span(), "built", slot), name.unraw())
    }

    pub(super) fn range(&mut self, range: &syn::ExprRange) -> Code {
        let (span, is_closed) =
            (range.limits.span(), matches!(range.limits, RangeLimits::Closed(_)));
        self.value(&match (&range.start, &range.end, is_closed) {
            (Some(a), Some(b), true) => {
                parse_quote_spanned!(span=> ::core::ops::RangeInclusive::new(#a, #b))
            }
            (Some(a), Some(b), false) => {
                parse_quote_spanned!(span=> ::core::ops::Range { start: #a, end: #b })
            }
            (Some(a), None, _) => parse_quote_spanned!(span=> ::core::ops::RangeFrom { start: #a }),
            (None, Some(b), true) => {
                parse_quote_spanned!(span=> ::core::ops::RangeToInclusive { end: #b })
            }
            (None, Some(b), false) => parse_quote_spanned!(span=> ::core::ops::RangeTo { end: #b }),
            (None, None, _) => parse_quote_spanned!(span=> ::core::ops::RangeFull {}),
        })
    }
}

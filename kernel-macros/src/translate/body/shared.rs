//! `shared!`, which the runtime defines, and which the probe must see into.

use super::{Code, Walker};
use crate::translate::cells::Ungroup;
use crate::translate::names::{last, private};
use quote::{quote, quote_spanned};
use syn::Type;
use syn::visit_mut::VisitMut;

/// The element type of a well-formed `shared!`, and its length if it has one.
pub fn shared_array(call: &syn::Macro) -> Option<(Type, Option<syn::Expr>)> {
    if last(&call.path) != "shared" {
        return None;
    }
    let parse = |input: syn::parse::ParseStream| {
        Ok((input.parse::<Type>()?, input.parse::<Option<syn::Token![,]>>()?).0)
    };
    let mut ty = call.parse_body_with(parse).ok()?;
    Ungroup.visit_type_mut(&mut ty);
    match ty {
        Type::Array(array) => Some((*array.elem, Some(array.len))),
        Type::Slice(slice) => Some((*slice.elem, None)),
        _ => None,
    }
}

impl Walker<'_> {
    pub(super) fn shared(&mut self, call: &syn::Macro) -> Code {
        let Some((element, len)) = shared_array(call) else {
            // The macro itself says what is wrong.
            return Code { cpp: String::new(), probe: quote!(__probe::any()) };
        };
        let span = last(&call.path).span();
        let (private, slot) = (private(span), self.slot(span));
        let twin = match len {
            Some(len) => quote_spanned!(span=> array::on_gpu::<#element, _>(|| const { #len })),
            None => quote_spanned!(span=> dynamic::on_gpu::<#element, _>(|| ())),
        };
        Code {
            cpp: format!("{}(){}", self.callee_hole(span, &slot), self.at(span)),
            probe: quote_spanned!(span=> #slot.call(#private::shared::#twin).0),
        }
    }
}

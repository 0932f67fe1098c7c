//! `shared!`, which the runtime defines, and which the probe must see into.

use super::{Code, Walker};
use crate::known::names::private;
use crate::syntax::{last, shared_array};
use quote::{quote, quote_spanned};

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

//! Literals, and values that the host works out.

use super::{Code, UseContext, Walker};
use crate::known::names::private;
use crate::syntax::{any_token, is_punct};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::Lit;

/// A literal's value as a template writes it, unless it is text.
pub(super) fn digits(literal: &Lit) -> Option<String> {
    Some(match literal {
        Lit::Int(number) => number.base10_digits().into(),
        Lit::Float(number) => number.base10_digits().into(),
        Lit::Byte(byte) => byte.value().to_string(),
        Lit::Char(char) => u32::from(char.value()).to_string(),
        Lit::Bool(truth) => truth.value.to_string(),
        _ => return None,
    })
}

/// Whether there is a literal among the tokens, or a macro that could write one.
fn may_hold_number(tokens: TokenStream) -> bool {
    any_token(tokens, &|_, token, _| matches!(token, TokenTree::Literal(_)) || is_punct(token, '!'))
}

impl Walker<'_> {
    /// A minus sign is part of the literal, since `128` alone is no `i8`.
    pub(super) fn literal(
        &mut self,
        usage: UseContext,
        literal: &Lit,
        minus: Option<syn::Token![-]>,
    ) -> Code {
        let span = literal.span();
        let Some(digits) = digits(literal) else { return self.constant(span, literal) };
        let probe = quote!((#minus #literal));
        let known_type = match literal {
            Lit::Bool(_) => return Code { cpp: digits, probe },
            Lit::Byte(_) => "u8",
            Lit::Char(_) => "char",
            _ => literal.suffix(),
        };
        let (ty, probe) = if !known_type.is_empty() {
            let name = syn::Ident::new(known_type, span);
            let slot = quote!(::kernel_runtime::__private::Slot::<::core::primitive::#name>::NEW);
            (self.hole(span, "named", &slot), probe)
        } else {
            let typed = self.typed_for(usage, span, &probe);
            self.note_inferred(span, usage == UseContext::Cast);
            typed
        };
        let digits = match (minus, digits.strip_prefix('-')) {
            (Some(_), Some(magnitude)) => magnitude.into(),
            (Some(_), None) => format!("-{digits}"),
            (None, _) => digits,
        };
        Code { cpp: format!("(({ty}){digits})"), probe }
    }

    pub(super) fn const_block(&mut self, block: &syn::ExprConst) -> Code {
        let code = self.constant(block.const_token.span, block);
        // Only a number has a default type. A closure's, as in `const { None }`, differs in a probe.
        self.note_inferred(block.const_token.span, !may_hold_number(block.to_token_stream()));
        code
    }

    /// An expression that uses no local, which the host evaluates when the kernel is compiled.
    pub(super) fn constant(&mut self, span: Span, expr: &impl ToTokens) -> Code {
        let (slot, private) = (self.slot(span), private(span));
        let cpp =
            self.hole_from(quote_spanned!(span=> (&&&&#private::Constant::new(#slot)).hole()));
        // Only unsafe code can read a `static mut`, and a constant expression may not.
        let place = match self.in_unsafe {
            true => quote_spanned!(span=> [&const { #expr }, &#expr][1]),
            false => quote_spanned!(span=> &#expr),
        };
        Code { cpp, probe: quote_spanned!(span=> #slot.constant(|__read| __read(#place))) }
    }
}

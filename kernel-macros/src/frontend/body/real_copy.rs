//! A twin has bounds that only marked impls meet, which can give a literal another type than rustc
//! does: `f32`, say, where the impl for `f64` has no mark. So a dead copy of the real body, with no
//! twins in it, confirms the type of each literal and `const` block. It also confirms that a
//! number has its type before a method of its own is called.

use super::Walker;
use crate::frontend::twin::ProbeParameter;
use crate::frontend::twin::error_guard::with_self_renamed;
use crate::known::names::private;
use crate::syntax::{Ast, last, macro_arguments, matching_arm};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use std::collections::{BTreeMap, VecDeque};
use syn::{Expr, Lit};

/// The slots of literals, by line and column. A macro may put several at one position. One under a
/// cast has none, since that settles its type.
pub(super) type Literals = BTreeMap<(usize, usize), VecDeque<Option<Ident>>>;

fn position(span: Span) -> (usize, usize) {
    (span.unwrap().line(), span.unwrap().column())
}

impl Walker<'_> {
    /// Notes a number with no suffix, or a `const` block, whose slot is the latest.
    pub(super) fn note_inferred(&mut self, span: Span, is_cast: bool) {
        if !self.setting.is_library {
            let slot = self.slots.last().filter(|_| !is_cast).cloned();
            self.literals.entry(position(span)).or_default().push_back(slot);
        }
    }

    /// The copy as a statement, whose result settles the slot `real`.
    pub(super) fn real_copy(
        &mut self,
        parameters: &[ProbeParameter],
        block: &syn::Block,
        real: &TokenStream,
    ) -> Option<TokenStream> {
        let literals = std::mem::take(&mut self.literals);
        (self.may_steer && literals.values().flatten().any(Option::is_some)).then_some(())?;
        let mut block = block.clone();
        Copier(literals).walk(Ast::Block(&mut block));
        let body = with_self_renamed(block.into_token_stream());
        let bindings = parameters
            .iter()
            .map(|ProbeParameter { pattern, slot, .. }| quote!(let #pattern = #slot.get();));
        let private = private(Span::call_site());
        let rivals = self.calls_numeric_method.then(|| quote!(use #private::rivals::*;));
        Some(quote!(let _ = || { #rivals loop {} return #real.get(); #(#bindings)* #body };))
    }
}

/// Visits the expressions that the walker does, in the same order.
struct Copier(Literals);

impl Copier {
    fn walk(&mut self, root: Ast) {
        root.top_down(&mut |node| {
            match node {
                Ast::Expr(expr) => return self.expr(expr),
                Ast::Macro(call) => self.macro_call(call),
                Ast::Attribute(_)
                | Ast::GenericArgument(_)
                | Ast::Item(_)
                | Ast::Pat(_)
                | Ast::Type(_) => {}
                _ => return true,
            }
            false
        });
    }

    /// Says whether its parts are still to be visited.
    fn expr(&mut self, expr: &mut Expr) -> bool {
        match expr {
            Expr::Lit(syn::ExprLit { lit: lit @ (Lit::Int(_) | Lit::Float(_)), .. }) => {
                if lit.suffix().is_empty() {
                    let span = lit.span();
                    self.confirm(expr, span, "literal", None);
                }
            }
            Expr::Const(block) => {
                let span = block.const_token.span;
                self.confirm(expr, span, "const_block", Some(quote_spanned!(span=> 0,)));
            }
            // By a function, since what is repeated is no constant once it has been confirmed.
            Expr::Repeat(syn::ExprRepeat { expr: element, len, .. }) => {
                self.walk(Ast::Expr(element));
                *expr = Expr::Verbatim(quote!(__probe::repeat([(); #len], #element)));
            }
            // A closure is borrow-checked on its own, and `&1` would no longer be a constant in it.
            Expr::Closure(syn::ExprClosure { body, .. }) => {
                self.walk(Ast::Expr(body));
                **body = Expr::Verbatim(quote!({ loop {} (#body) }));
            }
            _ => return true,
        }
        false
    }

    fn macro_call(&mut self, call: &mut syn::Macro) {
        let Some((mut arguments, mut rest)) = macro_arguments(call) else { return };
        arguments.iter_mut().for_each(|argument| self.walk(Ast::Expr(argument)));
        if last(&call.path) == "matches"
            && let Ok(mut arm) = syn::parse2::<syn::Arm>(matching_arm(&rest))
            && let Some((_, guard)) = &mut arm.guard
        {
            self.walk(Ast::Expr(guard));
            let pattern = &arm.pat;
            rest = quote!(, #pattern if #guard);
        }
        call.tokens = quote!(#arguments #rest);
    }

    fn confirm(&mut self, expr: &mut Expr, span: Span, how: &str, late: Option<TokenStream>) {
        if let Some(Some(slot)) = self.0.get_mut(&position(span)).and_then(VecDeque::pop_front) {
            let how = Ident::new(how, span);
            *expr = Expr::Verbatim(quote_spanned!(span=> #slot.#how(#late #expr)));
        }
    }
}

//! Turns reads, writes, method calls and loops into operations on cells.

use super::follow::Cells;
use super::{BORROWED_MUTABLY, Rewriter};
use crate::translate::names::private;
use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{Expr, Pat, parse_quote_spanned};

fn cell_function(name: &str, span: Span) -> TokenStream {
    let (private, name) = (private(span), syn::Ident::new(name, span));
    quote_spanned!(span=> #private::cell::#name)
}

impl Rewriter<'_> {
    /// Rewrites something that [`Self::classify`] knows into an expression for the cells themselves.
    pub(super) fn as_cells(&mut self, expr: &mut Expr) {
        self.has_rewritten = true;
        match expr {
            _ if matches!(self.classify(expr), Some(Cells::Argument)) => {}
            _ if matches!(
                self.classify(expr),
                Some(Cells::OptionalSlice(_) | Cells::OptionalView(_))
            ) =>
            {
                self.visit_expr_mut(expr);
            }
            Expr::MethodCall(call) => {
                self.as_cells(&mut call.receiver);
                call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
            }
            Expr::Paren(syn::ExprParen { expr: inner, .. })
            | Expr::Try(syn::ExprTry { expr: inner, .. })
            | Expr::Unary(syn::ExprUnary { expr: inner, .. }) => {
                self.as_cells(inner);
            }
            Expr::Reference(reference) => {
                reference.mutability = None;
                self.as_cells(&mut reference.expr);
            }
            Expr::Index(index) => {
                self.as_cells(&mut index.expr);
                self.visit_expr_mut(&mut index.index);
            }
            Expr::Field(syn::ExprField { base, member, .. }) => {
                self.as_cells(base);
                let (span, element) =
                    (member.span(), syn::Ident::new("element", Span::mixed_site()));
                let field = cell_function("field", span);
                *expr = parse_quote_spanned!(span=> *#field(&#base, |#element| &#element.#member));
            }
            _ => {}
        }
    }

    /// Rewrites an element into a place that reads it, writes it or does both.
    pub(super) fn access(&mut self, how: &str, expr: &mut Expr) {
        let span = expr.span();
        self.as_cells(expr);
        let function = cell_function(how, span);
        // Located at the user's tokens but ours, so that lints about the form stay quiet.
        let ours = Span::mixed_site().located_at(span);
        let cell = quote_spanned!(ours=> &#expr);
        // The call is the user's, or `#[track_caller]` would name the attribute's line.
        let call = quote_spanned!(span=> #function(#cell));
        *expr = parse_quote_spanned!(ours=> *#call);
    }

    /// Rewrites the left side of an assignment, and says whether it has an element in it.
    pub(super) fn target(&mut self, how: &str, expr: &mut Expr) -> bool {
        match expr {
            _ if self.classify(expr).is_some_and(Cells::is_element) => {
                self.access(how, expr);
                true
            }
            Expr::Tuple(syn::ExprTuple { elems, .. })
            | Expr::Array(syn::ExprArray { elems, .. })
            | Expr::Call(syn::ExprCall { args: elems, .. }) => {
                elems.iter_mut().filter_map(|part| self.target(how, part).then_some(())).count() > 0
            }
            Expr::Struct(literal) => {
                literal
                    .fields
                    .iter_mut()
                    .filter_map(|f| self.target(how, &mut f.expr).then_some(()))
                    .count()
                    > 0
            }
            _ => {
                self.visit_expr_mut(expr);
                false
            }
        }
    }

    /// Returns false if the receiver is no cells, or the call is to work on a copy of an element.
    pub(super) fn method_call(&mut self, expr: &mut Expr) -> bool {
        let Expr::MethodCall(call) = expr else { return false };
        let method = call.method.to_string();
        if let ("copied" | "cloned", Expr::MethodCall(inner)) = (method.as_str(), &*call.receiver)
            && inner.method == "iter"
            && self.is_sequence(&inner.receiver)
        {
            *expr = (*call.receiver).clone();
            return self.method_call(expr);
        }
        let is_cell = matches!(self.classify(&call.receiver), Some(Cells::Element(_)));
        // These write, so whatever they are called on must be an array.
        let writes = matches!(method.as_str(), "swap" | "fill" | "copy_from_slice");
        match (method.as_str(), call.args.len()) {
            ("get", 0) | ("set" | "update", 1) if is_cell => {}
            _ if !(self.is_sequence(&call.receiver) || is_cell && writes) => return false,
            ("swap" | "fill" | "iter" | "copy_from_slice", _) => {
                self.as_cells(&mut call.receiver);
                call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
                let (span, receiver, arguments) = (call.method.span(), &call.receiver, &call.args);
                let function = cell_function(&method, span);
                let ours = Span::mixed_site().located_at(span);
                let cells: Expr = parse_quote_spanned!(ours=> &#receiver);
                *expr = parse_quote_spanned!(span=> #function(#cells, #arguments));
                return true;
            }
            ("split_at_mut", _) => call.method = syn::Ident::new("split_at", call.method.span()),
            _ if method.ends_with("_mut") => self.errors.add(&call.method, BORROWED_MUTABLY),
            ("len" | "is_empty" | "as_vectors", _) => {}
            _ if is_cell => return false,
            _ => {}
        }
        self.as_cells(&mut call.receiver);
        call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
        true
    }

    fn is_sequence(&self, expr: &Expr) -> bool {
        matches!(self.classify(expr), Some(Cells::Slice(_) | Cells::Element(1..)))
    }

    /// A loop over cells sees copies of them, behind the references that its pattern expects.
    pub(super) fn for_loop(&mut self, for_loop: &mut syn::ExprForLoop) {
        let source = &mut *for_loop.expr;
        let is_iter = matches!(source, Expr::MethodCall(c) if c.method == "iter" && self.is_sequence(&c.receiver));
        let is_slice = self.slice_layers(source).is_some();
        if is_slice {
            if let Expr::Reference(syn::ExprReference { mutability: Some(_), .. }) = source {
                self.errors.add(&source, BORROWED_MUTABLY);
            }
            self.as_cells(source);
            let iter = cell_function("iter", source.span());
            *source = parse_quote_spanned!(source.span()=> #iter(#source));
        } else {
            self.visit_expr_mut(source);
        }
        match &mut *for_loop.pat {
            Pat::Reference(copy) if is_iter || is_slice => *for_loop.pat = (*copy.pat).clone(),
            Pat::Ident(name) if is_iter || is_slice => name.by_ref = Some(Default::default()),
            _ => {}
        }
        self.bind_plain(&for_loop.pat);
        self.visit_block_mut(&mut for_loop.body);
    }
}

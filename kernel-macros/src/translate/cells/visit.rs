//! Walks a body, keeping track of what each name holds.

use super::follow::{Cells, Subject};
use super::{BORROWED_MUTABLY, Rewriter};
use crate::translate::body::{is_assignment, macro_arguments, quoted, shared_array};
use crate::translate::names::last;
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Pat, Type, parse_quote};

impl Rewriter<'_> {
    fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let entered = self.scope.enter();
        visit(self);
        self.scope.leave(entered);
    }
}

impl VisitMut for Rewriter<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match self.classify(expr) {
            Some(Cells::Slice(_)) => return self.as_cells(expr),
            Some(Cells::Element(_)) => return self.access("read", expr),
            // Cells are shared, so an `Option` of them has no `as_deref_mut`.
            Some(Cells::OptionalSlice(_))
                if let Expr::MethodCall(call) = expr
                    && call.method == "as_deref_mut" =>
            {
                call.method = syn::Ident::new("as_mut", call.method.span());
            }
            _ if self.method_call(expr) => return,
            _ => {}
        }
        let is_row = self.slice_layers(expr).is_some();
        let (how, target, value) = match expr {
            Expr::Reference(reference) if reference.mutability.is_some() && is_row => {
                return self.as_cells(expr);
            }
            Expr::Reference(reference)
                if reference.mutability.is_some()
                    && matches!(self.classify(&reference.expr), Some(Cells::Element(_))) =>
            {
                self.errors.add(&reference, BORROWED_MUTABLY);
                return self.access("edit", &mut reference.expr);
            }
            Expr::Assign(assign) => ("write", &mut assign.left, &mut assign.right),
            Expr::Binary(binary) if is_assignment(&binary.op) => {
                ("edit", &mut binary.left, &mut binary.right)
            }
            Expr::ForLoop(for_loop) => return self.scoped(|this| this.for_loop(for_loop)),
            Expr::While(_) => return self.scoped(|this| visit_mut::visit_expr_mut(this, expr)),
            _ => return visit_mut::visit_expr_mut(self, expr),
        };
        self.visit_expr_mut(value);
        if self.target(how, target) {
            // The element is written back when the statement ends.
            *expr = parse_quote!({ #expr; });
        }
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        let mut subject = Subject::Whole(None);
        if let Some(init) = &mut local.init {
            if matches!(&*init.expr, Expr::Macro(call) if shared_array(&call.mac).is_some()) {
                // Users write `let mut`, since they assign to the elements.
                local.attrs.push(parse_quote!(#[allow(unused_mut)]));
            }
            if let Some(layers) = self.slice_layers(&init.expr) {
                subject = Subject::Whole(Some(Cells::Slice(layers)));
                self.as_cells(&mut init.expr);
            } else {
                subject = self.subject(&init.expr);
                self.visit_expr_mut(&mut init.expr);
            }
            init.diverge.iter_mut().for_each(|(_, otherwise)| self.visit_expr_mut(otherwise));
        }
        if let (Pat::Type(typed), Subject::Whole(Some(Cells::Slice(_)))) =
            (&mut local.pat, &subject)
            && let (None, Type::Reference(reference)) = (Cells::of_type(&typed.ty), &*typed.ty)
            && let Type::Slice(syn::TypeSlice { elem, .. }) = &*reference.elem
        {
            *typed.ty = parse_quote!(&[::kernel_runtime::DeviceCell<#elem>]);
        }
        self.bind(&local.pat, &subject);
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        self.scoped(|this| visit_mut::visit_block_mut(this, block));
    }

    fn visit_expr_if_mut(&mut self, branch: &mut syn::ExprIf) {
        self.scoped(|this| {
            this.visit_expr_mut(&mut branch.cond);
            this.visit_block_mut(&mut branch.then_branch);
        });
        branch.else_branch.iter_mut().for_each(|(_, otherwise)| self.visit_expr_mut(otherwise));
    }

    fn visit_expr_let_mut(&mut self, test: &mut syn::ExprLet) {
        let subject = self.subject(&test.expr);
        self.visit_expr_mut(&mut test.expr);
        self.bind(&test.pat, &subject);
    }

    fn visit_expr_match_mut(&mut self, choice: &mut syn::ExprMatch) {
        let subject = self.subject(&choice.expr);
        self.visit_expr_mut(&mut choice.expr);
        for arm in &mut choice.arms {
            self.scoped(|this| {
                this.bind(&arm.pat, &subject);
                visit_mut::visit_arm_mut(this, arm);
            });
        }
    }

    fn visit_expr_closure_mut(&mut self, closure: &mut syn::ExprClosure) {
        self.scoped(|this| {
            closure.inputs.iter().for_each(|input| this.bind(input, &Subject::Whole(None)));
            this.visit_expr_mut(&mut closure.body);
        });
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let Some((mut arguments, rest)) = macro_arguments(call) else { return };
        let before = arguments.to_token_stream();
        for argument in &mut arguments {
            match argument {
                // `name = value` is a named argument of a format string.
                Expr::Assign(named) => self.visit_expr_mut(&mut named.right),
                _ => self.visit_expr_mut(argument),
            }
        }
        if arguments.to_token_stream().to_string() == before.to_string() {
            return;
        }
        // The message of a bare `assert!` quotes the condition as the user wrote it.
        if arguments.len() == 1 && last(&call.path).to_string().ends_with("assert") {
            let condition = &arguments[0];
            let text = format!("assertion failed: {}", quoted(&call.tokens));
            let text = text.replace('{', "{{").replace('}', "}}");
            call.tokens = quote!(#condition, #text);
        } else {
            call.tokens = quote!(#arguments #rest);
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

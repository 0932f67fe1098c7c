//! Walks a body from the inside out, keeping track of what each name and expression holds.

use super::place::{release, settle};
use super::written::{may_name_cells, retype};
use super::{CellRewriter, Held, emit};
use crate::frontend::printing;
use crate::syntax::{
    Ast, callee, is_assignment, last, lends_mutably, macro_arguments, matching_arm, quoted,
    remove_groups, same_hygiene, shared_array,
};
use quote::quote;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Pat, Stmt, Type, parse_quote};

fn is_zip(call: &syn::ExprCall) -> bool {
    callee(call).is_some_and(|path| last(path) == "zip") && call.args.len() == 2
}

impl CellRewriter<'_> {
    fn scoped<R>(&mut self, visit: impl FnOnce(&mut Self) -> R) -> R {
        let entered = self.scope.enter();
        let result = visit(self);
        self.scope.leave(entered);
        result
    }

    /// What `expr` holds, if it is a local's name.
    pub(super) fn named(&self, expr: &Expr) -> Held {
        match self.local(expr) {
            None | Some((_, Held::Unassigned)) => Held::Plain,
            Some((_, held)) => held.clone(),
        }
    }

    /// The position in the scope of the local that `expr` names, and what it holds.
    pub(super) fn local(&self, expr: &Expr) -> Option<(usize, &Held)> {
        let Expr::Path(path) = expr else { return None };
        let name = path.path.get_ident()?;
        let candidates = self.scope.candidates(name);
        let exact = candidates.last().filter(|candidate| same_hygiene(candidate.1, name));
        exact.or(candidates.first()).map(|&(position, _, held)| (position, held))
    }

    /// Rewrites the inside of `expr`. If it is an element, it is left as a cell.
    pub(super) fn follow(&mut self, expr: &mut Expr) -> Held {
        let held = match expr {
            Expr::Path(_) => self.named(expr),
            Expr::Macro(call) if let Some((element, _)) = shared_array(&call.mac) => {
                Held::of_shared(&element)
            }
            Expr::Macro(call) if let Some(expanded) = printing::expand_dbg(&call.mac) => {
                *expr = expanded;
                self.follow(expr)
            }
            Expr::Paren(inner) => self.follow(&mut inner.expr),
            Expr::Reference(reference) => self.borrow(reference, false),
            Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), .. }) => self.dereference(expr),
            Expr::Index(index) => self.index(index),
            Expr::Field(_) => self.field(expr),
            Expr::Try(attempt) => self.value(&mut attempt.expr).unwrapped(),
            Expr::MethodCall(_) => self.method_call(expr),
            Expr::Call(call) if is_zip(call) => self.zipped(expr),
            Expr::Tuple(tuple) => {
                Held::tuple(tuple.elems.iter_mut().map(|part| self.value(part)).collect())
            }
            Expr::Block(syn::ExprBlock { block, .. })
            | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => self.block(block),
            Expr::If(branch) => self.branch(branch),
            Expr::Match(choice) => self.choice(choice),
            Expr::Range(range) => {
                self.visit_expr_range_mut(range);
                Held::Range
            }
            _ => {
                self.plain(expr);
                Held::Plain
            }
        };
        self.has_rewritten |= held.is_followed();
        held
    }

    /// Rewrites an expression whose result is not followed.
    fn plain(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Call(call) => self.call(call),
            Expr::Assign(_) => self.assignment(expr),
            Expr::Binary(binary) if is_assignment(&binary.op) => self.assignment(expr),
            Expr::RawAddr(_) => self.address(expr),
            Expr::Cast(cast) if matches!(*cast.ty, Type::Ptr(_)) => self.address(&mut cast.expr),
            Expr::ForLoop(for_loop) => self.scoped(|this| this.for_loop(for_loop)),
            Expr::While(_) => self.scoped(|this| visit_mut::visit_expr_mut(this, expr)),
            Expr::Closure(closure) => {
                let result = self.closure(closure, &[]);
                release(&mut closure.body, result);
            }
            Expr::Let(test) => {
                let held = self.matched(&mut test.expr);
                self.bind(&mut test.pat, &held);
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    pub(super) fn value(&mut self, expr: &mut Expr) -> Held {
        let held = self.follow(expr);
        settle(expr, held)
    }

    /// A value that is to get a name or be looped over, so that a borrowed row stays an output.
    pub(super) fn bound(&mut self, expr: &mut Expr) -> Held {
        match expr {
            Expr::Reference(reference) => self.borrow(reference, true),
            _ => self.value(expr),
        }
    }

    /// A value that a pattern takes apart, which it cannot do to a cell.
    fn matched(&mut self, expr: &mut Expr) -> Held {
        match self.follow(expr) {
            cell @ Held::Borrowed { .. } => release(expr, cell),
            Held::InCopy => emit::freeze(expr),
            other => return settle(expr, other),
        }
        Held::Plain
    }

    pub(super) fn block(&mut self, block: &mut syn::Block) -> Held {
        self.scoped(|this| {
            let mut held = Held::Plain;
            for statement in &mut block.stmts {
                held = Held::Plain;
                printing::dbg_as_expression(statement);
                match statement {
                    Stmt::Expr(tail, None) => held = this.value(tail),
                    // Nothing takes its value.
                    Stmt::Expr(expr, Some(_)) => _ = this.value(expr),
                    other => this.visit_stmt_mut(other),
                }
            }
            held
        })
    }

    fn branch(&mut self, branch: &mut syn::ExprIf) -> Held {
        let held = self.scoped(|this| {
            this.visit_expr_mut(&mut branch.cond);
            this.block(&mut branch.then_branch)
        });
        let Some((_, otherwise)) = &mut branch.else_branch else { return Held::Plain };
        held.or(self.value(otherwise))
    }

    fn choice(&mut self, choice: &mut syn::ExprMatch) -> Held {
        let subject = self.matched(&mut choice.expr);
        let arms = choice.arms.iter_mut().map(|arm| {
            self.scoped(|this| {
                this.bind(&mut arm.pat, &subject);
                arm.guard.iter_mut().for_each(|(_, guard)| this.visit_expr_mut(guard));
                this.value(&mut arm.body)
            })
        });
        arms.reduce(Held::or).unwrap_or(Held::Plain)
    }

    pub(super) fn closure(&mut self, closure: &mut syn::ExprClosure, inputs: &[Held]) -> Held {
        self.scoped(|this| {
            for (position, input) in closure.inputs.iter_mut().enumerate() {
                this.bind(input, inputs.get(position).unwrap_or(&Held::Plain));
            }
            this.value(&mut closure.body)
        })
    }

    /// The value of a `let`, whose type becomes one of cells if it is a slice of an output.
    fn initial(&mut self, pattern: &mut Pat, value: &mut Expr) -> Held {
        let is_lent = lends_mutably(pattern);
        let typed = match pattern {
            _ if is_lent => return self.matched(value),
            Pat::Ident(_) => return self.bound(value),
            Pat::Type(typed) => typed,
            _ => return self.matched(value),
        };
        if let Type::Ptr(_) = *typed.ty {
            self.address(value);
            return Held::Plain;
        }
        if !may_name_cells(&typed.ty) {
            let held = self.value(value);
            release(value, held.clone());
            return if held.lacks_address() { Held::InCopy.referenced() } else { Held::Plain };
        }
        let held = self.bound(value);
        retype(&mut typed.ty, Some(value), held);
        Held::Plain
    }
}

impl VisitMut for CellRewriter<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let held = self.value(expr);
        release(expr, held);
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        let mut held = Held::Plain;
        if let Some(init) = &mut local.init {
            held = self.initial(&mut local.pat, &mut init.expr);
            init.diverge.iter_mut().for_each(|(_, otherwise)| self.visit_expr_mut(otherwise));
            if matches!(&*init.expr, Expr::Macro(call) if shared_array(&call.mac).is_some()) {
                // Users write `let mut`, even for atomics, since they change the elements.
                local.attrs.push(parse_quote!(#[allow(unused_mut)]));
            }
        }
        self.bind(&mut local.pat, &held);
        if local.init.is_none() && !matches!(local.pat, Pat::Type(_)) {
            self.bind_all(&local.pat, &Held::Unassigned);
        }
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        let held = self.block(block);
        if let Some(Stmt::Expr(tail, None)) = block.stmts.last_mut() {
            release(tail, held);
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let Some((mut arguments, mut rest)) = macro_arguments(call) else { return };
        let before = quote!(#arguments #rest);
        let prints = printing::redirect(call);
        let mut arm = (last(&call.path) == "matches")
            .then(|| syn::parse2::<syn::Arm>(matching_arm(&rest)).ok())
            .flatten();
        let mut is_message = false;
        for argument in &mut arguments {
            is_message |= matches!(argument, Expr::Lit(it) if matches!(it.lit, syn::Lit::Str(_)));
            // `name = value` is a named argument of a format string.
            let value =
                if let Expr::Assign(named) = argument { &mut named.right } else { argument };
            if let Some(syn::Arm { pat, guard, .. }) = &mut arm {
                let subject = self.matched(value);
                self.scoped(|this| {
                    this.bind(pat, &subject);
                    for (_, guard) in guard.iter_mut() {
                        remove_groups(Ast::Expr(guard));
                        this.visit_expr_mut(guard);
                    }
                });
                if subject.is_followed() || guard.is_some() {
                    let guard = guard.iter().map(|(_, guard)| guard);
                    rest = quote!(, #pat #(if #guard)*);
                }
                continue;
            }
            let held = self.value(value);
            // A cell prints as its element does, and a copy as a reference does.
            if !(prints || is_message && held.has_copies()) {
                release(value, held);
            }
        }
        if quote!(#arguments #rest).to_string() == before.to_string() {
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

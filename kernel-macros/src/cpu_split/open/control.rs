//! Opens branches and loops.

use super::Opener;
use super::operands::Inert;
use super::value::{Value, detached};
use crate::cpu_split::collectives;
use crate::cpu_split::expected::Expected;
use crate::cpu_split::positions::is_grid_stride;
use crate::cpu_split::tree::{KeptCode, Loop, Node};
use crate::cpu_split::uses::{Uses, is_label};
use crate::cpu_split::variables::Borrowing;
use crate::syntax::{bare, is_block_like};
use syn::spanned::Spanned;
use syn::{Expr, Pat, Stmt, parse_quote, parse_quote_spanned};

impl Opener {
    pub(super) fn structure(
        &mut self,
        expr: Expr,
        value: &mut Option<Value>,
        nodes: &mut Vec<Node>,
    ) -> Option<()> {
        let leave = |label: &Option<syn::Label>| {
            let label = label.as_ref().map(|label| &label.name);
            quote::quote!(break #label;)
        };
        match expr {
            Expr::Block(syn::ExprBlock { label: None, block, .. })
            | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => {
                nodes.push(Node::Block(self.arm(block.stmts, value)?));
            }
            Expr::If(branch) => self.branch(branch, value, nodes)?,
            Expr::Match(choice) => self.choice(choice, value, nodes)?,
            _ if value.is_some() => return None,
            Expr::Block(syn::ExprBlock { label, block, .. }) => {
                let leave = leave(&label);
                self.repeat(label, nodes, |this| this.block(parse_quote!(#block #leave)))?;
            }
            Expr::Loop(syn::ExprLoop { label, body, .. }) => {
                self.repeat(label, nodes, |this| this.block(body.stmts))?
            }
            Expr::While(syn::ExprWhile { label, cond, body, .. }) => {
                let statements = match has_let(&cond) {
                    true => parse_quote!(if #cond #body else { break; }),
                    false => parse_quote!(if #cond {} else { break; } #body),
                };
                self.repeat(label, nodes, |this| this.block(statements))?;
            }
            Expr::ForLoop(for_loop) => self.for_loop(for_loop, nodes)?,
            Expr::Break(syn::ExprBreak { label, expr: None, .. }) => {
                nodes.push(self.jump(label, false)?)
            }
            Expr::Continue(syn::ExprContinue { label, .. }) => nodes.push(self.jump(label, true)?),
            _ => return None,
        }
        Some(())
    }

    fn jump(&self, label: Option<syn::Lifetime>, continues: bool) -> Option<Node> {
        let is_target = |own: &Option<_>| label.as_ref().is_none_or(|label| is_label(own, label));
        let (target, _) = self.targets.iter().rfind(|(_, own)| is_target(own))?;
        Some(Node::Jump { target: *target, continues })
    }

    fn repeat(
        &mut self,
        label: Option<syn::Label>,
        nodes: &mut Vec<Node>,
        body: impl FnOnce(&mut Self) -> Option<Vec<Node>>,
    ) -> Option<()> {
        let (number, first) = (self.loops, self.variables.next());
        self.loops += 1;
        self.targets.push((number, label.map(|label| label.name)));
        let body = body(self)?;
        self.targets.pop();
        nodes.push(Node::Loop(Loop { number, first, body, is_divergent: false }));
        Some(())
    }

    /// Rust's own desugaring, whose iterator is uniform if its bounds are.
    fn for_loop(&mut self, for_loop: syn::ExprForLoop, nodes: &mut Vec<Node>) -> Option<()> {
        let syn::ExprForLoop { label, pat, expr: mut items, body, .. } = for_loop;
        let pat = if matches!(*pat, Pat::Or(_)) { parse_quote!((#pat)) } else { *pat };
        self.lift(&mut items, Expected::Nothing, &mut Inert::default(), nodes)?;
        let is_range = collectives::is_range(&items);
        let is_tame =
            is_range || matches!(bare(&items), Expr::Array(_)) && self.borrows_no_temporary(&items);
        let counts = is_range || matches!(bare(&items), Expr::Call(call) if is_grid_stride(call));
        let borrowing = if counts { Borrowing::Never } else { Borrowing::Possible };
        let (iterator, span) = (self.variables.fresh_name(), items.span());
        let value = parse_quote_spanned!(span=> ::core::iter::IntoIterator::into_iter(#items));
        let value = if is_tame || counts { value } else { detached(&value) };
        let start = parse_quote_spanned!(span=> let mut #iterator = #value;);
        let mut uses = self.summary(&mut parse_quote!(let _ = #items;));
        (uses.has_effects, uses.calls) = (uses.has_effects || !is_tame, uses.calls || !is_tame);
        self.keep(start, uses, nodes)?;
        let state = self.variables.next() - 1;
        self.variables[state].borrowing = borrowing;
        self.repeat(label, nodes, |this| {
            let (item, mut turn) = (this.variables.fresh_name(), Vec::new());
            let (vars, calls) = ([state].into(), !is_tame && !counts);
            let uses = Uses { reads: [state].into(), changes: vars, calls, ..Uses::default() };
            this.keep(parse_quote_spanned!(span=> let #item = ::core::iter::Iterator::next(&mut #iterator);), uses, &mut turn)?;
            this.variables[state + 1].borrowing = borrowing;
            let option = quote::quote!(::core::option::Option);
            turn.extend(this.block(parse_quote! {
                if #option::is_some(&#item) {} else { break; }
                let #pat = #option::unwrap(#item);
                #body
            })?);
            Some(turn)
        })
    }

    fn branch(
        &mut self,
        mut branch: syn::ExprIf,
        value: &mut Option<Value>,
        nodes: &mut Vec<Node>,
    ) -> Option<()> {
        let then = std::mem::take(&mut branch.then_branch.stmts);
        let otherwise =
            branch.else_branch.take().map_or(Vec::new(), |(_, arm)| statements_of(*arm));
        if has_let(&branch.cond) {
            let (entered, cond) = (self.scope.enter(), &branch.cond);
            let mut shape = self.shape(parse_quote!(if #cond {} else {}))?;
            shape.declares.extend(patterns(cond).into_iter().flat_map(|it| self.bind(it, true)));
            let then = self.arm(then, value)?;
            self.scope.leave(entered);
            nodes.push(Node::Choice { shape, arms: vec![then, self.arm(otherwise, value)?] });
            return Some(());
        }
        let flag = self.set_aside(&mut branch.cond, nodes)?;
        (self.variables[flag].is_pinned, self.variables[flag].borrowing) = (true, Borrowing::Never);
        let arms = [self.arm(then, value)?, self.arm(otherwise, value)?];
        nodes.push(Node::If { flag, arms });
        Some(())
    }

    fn choice(
        &mut self,
        mut choice: syn::ExprMatch,
        value: &mut Option<Value>,
        nodes: &mut Vec<Node>,
    ) -> Option<()> {
        self.lift(&mut choice.expr, Expected::Nothing, &mut Inert::default(), nodes)?;
        let empty = |arm: &mut syn::Arm| std::mem::replace(&mut *arm.body, parse_quote!({}));
        let bodies = Vec::from_iter(choice.arms.iter_mut().map(empty));
        let (mut shape, mut arms) = (self.shape(Expr::Match(choice.clone()))?, Vec::new());
        for (arm, body) in choice.arms.iter().zip(bodies) {
            let entered = self.scope.enter();
            let guards = arm.guard.iter().flat_map(|(_, guard)| patterns(guard));
            shape.declares.extend(guards.chain([&arm.pat]).flat_map(|it| self.bind(it, true)));
            arms.push(self.arm(statements_of(body), value)?);
            self.scope.leave(entered);
        }
        nodes.push(Node::Choice { shape, arms });
        Some(())
    }

    fn shape(&self, expr: Expr) -> Option<KeptCode> {
        let uses = self.summary(&mut parse_quote!(let _ = #expr;));
        uses.can_stay_whole().then(|| KeptCode::of_expr(expr, uses, true))
    }
}

pub(super) fn is_structure(expr: &Expr) -> bool {
    is_block_like(expr) || matches!(expr, Expr::Break(_) | Expr::Continue(_))
}

/// Whether its arms may have values, which give each other their type.
pub(super) fn joins_arms(expr: &Expr) -> bool {
    match expr {
        Expr::Block(syn::ExprBlock { block, .. }) | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => {
            matches!(block.stmts.last(), Some(Stmt::Expr(tail, None)) if joins_arms(tail))
        }
        Expr::If(branch) => matches!(branch.then_branch.stmts.last(), Some(Stmt::Expr(_, None))),
        other => matches!(other, Expr::Match(_)),
    }
}

fn statements_of(arm: Expr) -> Vec<Stmt> {
    match arm {
        Expr::Block(syn::ExprBlock { label: None, block, .. }) => block.stmts,
        other => vec![Stmt::Expr(other, None)],
    }
}

/// Those of the `let`s in a condition.
fn patterns(condition: &Expr) -> Vec<&Pat> {
    match condition {
        Expr::Let(test) => vec![&test.pat],
        Expr::Binary(both) => [patterns(&both.left), patterns(&both.right)].concat(),
        _ => Vec::new(),
    }
}

fn has_let(condition: &Expr) -> bool {
    !patterns(condition).is_empty()
}

//! Opens the statements that hold a meeting, or a jump out of a loop that does.

use super::meetings::{self, Inert};
use super::positions::{bare, is_grid_stride, private_function};
use super::recipes;
use super::tree::{Code, Loop, Node};
use super::uses::Uses;
use super::variables::{Borrowing, Kind, Var, Variables};
use crate::passing::cell_content;
use crate::syntax::ungroup;
use crate::translate::body::for_each_binding;
use crate::translate::names::is_capitalised;
use crate::translate::scope::{Scope, same_hygiene};
use syn::spanned::Spanned;
use syn::{Expr, Pat, Stmt, Type, parse_quote, parse_quote_spanned};

pub struct Opener {
    pub(super) variables: Variables,
    pub(super) scope: Scope<Var>,
    guesses: bool,
    /// The loops that are open, each with its label.
    targets: Vec<(usize, Option<syn::Lifetime>)>,
    loops: usize,
}

impl Opener {
    pub fn new(variables: Variables, scope: Scope<Var>, guesses: bool) -> Self {
        Self { variables, scope, guesses, targets: Vec::new(), loops: 0 }
    }

    pub fn kernel(
        sig: &syn::Signature,
        body: &syn::Block,
        guesses: bool,
    ) -> Option<(Vec<Node>, Variables)> {
        let mut this = Self::new(Variables::default(), Scope::new(), guesses);
        let mut statements = Vec::new();
        for input in &sig.inputs {
            let syn::FnArg::Typed(typed) = input else { return None };
            for_each_binding(&typed.pat, &mut |syn::PatIdent { ident, mutability, .. }| {
                let var = this.variables.declare(&mut this.scope, ident, false);
                this.variables[var].kind = kind_of(&typed.ty);
                statements.extend(mutability.map(|_| parse_quote!(let mut #ident = #ident;)));
            });
        }
        this.variables.parameters = this.variables.next();
        statements.extend(body.stmts.iter().cloned());
        Some((this.block(statements, None)?, this.variables))
    }

    pub(super) fn uses_of(&self, expr: &Expr) -> Uses {
        Uses::of_expr(expr, &self.variables, &self.scope)
    }

    /// If there is a `result`, the block's value goes to that variable.
    pub(super) fn block(
        &mut self,
        mut statements: Vec<Stmt>,
        result: Option<Var>,
    ) -> Option<Vec<Node>> {
        let (entered, mut nodes) = (self.scope.enter(), Vec::new());
        let tail = if result.is_some() { statements.pop() } else { None };
        statements.into_iter().try_for_each(|statement| self.statement(statement, &mut nodes))?;
        if let Some(result) = result {
            let Some(Stmt::Expr(mut value, None)) = tail else { return None };
            self.lift(&mut value, &mut Inert::default(), &mut nodes)?;
            let name = &self.variables[result].name;
            let mut statement = parse_quote!(let #name = #value;);
            let uses = Uses::of(&mut statement, &self.variables, &self.scope, false);
            (!uses.meets && !uses.jumps && !uses.is_unfit).then_some(())?;
            nodes.push(Node::Code(Code {
                statement,
                uses,
                declares: vec![result],
                is_uniform: false,
            }));
        }
        self.scope.leave(entered);
        Some(nodes)
    }

    fn statement(&mut self, mut statement: Stmt, nodes: &mut Vec<Node>) -> Option<()> {
        if let Some(parts) = Self::one_by_one(&statement) {
            return parts.into_iter().try_for_each(|part| self.statement(part, nodes));
        }
        let uses = Uses::of(&mut statement, &self.variables, &self.scope, self.guesses);
        if !uses.meets && !uses.jumps {
            return self.keep(statement, uses, nodes);
        }
        let value = match &mut statement {
            Stmt::Expr(expr, _) if is_structure(expr) => {
                return self.structure(expr.clone(), None, nodes);
            }
            Stmt::Expr(expr, _) => expr,
            Stmt::Local(syn::Local { init: Some(init), .. }) => &mut *init.expr,
            _ => return None,
        };
        self.lift(value, &mut Inert::default(), nodes)?;
        if matches!(&statement, Stmt::Expr(Expr::Tuple(unit), _) if unit.elems.is_empty()) {
            return Some(());
        }
        let uses = Uses::of(&mut statement, &self.variables, &self.scope, self.guesses);
        self.keep(statement, uses, nodes)
    }

    /// `let (a, b) = (x, y);` as two statements, of which one may be uniform though the other is not.
    fn one_by_one(statement: &Stmt) -> Option<Vec<Stmt>> {
        let Stmt::Local(syn::Local { pat: Pat::Tuple(names), init: Some(init), .. }) = statement
        else {
            return None;
        };
        let Expr::Tuple(values) = &*init.expr else { return None };
        (names.elems.len() == values.elems.len() && init.diverge.is_none()).then_some(())?;
        let (mut bound, mut parts) = (Scope::new(), Vec::new());
        let mut earlier = Variables::default();
        for (name, value) in names.elems.iter().zip(&values.elems) {
            let Pat::Ident(syn::PatIdent { ident, by_ref: None, subpat: None, .. }) = name else {
                return None;
            };
            let uses = Uses::of_expr(value, &earlier, &bound);
            (uses.reads.is_empty() && !uses.is_unfit).then_some(())?;
            earlier.declare(&mut bound, ident, false);
            parts.push(parse_quote!(let #name = #value;));
        }
        Some(parts)
    }

    /// Adds a statement whole, and declares its variables.
    fn keep(&mut self, mut statement: Stmt, uses: Uses, nodes: &mut Vec<Node>) -> Option<()> {
        (!uses.meets && !uses.jumps && !uses.is_unfit).then_some(())?;
        let mut declares = Vec::new();
        match &mut statement {
            Stmt::Expr(Expr::Call(call), _)
                if private_function(call).is_some_and(|name| name == "unroll") =>
            {
                return Some(());
            }
            Stmt::Expr(_, semicolon) => _ = semicolon.get_or_insert_default(),
            Stmt::Macro(call) => _ = call.semi_token.get_or_insert_default(),
            Stmt::Local(local) => {
                let is_refutable = local.init.as_ref().is_some_and(|init| init.diverge.is_some());
                declares = self.bind(&local.pat, is_refutable);
            }
            Stmt::Item(_) => {}
        }
        let mut code = Code { statement, uses, declares, is_uniform: true };
        recipes::describe(&mut code, &mut self.variables);
        nodes.push(Node::Code(code));
        Some(())
    }

    pub(super) fn bind(&mut self, pattern: &Pat, is_refutable: bool) -> Vec<Var> {
        let mut declared: Vec<Var> = Vec::new();
        for_each_binding(pattern, &mut |binding| {
            // Each case of an or-pattern binds the same names.
            let is_repeat = declared.iter().any(|&var| {
                same_hygiene(&self.variables[var].name, &binding.ident)
                    && self.variables[var].name == binding.ident
            });
            if !(is_repeat || is_refutable && is_capitalised(&binding.ident)) {
                let is_mut = binding.mutability.is_some() && binding.by_ref.is_none();
                declared.push(self.variables.declare(&mut self.scope, &binding.ident, is_mut));
            }
        });
        declared
    }

    /// Evaluates `expr` into a new variable, whose name takes its place.
    pub(super) fn set_aside(&mut self, expr: &mut Expr, nodes: &mut Vec<Node>) -> Option<Var> {
        self.lift(expr, &mut Inert::default(), nodes)?;
        let name = self.variables.fresh_name();
        let value = std::mem::replace(expr, parse_quote!(#name));
        let mut statement = parse_quote!(let #name = #value;);
        let uses = Uses::of(&mut statement, &self.variables, &self.scope, self.guesses);
        self.keep(statement, uses, nodes)?;
        Some(self.variables.next() - 1)
    }

    /// Opens a block or a branch that has a value, whose name takes its place.
    pub(super) fn open_value(&mut self, expr: &mut Expr, nodes: &mut Vec<Node>) -> Option<()> {
        let name = self.variables.fresh_name();
        let result = self.variables.declare(&mut self.scope, &name, false);
        (self.variables[result].is_uniform, self.variables[result].is_pinned) = (false, true);
        self.structure(std::mem::replace(expr, parse_quote!(#name)), Some(result), nodes)
    }

    fn structure(&mut self, expr: Expr, result: Option<Var>, nodes: &mut Vec<Node>) -> Option<()> {
        let leave = |label: &Option<syn::Label>| {
            let label = label.as_ref().map(|label| &label.name);
            quote::quote!(break #label;)
        };
        match expr {
            Expr::Block(syn::ExprBlock { label: None, block, .. })
            | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => {
                nodes.push(Node::Block(self.block(block.stmts, result)?));
            }
            Expr::If(branch) => self.branch(branch, result, nodes)?,
            Expr::Match(choice) => self.choice(choice, result, nodes)?,
            _ if result.is_some() => return None,
            Expr::Block(syn::ExprBlock { label, block, .. }) => {
                let leave = leave(&label);
                self.repeat(label, nodes, |this| this.block(parse_quote!(#block; #leave), None))?;
            }
            Expr::Loop(syn::ExprLoop { label, body, .. }) => {
                self.repeat(label, nodes, |this| this.block(body.stmts, None))?
            }
            Expr::While(syn::ExprWhile { label, cond, body, .. }) => {
                let statements = match has_let(&cond) {
                    true => parse_quote!(if #cond #body else { break; }),
                    false => parse_quote!(if #cond {} else { break; } #body),
                };
                self.repeat(label, nodes, |this| this.block(statements, None))?;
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
        let (target, _) = self.targets.iter().rfind(|(_, own)| label.is_none() || *own == label)?;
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
        self.lift(&mut items, &mut Inert::default(), nodes)?;
        let is_range = meetings::is_range(&items);
        let is_tame = is_range || matches!(bare(&items), Expr::Array(_));
        let counts = is_range || matches!(bare(&items), Expr::Call(call) if is_grid_stride(call));
        let borrowing = if counts { Borrowing::Never } else { Borrowing::Possible };
        let (iterator, span) = (self.variables.fresh_name(), items.span());
        let start = parse_quote_spanned!(span=> let mut #iterator = ::core::iter::IntoIterator::into_iter(#items););
        let mut uses = Uses::of(
            &mut parse_quote!(let _ = #items;),
            &self.variables,
            &self.scope,
            self.guesses,
        );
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
            turn.extend(this.block(parse_quote!(if #item.is_some() {} else { break; } let #pat = #item.unwrap(); #body), None)?);
            Some(turn)
        })
    }

    fn branch(
        &mut self,
        mut branch: syn::ExprIf,
        result: Option<Var>,
        nodes: &mut Vec<Node>,
    ) -> Option<()> {
        let then = std::mem::take(&mut branch.then_branch.stmts);
        let otherwise =
            branch.else_branch.take().map_or(Vec::new(), |(_, arm)| statements_of(*arm));
        if has_let(&branch.cond) {
            let (entered, cond) = (self.scope.enter(), &branch.cond);
            let mut shape = self.shape(parse_quote!(if #cond {} else {}))?;
            patterns(cond)
                .into_iter()
                .for_each(|pattern| shape.declares.extend(self.bind(pattern, true)));
            let then = self.block(then, result)?;
            self.scope.leave(entered);
            nodes.push(Node::Choice { shape, arms: vec![then, self.block(otherwise, result)?] });
            return Some(());
        }
        let flag = self.set_aside(&mut branch.cond, nodes)?;
        (self.variables[flag].is_pinned, self.variables[flag].borrowing) = (true, Borrowing::Never);
        let arms = [self.block(then, result)?, self.block(otherwise, result)?];
        nodes.push(Node::If { flag, arms });
        Some(())
    }

    fn choice(
        &mut self,
        mut choice: syn::ExprMatch,
        result: Option<Var>,
        nodes: &mut Vec<Node>,
    ) -> Option<()> {
        self.lift(&mut choice.expr, &mut Inert::default(), nodes)?;
        let empty = |arm: &mut syn::Arm| std::mem::replace(&mut *arm.body, parse_quote!({}));
        let bodies = Vec::from_iter(choice.arms.iter_mut().map(empty));
        let (mut shape, mut arms) = (self.shape(Expr::Match(choice.clone()))?, Vec::new());
        for (arm, body) in choice.arms.iter().zip(bodies) {
            let entered = self.scope.enter();
            let guards = arm.guard.iter().flat_map(|(_, guard)| patterns(guard));
            guards
                .chain([&arm.pat])
                .for_each(|pattern| shape.declares.extend(self.bind(pattern, true)));
            arms.push(self.block(statements_of(body), result)?);
            self.scope.leave(entered);
        }
        nodes.push(Node::Choice { shape, arms });
        Some(())
    }

    fn shape(&self, expr: Expr) -> Option<Code> {
        let uses =
            Uses::of(&mut parse_quote!(let _ = #expr;), &self.variables, &self.scope, self.guesses);
        (!uses.meets && !uses.jumps && !uses.is_unfit).then_some(())?;
        Some(Code {
            statement: Stmt::Expr(expr, None),
            uses,
            declares: Vec::new(),
            is_uniform: true,
        })
    }
}

fn kind_of(ty: &Type) -> Kind {
    let Type::Reference(reference) = ungroup(ty) else { return Kind::Unknown };
    let Type::Slice(slice) = ungroup(&reference.elem) else { return Kind::Unknown };
    if cell_content(&slice.elem).is_some() { Kind::Output } else { Kind::Input }
}

fn is_structure(expr: &Expr) -> bool {
    use Expr::{Block, Break, Continue, ForLoop, If, Loop, Match, Unsafe, While};
    matches!(
        expr,
        Block(_)
            | Unsafe(_)
            | If(_)
            | Match(_)
            | Loop(_)
            | While(_)
            | ForLoop(_)
            | Break(_)
            | Continue(_)
    )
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

//! Opens the statements that hold a collective, or a jump out of a loop that does.

mod control;
mod lift;
mod operands;
mod value;

use super::declarations;
use super::expected::Expected;
use super::positions::private_function;
use super::tree::{KeptCode, Node};
use super::uses::Uses;
use super::variables::{Referent, Var, Variables};
use crate::known::passing::cell_content;
use crate::syntax::{
    Scope, borrows, for_each_binding, imported, is_path, mentions, same_hygiene, start, ungroup,
};
use control::{is_structure, joins_arms};
use operands::Inert;
use quote::quote;
use syn::{Expr, Ident, Item, Pat, Stmt, Type, parse_quote, parse_quote_spanned};
use value::Value;

pub struct Opener {
    pub variables: Variables,
    scope: Scope<Var>,
    guesses: bool,
    /// The loops that are open, each with its label.
    targets: Vec<(usize, Option<syn::Lifetime>)>,
    loops: usize,
    /// How many blocks are open.
    depth: usize,
}

impl Opener {
    pub fn new(variables: Variables, scope: Scope<Var>, guesses: bool) -> Self {
        Self { variables, scope, guesses, targets: Vec::new(), loops: 0, depth: 0 }
    }

    pub fn kernel(
        sig: &syn::Signature,
        body: &syn::Block,
        guesses: bool,
    ) -> Option<(Vec<Node>, Variables)> {
        let mut this = Self::new(Variables::default(), Scope::new(), guesses);
        this.variables.has_unsafe = mentions(quote!(#sig #body), &|word, _| word == "unsafe");
        let mut statements = Vec::new();
        for input in &sig.inputs {
            let syn::FnArg::Typed(typed) = input else { return None };
            // All threads would borrow the block's one copy.
            (!borrows(&typed.pat)).then_some(())?;
            for_each_binding(&typed.pat, &mut |syn::PatIdent { ident, mutability, .. }| {
                let var = this.variables.declare(&mut this.scope, ident, false);
                let variable = &mut this.variables[var];
                variable.referent = referent_of(&typed.ty);
                variable.is_lent = matches!(variable.referent, Referent::Input | Referent::Output);
                variable.is_number = Expected::of_type(&typed.ty) == Expected::Number;
                statements.extend(mutability.map(|_| parse_quote!(let mut #ident = #ident;)));
            });
        }
        this.variables.parameters = this.variables.next();
        statements.extend(body.stmts.iter().cloned());
        Some((this.block(statements)?, this.variables))
    }

    fn summary(&self, statement: &mut Stmt) -> Uses {
        Uses::of(statement, &self.variables, &self.scope, self.guesses)
    }

    fn uses_of(&self, expr: &Expr) -> Uses {
        Uses::of_expr(expr, &self.variables, &self.scope)
    }

    fn variable(&self, name: &Ident) -> Option<Var> {
        if let [(_, _, &var)] = self.scope.candidates(name)[..] { Some(var) } else { None }
    }

    pub fn block(&mut self, statements: Vec<Stmt>) -> Option<Vec<Node>> {
        self.arm(statements, &mut None)
    }

    fn arm(&mut self, mut statements: Vec<Stmt>, of: &mut Option<Value>) -> Option<Vec<Node>> {
        let (entered, mut nodes) = (self.scope.enter(), Vec::new());
        self.depth += 1;
        let tail = if of.is_some() { statements.pop() } else { None };
        statements.into_iter().try_for_each(|statement| self.statement(statement, &mut nodes))?;
        if let Some(value) = of {
            self.give(tail?, value, &mut nodes)?;
        }
        self.depth -= 1;
        self.scope.leave(entered);
        Some(nodes)
    }

    fn statement(&mut self, mut statement: Stmt, nodes: &mut Vec<Node>) -> Option<()> {
        if let Some(parts) = Self::one_by_one(&statement) {
            return parts.into_iter().try_for_each(|part| self.statement(part, nodes));
        }
        let uses = self.summary(&mut statement);
        if !uses.has_collective && !uses.jumps {
            return self.keep(statement, uses, nodes);
        }
        let (value, expected) = match &mut statement {
            Stmt::Expr(expr, Some(_)) if joins_arms(expr) => return None,
            Stmt::Expr(expr, _) if is_structure(expr) => {
                return self.structure(expr.clone(), &mut None, nodes);
            }
            Stmt::Expr(expr, _)
                if let Some(barrier) = self.shape_of(expr).filter(|shape| shape.values == 0) =>
            {
                return self.lift_collective(expr, barrier, &Inert::default(), nodes);
            }
            Stmt::Expr(expr, _) => (expr, Expected::Nothing),
            Stmt::Local(syn::Local { pat, init: Some(init), .. }) => {
                (&mut *init.expr, Expected::of_pattern(pat))
            }
            _ => return None,
        };
        self.lift(value, expected, &mut Inert::default(), nodes)?;
        let uses = self.summary(&mut statement);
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
        uses.can_stay_whole().then_some(())?;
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
            Stmt::Item(item) if self.depth > 1 => self.variables.inner_items.extend(names(item)),
            Stmt::Item(_) => {}
        }
        let mut code = KeptCode { statement, uses, declares, is_uniform: true };
        declarations::describe(&mut code, &mut self.variables);
        nodes.push(Node::Code(code));
        Some(())
    }

    pub fn bind(&mut self, pattern: &Pat, is_refutable: bool) -> Vec<Var> {
        let mut declared: Vec<Var> = Vec::new();
        for_each_binding(pattern, &mut |binding| {
            // Each case of an or-pattern binds the same names.
            let is_repeat = declared.iter().any(|&var| {
                same_hygiene(&self.variables[var].name, &binding.ident)
                    && self.variables[var].name == binding.ident
            });
            if !is_repeat && !is_path(binding, is_refutable) {
                let is_mut = binding.mutability.is_some() && binding.by_ref.is_none();
                declared.push(self.variables.declare(&mut self.scope, &binding.ident, is_mut));
            }
        });
        declared
    }

    /// Evaluates `expr` into a new variable, whose name takes its place. If it has a collective, it is
    /// a condition or a collective's operand.
    fn set_aside(&mut self, expr: &mut Expr, nodes: &mut Vec<Node>) -> Option<Var> {
        self.lift(expr, Expected::Number, &mut Inert::default(), nodes)?;
        let name = self.variables.fresh_name();
        // An operator's panic is reported where its left operand starts.
        let value = std::mem::replace(expr, parse_quote_spanned!(start(expr)=> (#name)));
        let mut statement = parse_quote!(let #name = #value;);
        let uses = self.summary(&mut statement);
        self.keep(statement, uses, nodes)?;
        Some(self.variables.next() - 1)
    }
}

/// Those that an item declares. A glob import, and any other kind of item, rules the copy out.
fn names(item: &Item) -> Vec<Ident> {
    match item {
        Item::Const(syn::ItemConst { ident, .. }) | Item::Type(syn::ItemType { ident, .. }) => {
            vec![ident.clone()]
        }
        Item::Use(import) => imported(&import.tree, true).into_iter().flatten().cloned().collect(),
        _ => Vec::new(),
    }
}

fn referent_of(ty: &Type) -> Referent {
    let Type::Reference(reference) = ungroup(ty) else { return Referent::Unknown };
    let Type::Slice(slice) = ungroup(&reference.elem) else { return Referent::Unknown };
    if cell_content(&slice.elem).is_some() { Referent::Output } else { Referent::Input }
}

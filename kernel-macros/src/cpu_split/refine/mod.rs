//! Opens the guards and counted loops that neighbouring threads can take together.
//!
//! Without a guard's test, a thread loop skips the threads that fail it and can be vectorised.
//! A loop in which neighbours touch neighbouring elements is turned inside out, so that each round
//! walks memory in order.

mod gain;
mod iteration;
mod rounds;

use super::open::Opener;
use super::strides::{Stride, Strides};
use super::tree::{KeptCode, Node, changes, count_mentions};
use super::uses::Uses;
use super::variables::{Referent, Var, Variables};
use super::{ownership, rematerialisation};
use crate::syntax::{listed, mentions};
use quote::ToTokens;
use syn::{Expr, Stmt, parse_quote};

/// How many guards and loops of a kernel are tried. Each adds closures to the copy, and rustc's time
/// for a function grows with the square of their number.
const MOST_ATTEMPTS: usize = 100;

/// Whether a kernel with no collectives is worth a closer look.
pub fn may_gain(sig: &syn::Signature, body: &syn::Block) -> bool {
    let has = |tokens, words| mentions(tokens, &|word, _| listed(words, word));
    has(sig.inputs.to_token_stream(), "DeviceCell") || has(body.to_token_stream(), "for while loop")
}

/// Finds what to rematerialise, and if it `opens`, the guards and loops too.
pub fn nodes(nodes: &mut Vec<Node>, variables: &mut Variables, opens: bool) {
    let (mentions, changed) = (count_mentions(nodes, variables.next()), changes(nodes));
    for var in 0..variables.next() {
        let variable = &mut variables[var];
        if matches!(variable.referent, Referent::Shared(_) | Referent::Input) {
            variable.is_never_changed = !changed.contains(&var);
        }
    }
    ownership::mark_fleeting(nodes, variables);
    Refiner { variables, mentions, attempts: if opens { MOST_ATTEMPTS } else { 0 } }.nodes(nodes);
}

struct Refiner<'a> {
    variables: &'a mut Variables,
    /// By how many statements each variable is mentioned.
    mentions: Vec<usize>,
    /// How many more it may make.
    attempts: usize,
}

impl Refiner<'_> {
    fn nodes(&mut self, nodes: &mut Vec<Node>) {
        for mut node in std::mem::take(nodes) {
            node.children_mut().iter_mut().for_each(|nodes| self.nodes(nodes));
            if let Node::Code(code) = &node {
                rematerialisation::add(code, self.variables);
                if let (Stmt::Expr(expr, _), false) = (&code.statement, code.is_uniform)
                    && let Some(opened) = self.attempt(expr, &code.uses, nodes)
                {
                    nodes.extend(opened);
                    continue;
                }
            }
            nodes.push(node);
        }
    }

    fn attempt(&mut self, expr: &Expr, uses: &Uses, earlier: &[Node]) -> Option<Vec<Node>> {
        let opened = match expr {
            Expr::If(branch) => {
                return self.or_undo(|this| this.guard(branch, uses)).map(|node| vec![node]);
            }
            Expr::ForLoop(for_loop) => self.or_undo(|this| this.for_loop(for_loop, uses)),
            Expr::While(while_loop) => {
                self.or_undo(|this| this.while_loop(while_loop, uses, earlier))
            }
            Expr::Loop(_) => None,
            _ => return None,
        };
        opened.map(|node| vec![node]).or_else(|| self.or_undo(|this| this.iteration(expr, uses)))
    }

    /// Leaves the variables as they were unless `open` succeeds.
    fn or_undo<T>(&mut self, open: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.attempts = self.attempts.checked_sub(1)?;
        let before = self.variables.clone();
        open(self).or_else(|| {
            *self.variables = before;
            None
        })
    }

    /// `expr` as a question for a thread range's first thread, its stride, and whether it is fine.
    fn question(&self, expr: &Expr, uses: &Uses) -> Option<(Expr, Stride, bool)> {
        let own = uses.of_part(expr, self.variables);
        (!own.has_effects && own.accesses.is_empty() && own.changes.is_empty()).then_some(())?;
        own.reads.is_disjoint(&uses.changes).then_some(())?;
        let (mut strides, mut asked) = (Strides::new(self.variables, &own.reads), expr.clone());
        let stride = strides.of(&mut asked);
        (stride != Stride::Other).then_some((asked, stride, strides.is_fine))
    }

    /// `asked` is what runs, and `written` has its parts as the user wrote them.
    fn code_of(&self, asked: Expr, written: &Expr, uses: &Uses) -> KeptCode {
        KeptCode::of_expr(asked, uses.of_part(written, self.variables), false)
    }

    /// The statements of a body, none of which the block runs, and the variables of its `pattern`.
    fn open(
        &mut self,
        pattern: &syn::Pat,
        statements: &[Stmt],
        uses: &Uses,
    ) -> Option<(Vec<Var>, Vec<Node>)> {
        let (first, scope) = (self.variables.next(), self.variables.scope_of(&uses.reads));
        let mut opener = Opener::new(std::mem::take(self.variables), scope, false);
        let bound = opener.bind(pattern, false);
        let nodes = opener.block(statements.to_vec());
        *self.variables = opener.variables;
        let mut nodes = nodes?;
        (first..self.variables.next()).for_each(|var| self.variables[var].is_uniform = false);
        self.mentions.resize(self.variables.next(), 0);
        for node in &mut nodes {
            let own = node.reads().into_iter().filter(|&var| var >= first);
            own.for_each(|var| self.mentions[var] += 1);
            let Node::Code(code) = node else { return None };
            (!matches!(code.statement, Stmt::Item(_))).then_some(())?;
            code.is_uniform = false;
        }
        Some((bound, nodes))
    }

    fn guard(&mut self, branch: &syn::ExprIf, uses: &Uses) -> Option<Node> {
        let (asked, Stride::Zero, false) = self.question(&branch.cond, uses)? else { return None };
        let test = self.code_of(asked, &branch.cond, uses);
        branch.else_branch.is_none().then_some(())?;
        let differs = test.uses.knows_thread || !self.variables.are_uniform(&test.uses.reads);
        if let [Stmt::Expr(Expr::Return(syn::ExprReturn { expr: None, .. }), _)] =
            branch.then_branch.stmts[..]
        {
            return Some(Node::Retire(test));
        }
        let (_, mut body) = self.open(&parse_quote!(_), &branch.then_branch.stmts, uses)?;
        self.nodes(&mut body);
        (differs || body.iter().any(|node| !matches!(node, Node::Code(_))))
            .then_some(Node::Guard { test, body })
    }
}

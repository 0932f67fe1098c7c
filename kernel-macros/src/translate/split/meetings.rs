//! The calls at which threads wait for each other, and how they are lifted out of expressions.

use super::open::Opener;
use super::positions::{bare, library_function, plain_name};
use super::tree::{Meeting, Node};
use super::uses::Uses;
use super::variables::{Borrowing, Kind, Var};
use crate::syntax::mentions;
use crate::translate::body::is_assignment;
use crate::translate::names::listed;
use quote::ToTokens;
use syn::{BinOp, Expr, Ident, parse_quote};

#[derive(Clone, Copy)]
pub struct Shape {
    /// How many of its arguments are each thread's own. One more may be a way of combining.
    values: usize,
    is_of_block: bool,
    is_result_uniform: bool,
}

fn shape(name: &Ident, arguments: usize, is_of_block: bool) -> Option<Shape> {
    let (values, combines) = match name.to_string().as_str() {
        "sum" | "min" | "max" | "inclusive_sum" | "exclusive_sum" => (1, false),
        "reduce" | "inclusive_scan" => (1, true),
        "exclusive_scan" => (2, true),
        _ if is_of_block => return None,
        "sync" => (0, false),
        "ballot" | "any" | "all" | "broadcast" => (1, false),
        "shuffle" | "shuffle_up" | "shuffle_down" | "shuffle_xor" => (2, false),
        _ => return None,
    };
    let is_result_uniform = is_of_block && listed("sum min max reduce", name);
    (arguments == values + usize::from(combines)).then_some(Shape {
        values,
        is_of_block,
        is_result_uniform,
    })
}

pub fn of_call(call: &syn::ExprCall) -> Option<Shape> {
    let values = call.args.len();
    if let Some(name) = library_function(call, None) {
        let names = ["sync_threads", "sync_threads_count sync_threads_any sync_threads_all"];
        let shape = Shape { values, is_of_block: true, is_result_uniform: true };
        return listed(names.get(values)?, name).then_some(shape);
    }
    let of = |module| shape(library_function(call, Some(module))?, values, module == "block");
    of("block").or_else(|| of("warp"))
}

pub fn is_part(expr: &Expr) -> bool {
    matches!(bare(expr), Expr::Call(call) if library_function(call, Some("warp")).is_some_and(|name| name == "part"))
}

/// `names_part` is whether the receiver is a variable that holds a part of a warp.
pub fn of_method(call: &syn::ExprMethodCall, names_part: bool) -> Option<Shape> {
    (names_part || is_part(&call.receiver)).then(|| shape(&call.method, call.args.len(), false))?
}

pub fn may_be_in(body: &syn::Block) -> bool {
    let is_hint =
        |word: &Ident| listed("block warp", word) || word.to_string().starts_with("sync_threads");
    mentions(body.to_token_stream(), &|word, _| is_hint(word))
}

/// Whether it is written as a range, perhaps with a step or reversed.
pub fn is_range(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Range(_) => true,
        Expr::MethodCall(call) => listed("step_by rev", &call.method) && is_range(&call.receiver),
        _ => false,
    }
}

impl Opener {
    /// Moves each meeting that `expr` is sure to come to into `nodes`, and leaves its result's name.
    ///
    /// What Rust evaluates before a meeting then runs after it, so those operands must be `inert`.
    pub(super) fn lift(
        &mut self,
        expr: &mut Expr,
        inert: &mut Inert,
        nodes: &mut Vec<Node>,
    ) -> Option<()> {
        let uses = self.uses_of(expr);
        if !uses.meets {
            inert.is_broken |=
                uses.has_effects || !uses.accesses.is_empty() || !uses.changes.is_empty();
            inert.reads.extend(uses.reads);
            return Some(());
        } else if let Some(shape) = self.shape_of(expr) {
            return self.lift_meeting(expr, shape, inert, nodes);
        }
        let operands: Vec<&mut Expr> = match expr {
            Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::Unary(syn::ExprUnary { expr, .. })
            | Expr::Cast(syn::ExprCast { expr, .. })
            | Expr::Reference(syn::ExprReference { expr, .. })
            | Expr::Field(syn::ExprField { base: expr, .. })
            | Expr::Assign(syn::ExprAssign { right: expr, .. }) => vec![expr],
            Expr::Binary(syn::ExprBinary { op, right, .. }) if is_assignment(op) => vec![right],
            Expr::Binary(syn::ExprBinary { op: BinOp::And(_) | BinOp::Or(_), left, .. }) => {
                vec![left]
            }
            Expr::Binary(syn::ExprBinary { left, right, .. }) => {
                let of_left = self.uses_of(left);
                if !of_left.meets && (of_left.has_effects || !of_left.accesses.is_empty()) {
                    inert.allows(&of_left)?;
                    self.set_aside(left, nodes)?;
                }
                vec![left, right]
            }
            Expr::Index(index) => vec![&mut index.expr, &mut index.index],
            Expr::Range(range) => {
                range.start.iter_mut().chain(&mut range.end).map(|end| &mut **end).collect()
            }
            Expr::MethodCall(call) => {
                std::iter::once(&mut *call.receiver).chain(&mut call.args).collect()
            }
            Expr::Call(syn::ExprCall { args: elems, .. })
            | Expr::Tuple(syn::ExprTuple { elems, .. })
            | Expr::Array(syn::ExprArray { elems, .. }) => elems.iter_mut().collect(),
            Expr::Struct(literal) => {
                literal.fields.iter_mut().map(|field| &mut field.expr).collect()
            }
            Expr::If(_) | Expr::Match(_) | Expr::Block(_) | Expr::Unsafe(_) => {
                inert.allows(&uses)?;
                return self.open_value(expr, nodes);
            }
            _ => return None,
        };
        operands.into_iter().try_for_each(|operand| self.lift(operand, inert, nodes))
    }

    fn shape_of(&self, expr: &Expr) -> Option<Shape> {
        match expr {
            Expr::Call(call) => of_call(call),
            Expr::MethodCall(call) => {
                let receiver = plain_name(&call.receiver).map(|name| self.scope.candidates(name));
                let is_part = |var: Var| matches!(self.variables[var].kind, Kind::Part);
                of_method(
                    call,
                    matches!(receiver.as_deref(), Some(&[(_, _, &var)]) if is_part(var)),
                )
            }
            _ => None,
        }
    }

    fn lift_meeting(
        &mut self,
        expr: &mut Expr,
        shape: Shape,
        inert: &Inert,
        nodes: &mut Vec<Node>,
    ) -> Option<()> {
        inert.allows(&self.uses_of(expr))?;
        let Shape { values, is_of_block, is_result_uniform } = shape;
        let (mut call, mut rest) = (std::mem::replace(expr, parse_quote!(())), Vec::new());
        let all = match &mut call {
            Expr::MethodCall(call) => {
                if plain_name(&call.receiver).is_none() {
                    self.set_aside(&mut call.receiver, nodes)?;
                }
                rest.push((*call.receiver).clone());
                &mut call.args
            }
            Expr::Call(call) => &mut call.args,
            _ => return None,
        };
        if values == 0 {
            nodes.push(Node::Barrier { is_of_block });
            return Some(());
        }
        let mut arguments = Vec::new();
        for argument in all.iter().take(values) {
            let var = self.set_aside(&mut argument.clone(), nodes)?;
            // Only a second argument may be passed as one value for all.
            self.variables[var].is_uniform &= !arguments.is_empty();
            (self.variables[var].is_pinned, self.variables[var].borrowing) =
                (true, Borrowing::Never);
            arguments.push(var);
        }
        for combine in all.iter().skip(values) {
            matches!(bare(combine), Expr::Closure(_) | Expr::Path(_) | Expr::Reference(_))
                .then_some(())?;
            rest.push(combine.clone());
        }
        let uses = self.uses_of(&parse_quote!((#(#rest,)*)));
        (!uses.meets && !uses.is_unfit && !uses.knows_thread && uses.changes.is_empty())
            .then_some(())?;
        let name = self.variables.fresh_name();
        let result = self.variables.declare(&mut self.scope, &name, false);
        (self.variables[result].is_uniform, self.variables[result].borrowing) =
            (is_result_uniform, Borrowing::Never);
        nodes.push(Node::Meeting(Meeting { call, arguments, uses, result, is_of_block }));
        *expr = parse_quote!(#name);
        Some(())
    }
}

/// What has been evaluated so far in a statement.
#[derive(Default)]
pub struct Inert {
    is_broken: bool,
    reads: Vec<Var>,
}

impl Inert {
    /// Whether all that can wait until after something that has these `uses`.
    fn allows(&self, uses: &Uses) -> Option<()> {
        (!self.is_broken && !self.reads.iter().any(|var| uses.changes.contains(var))).then_some(())
    }
}

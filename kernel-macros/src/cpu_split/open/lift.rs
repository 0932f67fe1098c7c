//! Lifts collectives out of the expressions that they are in.

use super::Opener;
use super::operands::{Inert, parts_of};
use crate::cpu_split::assumptions::Assumption;
use crate::cpu_split::collectives::{CollectiveShape, of_call, of_method};
use crate::cpu_split::expected::Expected;
use crate::cpu_split::positions::root;
use crate::cpu_split::tree::{Collective, Node};
use crate::cpu_split::variables::{Borrowing, Referent, Var};
use crate::known::names::is_numeric_method;
use crate::syntax::{bare, callee, end, is_assignment, start, variable_name};
use syn::{BinOp, Expr, parse_quote, parse_quote_spanned};

impl Opener {
    /// Moves each collective that `expr` is sure to reach into `nodes`, and leaves its result's name.
    pub(super) fn lift(
        &mut self,
        expr: &mut Expr,
        expected: Expected,
        inert: &mut Inert,
        nodes: &mut Vec<Node>,
    ) -> Option<()> {
        let uses = self.uses_of(expr);
        if !uses.has_collective {
            return Some(());
        } else if let Some(shape) = self.shape_of(expr) {
            // A barrier has no value, but a function of the user's with its name may.
            (shape.values > 0).then_some(())?;
            return self.lift_collective(expr, shape, inert, nodes);
        }
        if let Expr::Binary(syn::ExprBinary { left: first, .. })
        | Expr::Index(syn::ExprIndex { expr: first, .. }) = expr
            && self.uses_of(first).has_collective
        {
            // A panic is reported where the first operand starts.
            **first = parse_quote_spanned!(start(first)=> (#first));
        }
        // Such a first operand is often a borrow, which no slot can hold.
        let may_not_be_copy = |it: &Expr| root(it).is_some() && !self.is_number(it);
        let is_first_borrowed = match &*expr {
            Expr::MethodCall(call) => {
                !is_numeric_method(&call.method) || may_not_be_copy(&call.receiver)
            }
            Expr::Binary(binary) => is_comparison(binary.op) && may_not_be_copy(&binary.left),
            _ => matches!(expr, Expr::Index(_)),
        };
        let expected = self.expected_of_operands(expr, expected);
        let operands: Vec<&mut Expr> = match expr {
            Expr::Cast(cast) if ends_in_literal(&cast.expr) => return None,
            Expr::Call(call) if callee(call).is_none() => return None,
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
            Expr::Binary(syn::ExprBinary { left, right, .. }) => vec![left, right],
            Expr::Index(index) => vec![&mut index.expr, &mut index.index],
            Expr::MethodCall(call) => {
                std::iter::once(&mut *call.receiver).chain(&mut call.args).collect()
            }
            Expr::Call(call) => call.args.iter_mut().collect(),
            Expr::If(_) | Expr::Match(_) | Expr::Block(_) | Expr::Unsafe(_) => {
                self.overtake(inert, &uses)?;
                return self.open_value(expr, expected[0], nodes);
            }
            other => parts_of(other)?,
        };
        let last = operands.iter().rposition(|operand| self.uses_of(operand).has_collective)?;
        for (index, operand) in operands.into_iter().enumerate().take(last + 1) {
            let expected = expected[index.min(1)];
            self.lift(operand, expected, inert, nodes)?;
            if index < last {
                self.precede(operand, index > 0 || !is_first_borrowed, expected, inert, nodes)?;
            }
        }
        Some(())
    }

    /// Of the first operand that [`Self::lift`] finds, and of the others.
    pub(super) fn expected_of_operands(&self, expr: &Expr, own: Expected) -> [Expected; 2] {
        use Expected::{Nothing, Number, Unknown};
        let like = |other| if self.is_number(other) { Number } else { Unknown };
        match expr {
            Expr::Unary(_) | Expr::Field(_) | Expr::Index(_) => [Nothing; 2],
            Expr::Cast(cast) => [Expected::of_type(&cast.ty); 2],
            Expr::Assign(assign) => [like(&assign.left); 2],
            Expr::Binary(binary) if is_assignment(&binary.op) => [like(&binary.left); 2],
            Expr::Binary(binary) => [Nothing, like(&binary.left)],
            Expr::MethodCall(_) => [Nothing, like(expr)],
            Expr::Call(_) => [like(expr); 2],
            Expr::Struct(_) => [Unknown; 2],
            Expr::Array(_) if own == Nothing => [Nothing, Unknown],
            _ => [own; 2],
        }
    }

    pub(super) fn shape_of(&self, expr: &Expr) -> Option<CollectiveShape> {
        match expr {
            Expr::Call(call) => of_call(call),
            Expr::MethodCall(call) => {
                let receiver = variable_name(&call.receiver).and_then(|name| self.variable(name));
                let is_part = |var: Var| matches!(self.variables[var].referent, Referent::WarpPart);
                of_method(call, receiver.is_some_and(is_part))
            }
            _ => None,
        }
    }

    pub(super) fn lift_collective(
        &mut self,
        expr: &mut Expr,
        shape: CollectiveShape,
        inert: &Inert,
        nodes: &mut Vec<Node>,
    ) -> Option<()> {
        self.overtake(inert, &self.uses_of(expr))?;
        let CollectiveShape { values, is_of_block, is_result_uniform } = shape;
        self.variables.assumptions.push(Assumption::of_collective(expr, is_of_block)?);
        let (mut call, mut rest) = (std::mem::replace(expr, parse_quote!(())), Vec::new());
        // The statement then ends where it did, so an error about it is the original's.
        let end = end(&call)?;
        let all = match &mut call {
            Expr::MethodCall(call) => {
                if variable_name(&call.receiver).is_none() {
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
            let function = if let Expr::Reference(it) = bare(combine) { &it.expr } else { combine };
            matches!(bare(function), Expr::Closure(_) | Expr::Path(_)).then_some(())?;
            rest.push(combine.clone());
        }
        let uses = self.uses_of(&parse_quote!((#(#rest,)*)));
        (!uses.has_collective && !uses.is_unfit && !uses.knows_thread && uses.changes.is_empty())
            .then_some(())?;
        let name = self.variables.fresh_name();
        let result = self.variables.declare(&mut self.scope, &name, false);
        let variable = &mut self.variables[result];
        (variable.is_uniform, variable.is_number) = (is_result_uniform, true);
        variable.borrowing = Borrowing::Never;
        nodes.push(Node::Collective(Collective { call, arguments, uses, result, is_of_block }));
        *expr = parse_quote_spanned!(end=> (#name));
        Some(())
    }
}

fn is_comparison(op: BinOp) -> bool {
    use BinOp::{Eq, Ge, Gt, Le, Lt, Ne};
    matches!(op, Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_))
}

/// Whether a cast of `expr` would give its type to a literal, which in a `let` has its default.
fn ends_in_literal(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Unary(unary) => ends_in_literal(&unary.expr),
        Expr::Block(syn::ExprBlock { block, .. }) | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => {
            matches!(block.stmts.last(), Some(syn::Stmt::Expr(value, None)) if ends_in_literal(value))
        }
        other => matches!(other, Expr::Lit(_)),
    }
}

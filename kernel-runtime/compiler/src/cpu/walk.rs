//! Visits the expressions of a template.

use crate::listing::Listing;
use crate::template::{Expr, Location, Stmt};

/// It is given each expression, and the position of the innermost that has one.
type Visit<'a> = &'a mut dyn FnMut(&Expr, Location);

pub(super) fn each_expr(stmts: &[Stmt], visit: Visit<'_>) {
    for stmt in stmts {
        let (expr, blocks): (_, [&[Stmt]; 2]) = match stmt {
            Stmt::Line(_) | Stmt::Break | Stmt::Continue | Stmt::Goto(_) => continue,
            Stmt::Let(_, value) => (value.as_ref(), [&[], &[]]),
            Stmt::Alias(_, expr) | Stmt::Expr(expr) | Stmt::Return(expr) => {
                (Some(expr), [&[], &[]])
            }
            Stmt::If(condition, then, otherwise) => (Some(condition), [then, otherwise]),
            Stmt::Loop(body) | Stmt::Labelled(body, _) => (None, [body, &[]]),
            Stmt::For(for_loop) => (Some(&for_loop.source), [&for_loop.body, &[]]),
        };
        expr.inspect(|expr| within(expr, Location::default(), visit));
        blocks.iter().each(|block| each_expr(block, visit));
    }
}

/// Whether an expression, or any part of it, passes the `test`.
pub(super) fn any(expr: &Expr, test: &dyn Fn(&Expr) -> bool) -> bool {
    let mut found = false;
    within(expr, Location::default(), &mut |part, _| found |= test(part));
    found
}

fn within(expr: &Expr, at: Location, visit: Visit<'_>) {
    visit(expr, at);
    match expr {
        Expr::At(at, inner) => within(inner, *at, visit),
        Expr::Closure(closure) => each_expr(&closure.function.body, visit),
        Expr::Local(_) | Expr::Number(_) | Expr::Bool(_) | Expr::Unit | Expr::Constant(_) => {}
        Expr::Block(stmts, value) => {
            each_expr(stmts, visit);
            within(value, at, visit);
        }
        Expr::Cast(_, inner)
        | Expr::Unary(_, _, inner)
        | Expr::Deref(inner)
        | Expr::Borrow(_, inner)
        | Expr::Field(inner, _)
        | Expr::Repeat(_, inner) => within(inner, at, visit),
        Expr::Binary(_, _, left, right) => {
            within(left, at, visit);
            within(right, at, visit);
        }
        Expr::Index(indexing) => {
            within(&indexing.base, at, visit);
            within(&indexing.index, at, visit);
        }
        Expr::Choice(_, all)
        | Expr::Call(_, all)
        | Expr::Method(_, all)
        | Expr::Array(_, all)
        | Expr::Builtin(_, all) => all.iter().each(|operand| within(operand, at, visit)),
        Expr::CallValue(_, function, arguments) => {
            arguments.iter().each(|argument| within(argument, at, visit));
            within(function, at, visit);
        }
        Expr::Record(record) => {
            record.fields.iter().each(|(_, field)| within(field, at, visit));
            record.rest.iter().each(|rest| within(rest, at, visit));
        }
    }
}

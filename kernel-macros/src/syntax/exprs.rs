//! Small questions about expressions as they are written.

use super::Ast;
use proc_macro2::{Ident, Span};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprCall, Path, Type};

/// Looks through the invisible parentheses that `macro_rules!` puts around an expression.
pub fn ungroup_expr(expression: &Expr) -> &Expr {
    match expression {
        Expr::Group(group) => ungroup_expr(&group.expr),
        other => other,
    }
}

pub fn bare(mut expr: &Expr) -> &Expr {
    while let Expr::Paren(inner) = expr {
        expr = &inner.expr;
    }
    expr
}

pub fn variable_name(expr: &Expr) -> Option<&Ident> {
    if let Expr::Path(path) = bare(expr) { path.path.get_ident() } else { None }
}

pub fn callee(call: &ExprCall) -> Option<&Path> {
    if let Expr::Path(function) = &*call.func { Some(&function.path) } else { None }
}

/// The span of an expression's first token, found without printing the whole expression.
pub fn start(expr: &Expr) -> Span {
    match expr {
        Expr::Assign(syn::ExprAssign { left: first, .. })
        | Expr::Binary(syn::ExprBinary { left: first, .. })
        | Expr::Call(syn::ExprCall { func: first, .. })
        | Expr::Cast(syn::ExprCast { expr: first, .. })
        | Expr::Field(syn::ExprField { base: first, .. })
        | Expr::Index(syn::ExprIndex { expr: first, .. })
        | Expr::MethodCall(syn::ExprMethodCall { receiver: first, .. })
        | Expr::Try(syn::ExprTry { expr: first, .. }) => start(first),
        Expr::Block(block) => block.block.brace_token.span.open(),
        Expr::Closure(closure) => closure.or1_token.span,
        Expr::ForLoop(for_loop) => for_loop.for_token.span,
        Expr::If(branch) => branch.if_token.span,
        Expr::Loop(endless) => endless.loop_token.span,
        Expr::Match(cases) => cases.match_token.span,
        Expr::Paren(inner) => inner.paren_token.span.open(),
        Expr::Reference(reference) => reference.and_token.span,
        Expr::Unary(unary) => unary.op.span(),
        Expr::While(repeat) => repeat.while_token.span,
        _ => expr.span(),
    }
}

/// The span of its last token.
pub fn end(expr: &Expr) -> Option<Span> {
    expr.to_token_stream().into_iter().last().map(|token| token.span())
}

pub fn member_name(member: &syn::Member) -> String {
    match member {
        syn::Member::Named(name) => name.unraw().to_string(),
        syn::Member::Unnamed(index) => index.index.to_string(),
    }
}

/// Whether it is a block, a branch or a loop.
pub fn is_block_like(expr: &Expr) -> bool {
    use Expr::{Block, ForLoop, If, Loop, Match, Unsafe, While};
    matches!(expr, Block(_) | Unsafe(_) | If(_) | Match(_) | Loop(_) | While(_) | ForLoop(_))
}

/// Whether it is `+=` or the like.
pub fn is_assignment(operator: &BinOp) -> bool {
    use syn::BinOp::*;
    matches!(operator, AddAssign(_) | SubAssign(_) | MulAssign(_) | DivAssign(_) | RemAssign(_))
        || matches!(operator, BitAndAssign(_) | BitOrAssign(_) | BitXorAssign(_))
        || matches!(operator, ShlAssign(_) | ShrAssign(_))
}

/// Removes the invisible brackets that `macro_rules!` puts around an `$expression`. rustc ignores
/// them in a macro's output, so syn must write real ones where they matter.
pub fn remove_groups(root: Ast) {
    root.top_down(&mut |node| {
        match node {
            Ast::Expr(expr) => {
                while let Expr::Group(group) = expr {
                    *expr = std::mem::replace(&mut *group.expr, Expr::PLACEHOLDER);
                }
            }
            Ast::Type(ty) => {
                while let Type::Group(group) = ty {
                    *ty = (*group.elem).clone();
                }
            }
            _ => {}
        }
        true
    });
}

/// The parts of the left side of `(a, b) = …` and the like.
pub fn assignees(left: &Expr) -> Option<Vec<&Expr>> {
    match bare(left) {
        Expr::Tuple(syn::ExprTuple { elems, .. })
        | Expr::Array(syn::ExprArray { elems, .. })
        | Expr::Call(syn::ExprCall { args: elems, .. }) => Some(elems.iter().collect()),
        Expr::Struct(literal) => Some(literal.fields.iter().map(|field| &field.expr).collect()),
        _ => None,
    }
}

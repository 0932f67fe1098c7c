//! Which expressions can be moved into a `let` of their own, away from the type that is expected.
//!
//! rustc passes that type inwards. It gives a closure its signature, and coerces the references in
//! `Some(&array)` or in the arms of an `if`. Numbers need none of that: inference alone settles them.

use super::positions::{cell_access, is_constructor, position};
use super::variables::{Referent, Variables};
use crate::known::names::{is_numeric_method, is_primitive};
use crate::syntax::{bare, callee, qualifier, ungroup, variable_name};
use proc_macro2::Ident;
use syn::{Expr, Lit, Pat, Stmt, Type, UnOp};

/// What the surroundings of an expression ask of its type.
#[derive(Clone, Copy, PartialEq)]
pub enum Expected {
    Nothing,
    /// See [`Numbers`].
    Number,
    Unknown,
}

impl Expected {
    pub fn of_type(ty: &Type) -> Self {
        match ungroup(ty) {
            Type::Path(name) if name.path.get_ident().is_some_and(is_primitive) => Self::Number,
            _ => Self::Unknown,
        }
    }

    pub fn of_pattern(pattern: &Pat) -> Self {
        if let Pat::Type(typed) = pattern { Self::of_type(&typed.ty) } else { Self::Nothing }
    }
}

/// Recognises *numbers*: scalars, elements of buffers, and tuples and arrays of those.
pub struct Numbers<'a> {
    pub variables: &'a Variables,
    pub resolve: &'a dyn Fn(&Ident) -> Option<usize>,
}

impl Numbers<'_> {
    pub fn has(&self, expr: &Expr) -> bool {
        let variable = |expr| Some(&self.variables[(self.resolve)(variable_name(expr)?)?]);
        match bare(expr) {
            Expr::Lit(it) => !matches!(it.lit, Lit::Str(_) | Lit::ByteStr(_) | Lit::CStr(_)),
            Expr::Binary(_) => true,
            Expr::Cast(cast) => Expected::of_type(&cast.ty) == Expected::Number,
            Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr: cell, .. }) => {
                matches!(bare(cell), Expr::Call(call) if cell_access(call).is_some())
            }
            Expr::Unary(_) => true,
            Expr::Path(_) => variable(expr).is_some_and(|it| it.is_number),
            Expr::Index(index) if matches!(bare(&index.index), Expr::Range(_)) => false,
            Expr::Index(syn::ExprIndex { expr: whole, .. }) => {
                self.has(whole)
                    || variable(whole).is_some_and(|it| matches!(it.referent, Referent::Input))
            }
            Expr::Field(field) => self.has(&field.base),
            Expr::Repeat(repeat) => self.has(&repeat.expr),
            Expr::Tuple(syn::ExprTuple { elems, .. })
            | Expr::Array(syn::ExprArray { elems, .. }) => elems.iter().all(|part| self.has(part)),
            Expr::MethodCall(call) => {
                call.method == "len" || is_numeric_method(&call.method) && self.has(&call.receiver)
            }
            Expr::Call(call) => {
                position(call).is_some()
                    || callee(call).and_then(qualifier).is_some_and(is_primitive)
            }
            Expr::If(branch) => {
                self.ends(&branch.then_branch)
                    || branch.else_branch.as_ref().is_some_and(|(_, arm)| self.has(arm))
            }
            Expr::Block(block) => self.ends(&block.block),
            _ => false,
        }
    }

    fn ends(&self, block: &syn::Block) -> bool {
        matches!(&block.stmts[..], [Stmt::Expr(value, None)] if self.has(value))
    }

    /// Whether `expr` means the same in a `let` with no type.
    pub fn can_move(&self, expr: &Expr, expected: Expected) -> bool {
        expected != Expected::Unknown
            || self.has(expr)
            || match bare(expr) {
                Expr::Path(_) | Expr::Field(_) | Expr::Index(_) | Expr::Unary(_) => true,
                Expr::Call(call) if is_constructor(call) => call.args.iter().all(|it| self.has(it)),
                Expr::Call(syn::ExprCall { args, .. })
                | Expr::MethodCall(syn::ExprMethodCall { args, .. }) => args
                    .iter()
                    .all(|it| matches!(it, Expr::Reference(_)) || self.can_move(it, expected)),
                Expr::Struct(literal) => literal.fields.iter().all(|field| self.has(&field.expr)),
                _ => false,
            }
    }
}

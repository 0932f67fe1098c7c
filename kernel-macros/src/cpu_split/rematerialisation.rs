//! *Rematerialisation*, or `remat`: each thread loop repeats a variable's `let`.
//!
//! A variable that follows from the thread's position is better recomputed than stored, since LLVM
//! then sees that neighbouring threads touch neighbouring elements.

use super::declarations::is_name;
use super::strides::{Stride, Strides};
use super::tree::KeptCode;
use super::variables::Variables;
use crate::known::names::is_numeric_method;
use crate::syntax::{bare, listed};
use std::rc::Rc;
use syn::{Expr, Stmt};

pub struct Remat {
    pub code: KeptCode,
    pub stride: Stride,
    /// As [`Strides::of`] has rewritten it, unless the stride is `Other`.
    pub for_ranges: Stmt,
    pub is_fine: bool,
}

/// Has the variables that `code` declares rematerialised, if they can be.
pub fn add(code: &KeptCode, variables: &mut Variables) -> Option<()> {
    let (Stmt::Local(local), uses) = (&code.statement, &code.uses) else { return None };
    let (value, is_whole) = (code.value()?, is_name(&local.pat));
    let is_fixed = |&var: &usize| {
        let variable = &variables[var];
        // The block's own variable must still go by its name where the `let` is repeated.
        let is_hidden = variable.is_uniform
            && variable.shadows.iter().any(|&later| variables[later].is_uniform);
        (!variable.is_mut || variable.is_never_changed) && !is_hidden && !variable.is_fleeting
    };
    let is_pure = !uses.has_effects && !uses.calls && !uses.has_shared && uses.accesses.is_empty();
    let is_wanted = code.declares.iter().all(|var| is_fixed(var) && !variables[*var].is_pinned);
    (!code.is_uniform && is_pure && is_wanted && uses.reads.iter().all(is_fixed)).then_some(())?;
    let is_item_hidden = uses.items.iter().any(|name| variables.block_has(name));
    // Each copy of a closure would have a type of its own.
    let can_repeat = variables.can_repeat(local) && !is_item_hidden && !uses.has_closure;
    (local.init.as_ref()?.diverge.is_none() && can_repeat).then_some(())?;

    let (mut strides, mut for_ranges) = (Strides::new(variables, &uses.reads), local.clone());
    let stride = strides.of(&mut for_ranges.init.as_mut()?.expr);
    let stride = if is_whole || stride == Stride::Zero { stride } else { Stride::Other };
    let is_known = |&var: &usize| variables[var].is_uniform || variables[var].remat.is_some();
    let is_borrow = match bare(value) {
        Expr::MethodCall(call) => listed("row as_vectors split_at", &call.method),
        other => matches!(other, Expr::Reference(_)),
    };
    (is_borrow || uses.reads.iter().all(is_known) && (stride != Stride::Other || is_cheap(value)))
        .then_some(())?;
    let for_ranges =
        if stride == Stride::Other { code.statement.clone() } else { Stmt::Local(for_ranges) };
    let remat = Rc::new(Remat { code: code.clone(), stride, for_ranges, is_fine: strides.is_fine });
    code.declares.iter().for_each(|&var| variables[var].remat = Some(Rc::clone(&remat)));
    Some(())
}

/// Whether it is only arithmetic.
fn is_cheap(value: &Expr) -> bool {
    match bare(value) {
        Expr::Lit(_) | Expr::Path(_) => true,
        Expr::Call(call) => call.args.is_empty(),
        Expr::MethodCall(call) => {
            call.args.is_empty() && !is_numeric_method(&call.method) && is_cheap(&call.receiver)
        }
        Expr::Binary(binary) => is_cheap(&binary.left) && is_cheap(&binary.right),
        Expr::Field(syn::ExprField { base: inner, .. })
        | Expr::Cast(syn::ExprCast { expr: inner, .. })
        | Expr::Unary(syn::ExprUnary { expr: inner, .. }) => is_cheap(inner),
        Expr::Tuple(tuple) => tuple.elems.iter().all(is_cheap),
        _ => false,
    }
}

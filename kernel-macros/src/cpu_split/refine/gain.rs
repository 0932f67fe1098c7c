//! Whether a loop with the same bounds for all threads is faster if they take each round together.
//!
//! It is if they would each stride through an input, or if a round is arithmetic that can be
//! vectorised, unless the loop is so small that LLVM unrolls it and vectorises the whole.

use super::iteration::Arithmetic;
use crate::cpu_split::positions::root;
use crate::cpu_split::rematerialisation::{self, Remat};
use crate::cpu_split::strides::{Stride, Strides};
use crate::cpu_split::tree::KeptCode;
use crate::cpu_split::variables::{Referent, Var, Variables};
use crate::syntax::{Ast, bare, variable_name};
use std::rc::Rc;
use syn::{BinOp, Expr};

/// A round with so many products is too large to unroll.
const MANY_PRODUCTS: usize = 4;

/// `index` is the loop's variable. A loop that gains also shows, by its indices, that it is a `usize`.
pub fn gains_in_step(
    mut variables: Variables,
    index: Var,
    body: &[KeptCode],
    plan: &KeptCode,
) -> bool {
    let (code, for_ranges) = (plan.clone(), plan.statement.clone());
    variables[index].remat =
        Some(Rc::new(Remat { code, stride: Stride::Zero, for_ranges, is_fine: false }));
    let (mut found, mut arithmetic) = (IndexPatterns::default(), Arithmetic::default());
    for code in body {
        let mut statement = code.statement.clone();
        let mut indices = Indices { variables: &variables, code, index, found: &mut found };
        Ast::Stmt(&mut statement).bottom_up(&mut |node| indices.note(node));
        arithmetic.add(Ast::Stmt(&mut statement));
        rematerialisation::add(code, &mut variables);
    }
    let has_fixed_bounds = plan.uses.reads.is_empty() && plan.uses.positions.is_empty();
    let is_worth_vectors = !arithmetic.has_more
        && !arithmetic.has_branches
        && body.iter().all(|code| !code.uses.has_effects)
        && (!has_fixed_bounds || arithmetic.products >= MANY_PRODUCTS);
    !found.scatters && (found.strides || found.counts && is_worth_vectors)
}

#[derive(Default)]
struct IndexPatterns {
    /// The loop's variable is a term of an index.
    counts: bool,
    /// It is a factor, in an index into an input at which neighbours read neighbouring elements.
    strides: bool,
    /// Neighbours read elements that are far apart.
    scatters: bool,
}

struct Indices<'a> {
    variables: &'a Variables,
    code: &'a KeptCode,
    index: Var,
    found: &'a mut IndexPatterns,
}

impl Indices<'_> {
    /// If sums and products lead from `expr` to the loop's variable, whether any is a product.
    fn way_to_index(&self, expr: &Expr) -> Option<bool> {
        match bare(expr) {
            Expr::Binary(syn::ExprBinary {
                left,
                op: op @ (BinOp::Add(_) | BinOp::Mul(_)),
                right,
                ..
            }) => Some(
                self.way_to_index(left).or(self.way_to_index(right))?
                    || matches!(op, BinOp::Mul(_)),
            ),
            other => {
                let var = self.variables.named(&self.code.uses.reads, variable_name(other)?)?;
                (var == self.index && !self.code.uses.hides.contains(&var)).then_some(false)
            }
        }
    }

    fn note(&mut self, node: Ast) {
        let Ast::Expr(Expr::Index(access)) = node else { return };
        let (variables, reads) = (self.variables, &self.code.uses.reads);
        let array = root(&access.expr).and_then(|name| variables.named(reads, name));
        let referent = array.map(|var| &variables[var].referent);
        if let Some(Referent::Input | Referent::Shared(_)) = referent {
            let (stride, way) = (
                Strides::new(variables, reads).of(&mut access.index.clone()),
                self.way_to_index(&access.index),
            );
            self.found.scatters |= stride == Stride::Other;
            self.found.counts |= way.is_some();
            self.found.strides |= way == Some(true)
                && stride == Stride::One
                && matches!(referent, Some(Referent::Input));
        }
    }
}

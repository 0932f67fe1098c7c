//! Lets `y[i] += v` work on a slice or a view of cells, by following such things by name.

mod adaptors;
mod address;
mod call;
mod copies;
mod emit;
mod held;
mod items;
mod nested;
mod pattern;
mod place;
mod visit;
mod written;

use crate::syntax::{Ast, Errors, Scope, last_segment, remove_groups};
use held::{Held, Loan};
use syn::visit_mut::VisitMut;
use syn::{Attribute, parse_quote};

struct CellRewriter<'a> {
    scope: Scope<Held>,
    has_rewritten: bool,
    errors: &'a mut Errors,
}

/// Rewrites each access to a parameter that holds cells, and to what is taken from it.
/// Returns the attribute that the function then needs.
pub fn rewrite(
    sig: &syn::Signature,
    block: &mut syn::Block,
    is_kernel: bool,
    errors: &mut Errors,
) -> Option<Attribute> {
    remove_groups(Ast::Block(block));
    nested::mark_if_needed(block);
    super::unroll::rewrite(block, errors);
    let mut rewriter = CellRewriter { scope: Scope::new(), has_rewritten: false, errors };
    for input in &sig.inputs {
        if let syn::FnArg::Typed(typed) = input {
            let may_hold_cells = is_kernel && last_segment(&typed.ty).is_some();
            let held = match Held::of_type(&typed.ty) {
                Held::Plain if may_hold_cells => Held::Argument,
                held => held,
            };
            rewriter.bind(&mut typed.pat.clone(), &held);
        }
    }
    rewriter.visit_block_mut(block);
    // Cells are written through shared borrows, and cannot be matched by slice patterns.
    rewriter
        .has_rewritten
        .then(|| parse_quote!(#[allow(unused_mut, clippy::explicit_auto_deref, clippy::needless_borrow, clippy::needless_range_loop, clippy::index_refutable_slice)]))
}

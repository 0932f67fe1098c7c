//! Pointers to elements, which must not be pointers to copies.

use super::place::release;
use super::{CellRewriter, Held, Loan, emit};
use crate::syntax::{last, listed, qualifier};
use quote::ToTokens;
use syn::Expr;

pub const NO_ADDRESS: &str = "this is a copy of an output's element, and has another address: compare \
    indices, or write `&raw const y[i]`";

impl CellRewriter<'_> {
    /// Rewrites `&raw mut y[i]`, or a reference that is to become a pointer.
    pub(super) fn address(&mut self, pointer: &mut Expr) {
        let written = pointer.to_token_stream();
        let (place, is_mut) = match pointer {
            Expr::Paren(inner) => return self.address(&mut inner.expr),
            Expr::RawAddr(raw) => {
                (&mut *raw.expr, matches!(raw.mutability, syn::PointerMutability::Mut(_)))
            }
            Expr::Reference(reference) => (&mut *reference.expr, reference.mutability.is_some()),
            _ => {
                return match self.value(pointer) {
                    Held::Borrowed { loan, .. } => {
                        *pointer = of_cell(pointer, loan != Loan::Shared)
                    }
                    held if held.lacks_address() => *pointer = emit::refusal(written, NO_ADDRESS),
                    held => release(pointer, held),
                };
            }
        };
        match self.follow(place) {
            Held::Element(_) => *pointer = of_cell(&emit::borrowed(place), is_mut),
            Held::InCopy => *pointer = emit::refusal(written, NO_ADDRESS),
            _ => {}
        }
    }

    /// Rewrites a call of `ptr::eq` or `ptr::from_ref`, and says whether it is one.
    pub(super) fn pointer_function(&mut self, call: &mut syn::ExprCall) -> bool {
        let Expr::Path(syn::ExprPath { path, .. }) = &*call.func else { return false };
        if qualifier(path).is_none_or(|it| it != "ptr") || !listed("eq from_ref", last(path)) {
            return false;
        }
        for argument in &mut call.args {
            if last(path) == "eq" {
                self.address(argument);
                continue;
            }
            let written = argument.to_token_stream();
            let held = self.value(argument);
            if held.lacks_address() || matches!(held, Held::Borrowed { .. }) {
                *argument = emit::refusal(written, NO_ADDRESS);
            } else {
                release(argument, held);
            }
        }
        true
    }
}

fn of_cell(cell: &Expr, is_mut: bool) -> Expr {
    emit::call(if is_mut { "address_mut" } else { "address" }, emit::origin(cell), cell)
}

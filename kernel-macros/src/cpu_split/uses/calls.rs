//! What the calls in a statement tell, from their names.

use super::{CellAccess, Summary};
use crate::cpu_split::assumptions::Site;
use crate::cpu_split::collectives;
use crate::cpu_split::positions::{self, private_function, root};
use crate::cpu_split::variables::Referent;
use crate::known::names::{is_numeric_method, is_primitive};
use crate::syntax::{
    bare, callee, is_capitalised, last, listed, mentions, qualifier, variable_name,
};
use proc_macro2::Ident;
use quote::ToTokens;
use syn::Expr;
use syn::visit_mut::VisitMut;

/// Methods and functions that, in `core` and in the library, only work out a result.
const FAMILIAR: &str = "len is_empty rows columns layers shape row as_slice as_vectors split_at \
    unwrap unwrap_or is_some is_none step_by rev from size_of zero";
/// Methods that leave a reference to a slice as it is.
const OF_SLICES: &str = "iter get get_unchecked first last split_first split_last split_at \
    split_at_checked chunks chunks_exact rchunks rchunks_exact windows as_vectors len is_empty";
/// Names that it would be no use to guess about. What `adopt` gives may dangle, so threads must store
/// it, which has the compiler look at its type.
const PERSONAL: &str = "adopt grid_stride lane next store set update into_iter load load_acquire swap \
    compare_exchange";

impl Summary<'_> {
    fn named_call(&mut self, site: Site, name: &Ident, is_familiar: bool, may_guess: bool) {
        let is_personal = listed(PERSONAL, name) || name.to_string().starts_with("fetch_");
        if is_familiar {
            self.uses.familiar.push(site);
        } else if self.guesses && may_guess && !is_personal {
            self.uses.guessed.push(site);
            self.uses.calls = true;
        } else {
            (self.uses.has_effects, self.uses.calls) = (true, true);
        }
    }

    /// Says whether it has visited the arguments too.
    pub(super) fn call(&mut self, call: &mut syn::ExprCall) -> bool {
        let Some(path) = callee(call).cloned() else {
            self.uses.changes.extend(self.mutable_root(&call.func));
            (self.uses.has_effects, self.uses.calls) = (true, true);
            return false;
        };
        let (name, is_local) =
            (last(&path), path.get_ident().is_some_and(|name| self.is_local(name)));
        self.uses.changes.extend(self.mutable_root(&call.func));
        let position = positions::position(call).map(|(_, is_of_thread)| is_of_thread);
        let (site, is_part) = (Site::of_call(call), collectives::makes_part(call));
        // A macro's arguments run as they are written, or not at all.
        if self.macros == 0 && (position.is_some() || is_part || positions::is_grid_stride(call)) {
            self.uses.library.push(site.is_library(name));
        }
        if position.is_some() {
            self.uses.is_unfit |= is_local;
            self.uses.positions.push(path.clone());
        }
        match (position, private_function(call).map(Ident::to_string).as_deref()) {
            (Some(is_of_thread), _) => {
                self.uses.knows_thread |= is_of_thread;
                self.uses.calls |= self.macros > 0 || self.closures > 0;
            }
            (_, Some(how @ ("read" | "write" | "edit"))) if call.args.len() == 1 => {
                self.access(&mut call.args[0], how != "write", how != "read");
                return true;
            }
            (_, Some("field" | "unroll")) => {}
            (_, Some(_)) => self.named_call(site, name, false, false),
            _ if name == "swap"
                && !is_local
                && self.macros == 0
                && let Some(names) = borrowed_names(call) =>
            {
                self.uses.library.push(site.is_library(name));
                for name in names {
                    self.uses.changes.extend(self.mutable_root(name));
                    self.visit_expr_mut(name);
                }
                return true;
            }
            _ if collectives::of_call(call).is_some() => self.uses.has_collective = true,
            _ if is_capitalised(name) && !is_local => {}
            _ => {
                let is_numeric = is_numeric_method(name)
                    && qualifier(&path).is_none_or(|owner| is_primitive(owner) || owner == "cmp");
                self.named_call(
                    site,
                    name,
                    !is_local && (is_part || is_numeric || listed(FAMILIAR, name)),
                    !is_local,
                );
            }
        }
        false
    }

    fn access(&mut self, cell: &mut Expr, reads: bool, writes: bool) {
        let cells = match root(cell).map(|name| self.resolve(name)).as_deref() {
            Some(&[var]) if self.macros == 0 => Some(var),
            _ => None,
        };
        let is_own = |word: &Ident| !self.inner.candidates(word).is_empty();
        let index = outermost_index(cell)
            .filter(|index| !mentions(index.to_token_stream(), &|word, _| is_own(word)));
        self.uses.accesses.push(CellAccess { cells, reads, writes, index: index.cloned() });
        self.uses.has_effects |= writes;
        self.uses.reads.extend(cells);
        if cells.is_some() { self.indices(cell) } else { self.visit_expr_mut(cell) }
    }

    /// Visits all of a place but its root.
    fn indices(&mut self, place: &mut Expr) {
        match place {
            Expr::Index(index) => {
                self.indices(&mut index.expr);
                self.visit_expr_mut(&mut index.index);
            }
            Expr::Field(syn::ExprField { base: inner, .. })
            | Expr::Paren(syn::ExprParen { expr: inner, .. })
            | Expr::Reference(syn::ExprReference { expr: inner, .. })
            | Expr::Unary(syn::ExprUnary { expr: inner, .. }) => self.indices(inner),
            Expr::Call(call) => self.indices(&mut call.args[0]),
            _ => {}
        }
    }

    pub(super) fn method_call(&mut self, call: &mut syn::ExprMethodCall) {
        let (name, mut mutable) = (&call.method, self.mutable_root(&call.receiver));
        let (site, is_of_element) =
            (Site::of_method(call), matches!(bare(&call.receiver), Expr::Index(_)));
        // The `mut` of a slice is needed only to point it elsewhere.
        let is_shared = |var: &usize| matches!(self.variables[*var].referent, Referent::Shared(_));
        let is_of_slice =
            !is_of_element && listed(OF_SLICES, name) && mutable.iter().any(is_shared);
        if is_of_element || is_of_slice {
            mutable.retain(|var| !is_shared(var));
        }
        if is_of_slice || self.macros == 0 && collectives::adapts_range(call) {
            self.uses.library.push(site.is_library(name));
        }
        if !mutable.is_empty() && !is_numeric_method(name) && !listed("len is_empty", name) {
            self.note_loan(&call.receiver);
        }
        let receiver =
            variable_name(&call.receiver).map(|name| self.resolve(name)).unwrap_or_default();
        let is_part = matches!(receiver[..], [var] if matches!(self.variables[var].referent, Referent::WarpPart));
        // With no argument, these are an iterator's, and run a `next` that may be the user's.
        let consumes = call.args.is_empty() && listed("min max", name);
        if collectives::of_method(call, is_part).is_some() {
            self.uses.has_collective = true;
        } else if is_numeric_method(name)
            && !consumes
            && !listed("make_ascii_uppercase make_ascii_lowercase rotate_left rotate_right", name)
            || listed(FAMILIAR, name)
        {
            self.named_call(site, name, true, false);
            self.uses.receivers.extend(mutable);
        } else {
            self.named_call(site, name, false, mutable.is_empty());
            self.uses.changes.extend(mutable);
        }
        if listed("len is_empty", name) && !receiver.is_empty() {
            self.uses.reads.extend(receiver);
        } else if listed("is_some is_none", &call.method) {
            self.place(&mut call.receiver);
        } else {
            self.visit_expr_mut(&mut call.receiver);
        }
        call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
    }
}

/// The variables of `swap(&mut from, &mut to)`.
fn borrowed_names(call: &mut syn::ExprCall) -> Option<Vec<&mut Expr>> {
    let names = call.args.iter_mut().map(|argument| match argument {
        Expr::Reference(borrow) if variable_name(&borrow.expr).is_some() => Some(&mut *borrow.expr),
        _ => None,
    });
    names.collect()
}

/// The `i` of `&y[i]`, `&y[i][k]` and `&y[i].field`.
fn outermost_index(place: &Expr) -> Option<&Expr> {
    match bare(place) {
        Expr::Index(index) if variable_name(&index.expr).is_some() => Some(&index.index),
        Expr::Index(syn::ExprIndex { expr: inner, .. })
        | Expr::Reference(syn::ExprReference { expr: inner, .. })
        | Expr::Unary(syn::ExprUnary { expr: inner, .. }) => outermost_index(inner),
        Expr::Call(call) => outermost_index(call.args.first()?),
        _ => None,
    }
}

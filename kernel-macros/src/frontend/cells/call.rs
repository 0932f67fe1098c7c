//! Calls that take an output, and the methods of outputs and their elements.

use super::address::NO_ADDRESS;
use super::emit::{self, BORROWED_MUTABLY};
use super::place::{release, settle};
use super::{CellRewriter, Held, Loan, copies};
use crate::syntax::{callee, is_capitalised, last, listed};
use proc_macro2::Ident;
use quote::quote;
use syn::visit_mut::VisitMut;
use syn::{Expr, ExprMethodCall, parse_quote_spanned};

/// The methods of slices that need the elements to hold still.
const UNAVAILABLE: &str = "sort_unstable sort_unstable_by sort_unstable_by_key select_nth_unstable \
    select_nth_unstable_by select_nth_unstable_by_key rotate_left rotate_right copy_within fill_with \
    swap_with_slice binary_search binary_search_by binary_search_by_key partition_point is_sorted \
    is_sorted_by is_sorted_by_key starts_with ends_with strip_prefix strip_suffix split rsplit splitn \
    rsplitn split_inclusive chunk_by first_chunk last_chunk as_chunks as_flattened try_into";

/// Methods that a reference has too, but which on an integer item mean the integer's: `v.max(0)`.
const BY_VALUE: &str = "max min clamp";

/// Whether a part of an element, whose type is unknown, must be an array to be called so.
fn implies_array(call: &ExprMethodCall) -> bool {
    let methods = match call.args.len() {
        0 => "iter_mut first_mut last_mut as_ptr as_mut_ptr",
        1 => "fill copy_from_slice get_mut get_unchecked get_unchecked_mut",
        2 => "swap",
        _ => "",
    };
    listed(methods, &call.method)
}

/// Makes a value fit for a function that is not followed.
pub fn pass(argument: &mut Expr, held: Held) {
    if held.sequence().is_some() { emit::pass(argument) } else { release(argument, held) }
}

impl CellRewriter<'_> {
    pub(super) fn call(&mut self, call: &mut syn::ExprCall) {
        if self.pointer_function(call) {
            return;
        }
        let name = callee(call).map(last);
        let is_output = |argument: &Expr| matches!(argument, Expr::Reference(borrow) if matches!(self.named(&borrow.expr), Held::Slice(..) | Held::Copied));
        if name.is_some_and(|name| name == "swap") && call.args.iter().all(is_output) {
            // `mem::swap(&mut from, &mut to)` exchanges the names, and touches no element.
            return;
        }
        // Neither coerces its arguments, so `size_of_val(&y)` must still measure a reference.
        let is_exact = name
            .is_some_and(|name| is_capitalised(name) || listed("size_of_val align_of_val", name));
        self.visit_expr_mut(&mut call.func);
        for argument in &mut call.args {
            if is_exact { self.visit_expr_mut(argument) } else { self.argument(argument) }
        }
    }

    pub(super) fn argument(&mut self, argument: &mut Expr) {
        let held = self.value(argument);
        pass(argument, held);
    }

    pub(super) fn method_call(&mut self, expr: &mut Expr) -> Held {
        let Expr::MethodCall(call) = expr else { return Held::Plain };
        let (receiver, loan) = self.base_and_loan(&mut call.receiver);
        let layers = match (&receiver, call.method.to_string().as_str(), call.args.len()) {
            (Held::Element(_), "get", count @ 0)
            | (Held::Element(_), "set" | "update", count @ 1) => {
                emit::unhidden(&mut call.receiver, &call.method, count);
                return self.arguments(call, Held::Plain);
            }
            (Held::View(layers), "row" | "as_slice", _) => {
                return self.arguments(call, Held::Slice(*layers, Loan::Implied));
            }
            (Held::Range, "clone", _) => return Held::Range,
            (Held::Copied | Held::InCopy, "as_ptr" | "as_ptr_range", 0) => {
                *expr = emit::refusal(&call.method, NO_ADDRESS);
                return Held::Plain;
            }
            (Held::Slice(layers, _), ..) => Some(*layers),
            (Held::Element(0), ..) => implies_array(call).then_some(0),
            (Held::Element(layers), ..) => Some(layers - 1),
            _ => None,
        };
        let is_row = matches!(receiver, Held::Element(_));
        if let Some(held) = layers.and_then(|layers| self.slice_method(expr, layers, is_row)) {
            return held;
        }
        let Expr::MethodCall(call) = expr else { return Held::Plain };
        let method = &call.method;
        let is_mut = method.to_string().ends_with("_mut");
        match receiver {
            Held::Slice(..) if is_mut || listed(UNAVAILABLE, method) => {
                let message = format!(
                    "an output has no `{method}`, since other threads share its elements: loop over \
                     the indices, or use a local array and `copy_from_slice`"
                );
                *expr = emit::refusal(method, message);
                Held::Plain
            }
            Held::Element(1..) if is_mut => {
                *expr = emit::refusal(method, BORROWED_MUTABLY);
                Held::Plain
            }
            _ => {
                let receiver = self.receiver(call, receiver, loan);
                let is_followed = receiver.is_followed();
                let result = self.other_method(expr, receiver);
                if !is_followed {
                    copies::check_standard(expr, &result);
                }
                result
            }
        }
    }

    /// Gives a receiver the type that it has in ordinary Rust, which decides what method is found.
    fn receiver(&self, call: &mut ExprMethodCall, held: Held, loan: Option<Loan>) -> Held {
        let is_reference = |argument: &Expr| {
            matches!(argument, Expr::Reference(_)) || self.named(argument).is_followed()
        };
        let is_by_value = held != Held::InCopy
            && listed(BY_VALUE, &call.method)
            && !call.args.iter().any(is_reference);
        let receiver = &mut *call.receiver;
        match (held, loan) {
            (Held::Copied, _) => *receiver = emit::borrowed(receiver),
            (Held::InCopy, _) => emit::freeze(receiver),
            (Held::Element(_), Some(Loan::Shared)) => {
                emit::access("read", receiver);
                *receiver = emit::borrowed(receiver);
            }
            (Held::Element(_), Some(_)) => emit::lend(receiver),
            (held, _) => return settle(receiver, held),
        }
        if is_by_value {
            copies::compare_by_value(receiver);
        }
        Held::Plain
    }

    pub(super) fn arguments(&mut self, call: &mut ExprMethodCall, result: Held) -> Held {
        call.args.iter_mut().for_each(|argument| self.argument(argument));
        result
    }

    /// `None`, with nothing rewritten, if cells have no such method.
    fn slice_method(&mut self, expr: &mut Expr, layers: usize, is_row: bool) -> Option<Held> {
        let Expr::MethodCall(call) = expr else { return None };
        let (written, span) = (call.method.to_string(), call.method.span());
        let (name, is_mut) = written.strip_suffix("_mut").map_or((&*written, false), |n| (n, true));
        let slice = Held::Slice(layers, Loan::implied(is_mut));
        let cell = Held::Borrowed { layers, loan: Loan::written(is_mut) };
        let mut result = match (name, is_mut) {
            ("iter", false) => {
                return Some(self.replace(expr, "iter", Held::Copied.inside(Held::Iterator)));
            }
            ("swap" | "fill" | "reverse" | "contains" | "as_ptr" | "as_mut_ptr", false) => {
                return Some(self.replace(expr, name, Held::Plain));
            }
            ("copy_from_slice" | "clone_from_slice", false) => {
                let is_output = self.sources(call);
                let name = if is_output { "copy_from_cells" } else { "copy_from_slice" };
                let (cells, source) = (emit::borrowed(&call.receiver), &call.args);
                *expr = emit::call(name, span, quote!(#cells, #source));
                return Some(Held::Plain);
            }
            ("get" | "get_unchecked", _) => {
                let is_range = self.value(call.args.first_mut()?) == Held::Range;
                let part = if is_range { slice } else { cell };
                if name == "get" { part.inside(Held::Option) } else { part }
            }
            _ => {
                let result = match name {
                    "len" | "is_empty" => Held::Plain,
                    "as_vectors" => Held::Slice(0, Loan::Implied),
                    "iter" => cell.inside(Held::Iterator),
                    "first" | "last" => cell.inside(Held::Option),
                    "split_first" | "split_last" => {
                        Held::Tuple(vec![cell, slice]).inside(Held::Option)
                    }
                    "split_at" => Held::Tuple(vec![slice; 2]),
                    "split_at_checked" => Held::Tuple(vec![slice; 2]).inside(Held::Option),
                    "chunks" | "chunks_exact" | "rchunks" | "rchunks_exact" | "windows" => {
                        slice.inside(Held::Iterator)
                    }
                    _ => return None,
                };
                self.arguments(call, result)
            }
        };
        call.method = Ident::new(name, span);
        if is_row && name == "get" {
            // The row's cell has a `get` of its own.
            let (cells, index) = (emit::borrowed(&call.receiver), &call.args);
            *expr = emit::call(name, span, quote!(#cells, #index));
        }
        if let Held::Option(content) = &mut result
            && matches!(**content, Held::Borrowed { loan: Loan::Shared, .. })
        {
            (**content, *expr) = (Held::Copied, emit::call("copy_of", span, &*expr));
        }
        Some(result)
    }

    /// Replaces a method with the runtime's function for cells.
    fn replace(&mut self, expr: &mut Expr, function: &str, result: Held) -> Held {
        let Expr::MethodCall(call) = expr else { return Held::Plain };
        let result = self.arguments(call, result);
        let (cells, arguments) = (emit::borrowed(&call.receiver), &call.args);
        *expr = emit::call(function, call.method.span(), quote!(#cells, #arguments));
        result
    }

    /// Rewrites the argument of `copy_from_slice`, and says whether it is an output.
    fn sources(&mut self, call: &mut ExprMethodCall) -> bool {
        let Some(source) = call.args.first_mut() else { return false };
        let held = self.value(source);
        let is_output = held.sequence().is_some();
        release(source, held);
        is_output
    }

    /// `local.copy_from_slice(source)`, where the source may be an output.
    pub(super) fn copy_to_local(&mut self, expr: &mut Expr) {
        let Expr::MethodCall(call) = expr else { return };
        if self.sources(call) {
            let (local, source) = (&call.receiver, &call.args);
            let local: Expr = parse_quote_spanned!(emit::ours(local)=> &mut (#local)[..]);
            *expr = emit::call("copy_to_slice", call.method.span(), quote!(#local, #source));
        }
    }
}

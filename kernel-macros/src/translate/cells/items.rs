//! Follows what comes out of an output through loops, iterators and `Option`s.

use super::{Held, Loan, Rewriter, emit};
use crate::translate::names::listed;
use proc_macro2::Ident;
use syn::{Expr, ExprMethodCall, Pat, parse_quote_spanned};

/// Methods that give the same kind of iterator or `Option`.
const KEEPING: &str = "rev skip take step_by by_ref peekable fuse cycle clone filter skip_while \
    take_while inspect as_deref or_else";
/// Methods that give an `Option` of one item.
const PICKING: &str = "next next_back nth nth_back last min max min_by max_by min_by_key max_by_key \
    find rfind reduce next_if";
/// Methods whose closure takes references to items.
const LENDING: &str = "filter skip_while take_while inspect min_by max_by min_by_key max_by_key \
    find rfind next_if is_sorted_by";
/// Methods whose closure takes one item.
const APPLYING: &str = "map for_each all any position rposition filter_map find_map map_while map_or \
    map_or_else and_then is_some_and is_none_or filter skip_while take_while inspect min_by_key \
    max_by_key find rfind next_if";
/// Methods whose closure takes some state, and then the item.
const FOLDING: &str = "fold rfold try_fold try_rfold scan";

impl Rewriter<'_> {
    pub(super) fn for_loop(&mut self, for_loop: &mut syn::ExprForLoop) {
        let item = self.items(&mut for_loop.expr, matches!(*for_loop.pat, Pat::Ident(_)));
        self.bind(&mut for_loop.pat, &item);
        self.block(&mut for_loop.body);
    }

    /// Rewrites what is to become an iterator, and gives its item. A bare name does not say whether
    /// its elements are to be written, so it gives cells if `may_write`, and otherwise copies.
    fn items(&mut self, source: &mut Expr, may_write: bool) -> Held {
        let written =
            if let Expr::Reference(r) = source { Some(r.mutability.is_some()) } else { None };
        let held = self.bound(source);
        match (held.sequence(), held) {
            (Some(layers), held) if written.unwrap_or(may_write) => {
                *source = parse_quote_spanned!(emit::ours(source)=> (#source).iter());
                let is_shared = matches!(
                    held,
                    Held::Slice(_, Loan::Shared) | Held::Borrowed { loan: Loan::Shared, .. }
                );
                Held::Borrowed {
                    layers,
                    loan: written.map_or(Loan::implied(!is_shared), Loan::written),
                }
            }
            (Some(_), _) => {
                *source = emit::call("iter", emit::origin(source), &*source);
                Held::Copied
            }
            (_, Held::Iterator(item) | Held::Option(item)) => *item,
            (_, other) => {
                super::place::release(source, other);
                Held::Plain
            }
        }
    }

    /// A method of anything but cells.
    pub(super) fn other_method(&mut self, expr: &mut Expr, receiver: Held) -> Held {
        let Expr::MethodCall(call) = expr else { return Held::Plain };
        let (container, item): (fn(_) -> _, _) = match &receiver {
            Held::Option(item) => (Held::Option, (**item).clone()),
            Held::Iterator(item) => (Held::Iterator, (**item).clone()),
            _ => (Held::Iterator, Held::Plain),
        };
        match (call.method.to_string().as_str(), call.args.first_mut()) {
            ("zip", Some(other)) if matches!(receiver, Held::Option(_)) => {
                Held::tuple(vec![item, self.value(other).unwrapped()]).inside(container)
            }
            ("zip", Some(other)) => {
                Held::tuple(vec![item, self.items(other, false)]).inside(container)
            }
            ("chain", Some(other)) => {
                let other_item = self.items(other, false);
                match (&item, &other_item) {
                    (Held::Copied, Held::Plain) => copy_items(other),
                    (Held::Plain, Held::Copied) => copy_items(&mut call.receiver),
                    _ => {}
                }
                item.or(other_item).inside(container)
            }
            ("copy_from_slice" | "clone_from_slice", _) => {
                self.copy_to_local(expr);
                Held::Plain
            }
            ("unwrap" | "expect" | "unwrap_unchecked", _) => {
                self.arguments(call, receiver.unwrapped())
            }
            _ if item == Held::Plain => self.arguments(call, Held::Plain),
            ("copied" | "cloned", None) if item == Held::Copied => {
                *expr = std::mem::replace(&mut *call.receiver, Expr::PLACEHOLDER);
                if is_place(expr) && matches!(receiver, Held::Option(_)) {
                    // The result is a value, which a later `take` must not take from its source.
                    *expr = parse_quote_spanned!(emit::ours(expr)=> ({ #expr }));
                }
                Held::Plain
            }
            ("unwrap_or", Some(default)) => {
                if !self.bound(default).is_followed() && item == Held::Copied {
                    *default = emit::dereferenced(default);
                }
                item
            }
            ("enumerate", _) => Held::Tuple(vec![Held::Plain, item]).inside(container),
            ("into_iter", _) => item.inside(Held::Iterator),
            ("peek" | "as_ref" | "as_mut", _) => item.referenced().inside(Held::Option),
            (name, _) => {
                if name == "as_deref_mut" {
                    // Cells are shared, so an `Option` of them has no such method.
                    call.method = Ident::new("as_mut", call.method.span());
                }
                let mapped = self.callbacks(call, &item);
                match name {
                    "map" => mapped.inside(container),
                    "flat_map" | "and_then" | "find_map" => mapped,
                    "filter_map" | "map_while" => mapped.unwrapped().inside(Held::Iterator),
                    _ if listed(PICKING, &call.method) => item.inside(Held::Option),
                    _ if name == "as_deref_mut" || listed(KEEPING, &call.method) => receiver,
                    _ => Held::Plain,
                }
            }
        }
    }

    /// Rewrites the arguments of a method whose last may be a closure over items, and gives its result.
    fn callbacks(&mut self, call: &mut ExprMethodCall, item: &Held) -> Held {
        let (method, count) = (&call.method, call.args.len());
        let item = if listed(LENDING, method) { item.clone().referenced() } else { item.clone() };
        let first = if listed(FOLDING, method) { Held::Plain } else { item.clone() };
        let (lacks_reference, inputs) = (item.lacks_reference(), [first, item]);
        if lacks_reference
            && listed(APPLYING, method)
            && let Some(function @ Expr::Path(_)) = call.args.last_mut()
        {
            // A named function takes the reference that a slice would give.
            let item = Ident::new("item", emit::ours(function));
            if self.local(function).is_some() {
                // The adaptor gets a closure's own state, and so leaves the variable's alone.
                let own = Ident::new("function", item.span());
                let mut lends = parse_quote_spanned!(item.span()=> move |#item| #own(#item));
                _ = self.closure(&mut lends, &inputs);
                *function =
                    parse_quote_spanned!(item.span()=> { let mut #own = #function; #lends });
                call.args.iter_mut().rev().skip(1).for_each(|argument| self.argument(argument));
                return Held::Plain;
            }
            *function = parse_quote_spanned!(item.span()=> |#item| #function(#item));
        }
        let mut result = Held::Plain;
        for (position, argument) in call.args.iter_mut().enumerate() {
            match argument {
                Expr::Closure(closure) if position + 1 == count => {
                    result = self.closure(closure, &inputs)
                }
                _ => self.argument(argument),
            }
        }
        result
    }
}

fn is_place(expr: &Expr) -> bool {
    match expr {
        Expr::Paren(inner) => is_place(&inner.expr),
        _ => matches!(expr, Expr::Path(_) | Expr::Field(_) | Expr::Unary(_)),
    }
}

/// Makes the items of an ordinary iterator match the copies that it is chained with.
fn copy_items(iterator: &mut Expr) {
    *iterator = parse_quote_spanned!(emit::ours(iterator)=> (#iterator).into_iter().copied());
}

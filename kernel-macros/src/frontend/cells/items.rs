//! Follows what comes out of an output through loops, iterators and `Option`s.

use super::adaptors::Property::*;
use super::adaptors::properties;
use super::call::pass;
use super::copies::{self, HOLDS_COPIES, check_expected};
use super::place::{release, release_beyond};
use super::{CellRewriter, Held, Loan, emit};
use crate::syntax::bare;
use proc_macro2::Ident;
use syn::{Expr, ExprMethodCall, Pat, parse_quote_spanned};

impl CellRewriter<'_> {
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
                release(source, other);
                Held::Plain
            }
        }
    }

    /// `zip(a, b)`
    pub(super) fn zipped(&mut self, expr: &mut Expr) -> Held {
        let Expr::Call(call) = expr else { return Held::Plain };
        let items = call.args.iter_mut().map(|source| match self.value(source) {
            Held::Iterator(item) => *item,
            other => {
                pass(source, other);
                Held::Plain
            }
        });
        let held = Held::tuple(items.collect()).inside(Held::Iterator);
        copies::check_standard(expr, &held);
        held
    }

    /// A method of anything but cells.
    pub(super) fn other_method(&mut self, expr: &mut Expr, receiver: Held) -> Held {
        let Expr::MethodCall(call) = expr else { return Held::Plain };
        let (container, item) = contents(&receiver);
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
            ("eq" | "ne" | "lt" | "le" | "gt" | "ge" | "cmp" | "partial_cmp", Some(other))
                if receiver.has_copies() =>
            {
                // References compare as their referents do.
                let held = self.bound(other);
                if held != receiver && held != receiver.clone().referenced() {
                    release(other, held);
                    release(&mut call.receiver, receiver);
                }
                Held::Plain
            }
            ("clone", _) if matches!(receiver, Held::Tuple(_)) => receiver,
            (name, _) if item == Held::Plain && name != "flat_map" && !receiver.has_copies() => {
                self.arguments(call, Held::Plain)
            }
            ("copied" | "cloned", None) if item == Held::Copied => {
                *expr = std::mem::replace(&mut *call.receiver, Expr::PLACEHOLDER);
                if is_place(expr) && matches!(receiver, Held::Option(_)) {
                    // The result is a value, which a later `take` must not take from its source.
                    *expr = parse_quote_spanned!(emit::ours(expr)=> ({ #expr }));
                }
                Held::Plain
            }
            ("copied" | "cloned", None) if let Held::Reference(referent) = &item => {
                (**referent).clone().inside(container)
            }
            ("unwrap_or", Some(default)) => {
                let held = self.bound(default);
                if !held.is_followed() && item == Held::Copied {
                    *default = emit::dereferenced(default);
                }
                item.or(held)
            }
            ("enumerate", _) => Held::Tuple(vec![Held::Plain, item]).inside(container),
            ("into_iter", _) => item.inside(Held::Iterator),
            ("peek" | "as_ref" | "as_mut", _) => item.referenced().inside(Held::Option),
            ("as_deref_mut", _) => {
                // Cells are shared, so an `Option` of them has no such method.
                call.method = Ident::new("as_mut", call.method.span());
                receiver
            }
            ("flatten", _) if item == Held::Copied => {
                copies::check_each("flattened", &mut call.receiver, &receiver);
                receiver
            }
            ("flatten", _) if let Held::Option(inner) | Held::Iterator(inner) = &item => {
                (**inner).clone().inside(container)
            }
            ("sum" | "product", _) if item == Held::Copied => {
                *expr = copies::checked_total(call);
                Held::Plain
            }
            _ => self.adaptor(expr, receiver),
        }
    }

    /// A method that is known, if at all, by its [`properties`].
    fn adaptor(&mut self, expr: &mut Expr, receiver: Held) -> Held {
        let Expr::MethodCall(call) = expr else { return Held::Plain };
        let (name, (container, item)) = (call.method.to_string(), contents(&receiver));
        let has = |property| properties(&name).contains(&property);
        let is_known = !matches!(receiver, Held::Tuple(_))
            && [Keeps, Picks, Applies, Folds, Indifferent].into_iter().any(has);
        let mapped = self.callbacks(call, &item);
        let takes_function = !call.args.is_empty() && !has(Counts);
        if receiver.has_copies() && (!is_known || takes_function && mapped.is_none()) {
            // The check makes a new value, which lacks the old one's own methods and its place.
            let can_be_checked = match receiver {
                Held::Iterator(_) => !has(OfPeekable),
                _ => is_known || has(Consumes),
            };
            if !can_be_checked {
                *expr = emit::refusal(&call.method, HOLDS_COPIES);
                return Held::Plain;
            }
            let old = &mut *call.receiver;
            if has(Borrows) {
                *old = parse_quote_spanned!(emit::ours(old)=> #old.by_ref());
            }
            check_expected(old, &receiver);
        }
        match (name.as_str(), mapped.unwrap_or(Held::Plain)) {
            ("map", mapped) => mapped.inside(container),
            ("flat_map", Held::Option(item) | Held::Iterator(item)) => item.inside(Held::Iterator),
            ("and_then" | "find_map", mapped) => mapped,
            ("filter_map" | "map_while", mapped) => mapped.unwrapped().inside(Held::Iterator),
            _ if has(Picks) => item.inside(Held::Option),
            _ if has(Keeps) => receiver,
            _ => Held::Plain,
        }
    }

    /// Rewrites a method's arguments. If the last is a function that is followed, gives its result.
    fn callbacks(&mut self, call: &mut ExprMethodCall, item: &Held) -> Option<Held> {
        let (name, args) = (call.method.to_string(), &mut call.args);
        let has = |property| properties(&name).contains(&property);
        let item = if has(Lends) { item.clone().referenced() } else { item.clone() };
        let first = if has(Folds) { Held::Plain } else { item.clone() };
        let (lacks_reference, inputs) = (item.lacks_reference(), [first, item]);
        args.iter_mut().rev().skip(1).for_each(|argument| self.argument(argument));
        match args.last_mut()? {
            Expr::Closure(closure) => {
                let result = self.closure(closure, &inputs);
                let body = &mut *closure.body;
                match (name.as_str(), &result) {
                    ("flat_map", Held::Iterator(_) | Held::Option(_)) => {}
                    ("reduce", _) => release_beyond(body, result.clone(), &inputs[1]),
                    ("or_else", _) => release_beyond(
                        body,
                        result.clone(),
                        &inputs[1].clone().inside(Held::Option),
                    ),
                    _ if has(Yields) => check_expected(body, &result),
                    _ => {}
                }
                Some(result)
            }
            // A named function takes the reference that a slice would give.
            function @ Expr::Path(_) if lacks_reference && has(Applies) => {
                let [own, item] =
                    ["function", "item"].map(|it| Ident::new(it, emit::ours(function)));
                *function = match self.local(function) {
                    // The adaptor gets a closure's own state, and so leaves the variable's alone.
                    Some(_) => parse_quote_spanned! {item.span()=>
                        { let mut #own = #function; move |#item| #own(&#item) }
                    },
                    None => parse_quote_spanned!(item.span()=> |#item| #function(&#item)),
                };
                Some(Held::Plain)
            }
            other => {
                self.argument(other);
                None
            }
        }
    }
}

type Container = fn(Box<Held>) -> Held;

fn contents(held: &Held) -> (Container, Held) {
    match held {
        Held::Option(item) => (Held::Option, (**item).clone()),
        Held::Iterator(item) => (Held::Iterator, (**item).clone()),
        _ => (Held::Iterator, Held::Plain),
    }
}

fn is_place(expr: &Expr) -> bool {
    matches!(bare(expr), Expr::Path(_) | Expr::Field(_) | Expr::Unary(_))
}

/// Makes the items of an ordinary iterator match the copies that it is chained with.
fn copy_items(iterator: &mut Expr) {
    *iterator = parse_quote_spanned!(emit::ours(iterator)=> (#iterator).into_iter().copied());
}

//! *Split assumptions*: what the copy takes for granted about the kernel's calls, for the compiler
//! to check.

use super::thread_loops::Plan;
use super::tree::{Node, flatten};
use super::uses::Uses;
use crate::syntax::{callee, last, start};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use std::collections::BTreeSet;
use syn::Expr;

/// A call, by the line and column that its template gives it. A name would not do: `use` renames.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site(u32, u32);

impl Site {
    fn at(span: Span) -> Self {
        Self(span.unwrap().line() as u32, span.unwrap().column() as u32)
    }

    pub fn of_call(call: &syn::ExprCall) -> Self {
        Self::at(start(&call.func))
    }

    pub fn of_method(call: &syn::ExprMethodCall) -> Self {
        Self::at(call.method.span())
    }

    pub fn is_pure(self) -> Assumption {
        Assumption(self, Callee::Pure)
    }

    /// That it calls the library's function of this name.
    pub fn is_library(self, name: &Ident) -> Assumption {
        Assumption(self, Callee::Library(name.to_string()))
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Assumption(Site, Callee);

/// The runtime's type of this name says what each means.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Callee {
    Library(String),
    Collective(String, bool),
    Impersonal,
    Uniform,
    Pure,
}

impl Assumption {
    pub fn of_collective(call: &Expr, is_of_block: bool) -> Option<Self> {
        let (site, name) = match call {
            Expr::MethodCall(call) => (Site::of_method(call), &call.method),
            Expr::Call(call) => (Site::of_call(call), last(callee(call)?)),
            _ => return None,
        };
        Some(Self(site, Callee::Collective(name.to_string(), is_of_block)))
    }
}

/// The runtime's `Claims`. A call must be the tamer, the further the copy moves it.
pub fn of(plan: &Plan) -> TokenStream {
    let mut all = BTreeSet::from_iter(plan.variables.assumptions.iter().cloned());
    let mut add = |uses: &Uses, callee: Callee| {
        all.extend(uses.library.iter().cloned());
        // What each thread runs in its place, knowing its position, can do as it likes.
        let is_in_place = callee == Callee::Impersonal;
        if !(is_in_place && uses.calls && uses.receivers.is_empty()) {
            let guessed = uses.guessed.iter().filter(|_| !is_in_place);
            all.extend(
                uses.familiar.iter().chain(guessed).map(|&at| Assumption(at, callee.clone())),
            );
        }
    };
    plan.variables.remats().for_each(|remat| add(&remat.code.uses, Callee::Pure));
    for node in flatten(&plan.nodes) {
        match node {
            Node::ThreadLoop(thread_loop) => {
                thread_loop.codes.iter().for_each(|code| add(&code.uses, Callee::Impersonal));
                thread_loop.rounds.iter().for_each(|rounds| add(&rounds.plan.uses, Callee::Pure));
            }
            Node::Guard { test, .. } | Node::Retire(test) => add(&test.uses, Callee::Pure),
            Node::Collective(collective) => add(&collective.uses, Callee::Impersonal),
            other => other.uses().into_iter().for_each(|uses| add(uses, Callee::Uniform)),
        }
    }
    let calls = all.iter().map(|Assumption(Site(line, column), callee)| {
        let callee = match callee {
            Callee::Library(name) => quote!(Library(#name)),
            Callee::Collective(name, is_of_block) => {
                quote!(Meeting { name: #name, is_of_block: #is_of_block })
            }
            Callee::Impersonal => quote!(Impersonal),
            Callee::Uniform => quote!(Uniform),
            Callee::Pure => quote!(Pure),
        };
        quote!((#line, #column, ::kernel_runtime::__private::split::Callee::#callee))
    });
    let (collectives, needs_flat_grid) = (plan.collectives(), plan.has_plain_output());
    quote!(::kernel_runtime::__private::split::Claims {
        meetings: #collectives,
        calls: &[#(#calls),*],
        needs_flat_grid: #needs_flat_grid,
    })
}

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
        Assumption(self, AssumedCall::Pure)
    }

    /// That it calls the library's function of this name.
    pub fn is_library(self, name: &Ident) -> Assumption {
        Assumption(self, AssumedCall::Library(name.to_string()))
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Assumption(Site, AssumedCall);

/// The runtime's type of this name says what each means.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum AssumedCall {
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
        Some(Self(site, AssumedCall::Collective(name.to_string(), is_of_block)))
    }
}

/// The runtime's `SplitAssumptions`. A call must be the tamer, the further the copy moves it.
pub fn of(plan: &Plan) -> TokenStream {
    let mut all = BTreeSet::from_iter(plan.variables.assumptions.iter().cloned());
    let mut add = |uses: &Uses, callee: AssumedCall| {
        all.extend(uses.library.iter().cloned());
        // What each thread runs in its place, knowing its position, can do as it likes.
        let is_in_place = callee == AssumedCall::Impersonal;
        if !(is_in_place && uses.calls && uses.receivers.is_empty()) {
            let guessed = uses.guessed.iter().filter(|_| !is_in_place);
            all.extend(
                uses.familiar.iter().chain(guessed).map(|&at| Assumption(at, callee.clone())),
            );
        }
    };
    plan.variables.remats().for_each(|remat| add(&remat.code.uses, AssumedCall::Pure));
    for node in flatten(&plan.nodes) {
        match node {
            Node::ThreadLoop(thread_loop) => {
                thread_loop.codes.iter().for_each(|code| add(&code.uses, AssumedCall::Impersonal));
                thread_loop
                    .rounds
                    .iter()
                    .for_each(|rounds| add(&rounds.plan.uses, AssumedCall::Pure));
            }
            Node::Guard { test, .. } | Node::Retire(test) => add(&test.uses, AssumedCall::Pure),
            Node::Collective(collective) => add(&collective.uses, AssumedCall::Impersonal),
            other => other.uses().into_iter().for_each(|uses| add(uses, AssumedCall::Uniform)),
        }
    }
    let calls = all.iter().map(|Assumption(Site(line, column), callee)| {
        let callee = match callee {
            AssumedCall::Library(name) => quote!(Library(#name)),
            AssumedCall::Collective(name, is_of_block) => {
                quote!(Collective { name: #name, is_of_block: #is_of_block })
            }
            AssumedCall::Impersonal => quote!(Impersonal),
            AssumedCall::Uniform => quote!(Uniform),
            AssumedCall::Pure => quote!(Pure),
        };
        quote!((#line, #column, ::kernel_runtime::__private::split::AssumedCall::#callee))
    });
    let (collectives, needs_flat_grid) = (plan.collectives(), plan.has_plain_output());
    quote!(::kernel_runtime::__private::split::SplitAssumptions {
        collectives: #collectives,
        calls: &[#(#calls),*],
        needs_flat_grid: #needs_flat_grid,
    })
}

//! *Collectives*: the calls at which threads wait for each other, barriers included.

use super::positions::library_function;
use crate::syntax::{bare, listed, mentions};
use quote::ToTokens;
use syn::{Expr, Ident};

#[derive(Clone, Copy)]
pub struct CollectiveShape {
    /// How many of its arguments are each thread's own. One more may be a way of combining.
    pub values: usize,
    pub is_of_block: bool,
    pub is_result_uniform: bool,
}

fn shape(name: &Ident, arguments: usize, is_of_block: bool) -> Option<CollectiveShape> {
    let (values, combines) = match name.to_string().as_str() {
        "sum" | "min" | "max" | "inclusive_sum" | "exclusive_sum" => (1, false),
        "reduce" | "inclusive_scan" => (1, true),
        "exclusive_scan" => (2, true),
        _ if is_of_block => return None,
        "sync" => (0, false),
        "ballot" | "any" | "all" | "broadcast" => (1, false),
        "shuffle" | "shuffle_up" | "shuffle_down" | "shuffle_xor" => (2, false),
        _ => return None,
    };
    let is_result_uniform = is_of_block && listed("sum min max reduce", name);
    (arguments == values + usize::from(combines)).then_some(CollectiveShape {
        values,
        is_of_block,
        is_result_uniform,
    })
}

pub fn of_call(call: &syn::ExprCall) -> Option<CollectiveShape> {
    let values = call.args.len();
    if let Some(name) = library_function(call, None) {
        let names = ["sync_threads", "sync_threads_count sync_threads_any sync_threads_all"];
        let shape = CollectiveShape { values, is_of_block: true, is_result_uniform: true };
        return listed(names.get(values)?, name).then_some(shape);
    }
    let of = |module| shape(library_function(call, Some(module))?, values, module == "block");
    of("block").or_else(|| of("warp"))
}

pub fn makes_part(call: &syn::ExprCall) -> bool {
    library_function(call, Some("warp")).is_some_and(|name| name == "part")
}

pub fn is_part(expr: &Expr) -> bool {
    matches!(bare(expr), Expr::Call(call) if makes_part(call))
}

/// `names_part` is whether the receiver is a variable that holds a part of a warp.
pub fn of_method(call: &syn::ExprMethodCall, names_part: bool) -> Option<CollectiveShape> {
    (names_part || is_part(&call.receiver)).then(|| shape(&call.method, call.args.len(), false))?
}

pub fn may_be_in(body: &syn::Block) -> bool {
    let is_hint =
        |word: &Ident| listed("block warp", word) || word.to_string().starts_with("sync_threads");
    mentions(body.to_token_stream(), &|word, _| is_hint(word))
}

/// Whether it is written as a range, perhaps with a step or reversed.
pub fn is_range(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Range(_) => true,
        Expr::MethodCall(call) => adapts_range(call),
        _ => false,
    }
}

pub fn adapts_range(call: &syn::ExprMethodCall) -> bool {
    listed("step_by rev", &call.method) && is_range(&call.receiver)
}

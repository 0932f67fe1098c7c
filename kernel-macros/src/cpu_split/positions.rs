//! The calls that the splitter knows by name. The compiler checks that each is the library's.

use crate::environment::is_runtime;
use crate::known::names::is_private;
use crate::syntax::{bare, callee, is_capitalised, last, listed, variable_name};
use syn::{Expr, ExprCall, Ident};

const OF_BLOCK: &str = "block_idx block_dim grid_dim";
const OF_THREAD: &str = "thread_idx global_idx";

pub fn is_constructor(call: &ExprCall) -> bool {
    callee(call).is_some_and(|path| is_capitalised(last(path)))
}

/// The name of the function that is called, if it is written as one of the library's `module`.
pub fn library_function<'a>(call: &'a ExprCall, module: Option<&str>) -> Option<&'a Ident> {
    let Expr::Path(syn::ExprPath { qself: None, path, .. }) = &*call.func else { return None };
    let mut words = path.segments.iter().rev().map(|segment| &segment.ident);
    let name = words.next()?;
    let is_in_module = module.is_none_or(|module| words.next().is_some_and(|word| word == module));
    (is_in_module && words.all(|word| word == "prelude" || is_runtime(word))).then_some(name)
}

/// The name of a function that gives a position, and whether its result differs between threads.
pub fn position(call: &ExprCall) -> Option<(&Ident, bool)> {
    (call.args.is_empty() && callee(call)?.segments.last()?.arguments.is_none()).then_some(())?;
    match (library_function(call, None), library_function(call, Some("warp"))) {
        (Some(name), _) if listed(OF_BLOCK, name) => Some((name, false)),
        (Some(name), _) if listed(OF_THREAD, name) => Some((name, true)),
        (_, Some(name)) if listed("size lane", name) => Some((name, name == "lane")),
        _ => None,
    }
}

pub fn is_grid_stride(call: &ExprCall) -> bool {
    call.args.len() == 1 && library_function(call, None).is_some_and(|name| name == "grid_stride")
}

/// Whether a `use` inside the kernel could change what a position's name means.
pub fn may_be_imported(name: &Ident) -> bool {
    listed(OF_BLOCK, name) || listed(OF_THREAD, name)
}

/// The name of the function of the runtime's that another part of the macro has written.
pub fn private_function(call: &ExprCall) -> Option<&Ident> {
    let path = callee(call)?;
    is_private(path).then(|| last(path))
}

/// Which of them it is, if it reads or writes a cell.
pub fn cell_access(call: &ExprCall) -> Option<&Ident> {
    private_function(call).filter(|how| listed("read write edit", how))
}

/// The name that a place, or a borrow of one, starts from.
pub fn root(expr: &Expr) -> Option<&Ident> {
    match bare(expr) {
        Expr::Field(field) => root(&field.base),
        Expr::Index(index) => root(&index.expr),
        Expr::Reference(reference) => root(&reference.expr),
        Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), expr, .. }) => root(expr),
        Expr::Call(call) if private_function(call).is_some_and(|name| name == "field") => {
            root(call.args.first()?)
        }
        other => variable_name(other),
    }
}

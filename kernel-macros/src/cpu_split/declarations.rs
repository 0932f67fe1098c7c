//! What the form of a `let` tells about its variables.

use super::assumptions::{Assumption, Site};
use super::collectives::is_part;
use super::expected::{Expected, Numbers};
use super::positions::{private_function, root};
use super::strides::Strides;
use super::tree::KeptCode;
use super::variables::{Borrowing, Referent, Variables};
use crate::known::names::{is_numeric_method, is_type};
use crate::syntax::{bare, borrows, is_capitalised, last, listed, shared_array, variable_name};
use std::rc::Rc;
use syn::{Expr, Pat, Stmt};

/// Notes what the form of a declaration shows.
pub fn describe(code: &mut KeptCode, variables: &mut Variables) {
    let Stmt::Local(local) = &code.statement else { return };
    let Some(value) = code.value() else {
        return code
            .declares
            .iter()
            .for_each(|&var| (variables[var].is_mut, variables[var].is_deferred) = (true, true));
    };
    let (reads, is_whole) = (&code.uses.reads, is_name(&local.pat));
    let term = Strides::new(variables, reads).term(value).filter(|_| is_whole);
    let mut assumptions = Vec::new();
    let whole = whole_of(value, &mut assumptions).and_then(|name| variables.named(reads, name));
    let referent = match bare(value) {
        // A `ref` borrows the value itself, which may be a temporary.
        _ if borrows(&local.pat) => Referent::Unknown,
        Expr::Macro(call) if let Some((_, len)) = shared_array(&call.mac) => {
            Referent::Shared(len.filter(|_| is_whole).map(Rc::new))
        }
        Expr::Closure(_) => Referent::Closure,
        _ if is_part(value) => Referent::WarpPart,
        _ => match whole.map(|var| &variables[var].referent) {
            Some(Referent::Shared(_)) => Referent::Shared(None),
            Some(Referent::Input) if is_whole => Referent::Input,
            _ => Referent::Unknown,
        },
    };
    // A method on the way could be the user's, and give a borrow of anything.
    let is_lent =
        is_whole && root(value).is_some() && whole.is_some_and(|var| variables[var].is_lent);
    let numbers = Numbers { variables, resolve: &|name| variables.named(reads, name) };
    let is_number = Expected::of_pattern(&local.pat) == Expected::Number || numbers.has(value);
    let is_slice = |referent: &Referent| matches!(referent, Referent::Shared(_) | Referent::Input);
    if is_slice(&referent) {
        variables.assumptions.extend(assumptions);
    }
    for &var in &code.declares {
        let variable = &mut variables[var];
        variable.is_large = is_large(value);
        variable.is_number = is_number;
        // Users write `let mut` for shared memory, whose elements are all that they change.
        if !variable.is_mut || is_slice(&referent) {
            (variable.referent, variable.term, variable.whole) = (referent.clone(), term, whole);
        }
        variable.is_lent = is_lent && !variable.is_mut;
        if variable.is_lent || matches!(referent, Referent::Shared(_)) {
            variable.borrowing = Borrowing::Never;
        } else if looks_plain(value) {
            variable.borrowing = Borrowing::Unlikely;
        }
    }
}

fn is_large(value: &Expr) -> bool {
    let Expr::Repeat(syn::ExprRepeat { expr: element, len, .. }) = bare(value) else {
        return false;
    };
    let Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(len), .. }) = bare(len) else { return true };
    matches!(bare(element), Expr::Repeat(_)) || !len.base10_parse().is_ok_and(|len: usize| len <= 8)
}

pub fn is_name(pattern: &Pat) -> bool {
    match pattern {
        Pat::Type(typed) => is_name(&typed.pat),
        Pat::Ident(name) => name.by_ref.is_none() && name.subpat.is_none(),
        _ => false,
    }
}

/// The name of the slice of which `value` is all or a part, if the `assumptions` that it adds are true.
fn whole_of<'a>(value: &'a Expr, assumptions: &mut Vec<Assumption>) -> Option<&'a syn::Ident> {
    let mut place = match bare(value) {
        Expr::Reference(reference) if matches!(bare(&reference.expr), Expr::Index(_)) => {
            &reference.expr
        }
        Expr::MethodCall(call) if listed("split_at as_vectors", &call.method) => {
            assumptions.push(Site::of_method(call).is_library(&call.method));
            &call.receiver
        }
        other => return variable_name(other),
    };
    while let Expr::Index(index) = bare(place) {
        place = &index.expr;
    }
    whole_of(place, assumptions)
}

/// Whether it is probably a number, or made of them.
fn looks_plain(value: &Expr) -> bool {
    match bare(value) {
        Expr::Lit(_) | Expr::Binary(_) | Expr::Unary(_) | Expr::Cast(_) => true,
        Expr::Index(_) | Expr::Field(_) | Expr::Path(_) => true,
        Expr::Repeat(repeat) => looks_plain(&repeat.expr),
        Expr::Array(syn::ExprArray { elems, .. }) | Expr::Tuple(syn::ExprTuple { elems, .. }) => {
            elems.iter().all(looks_plain)
        }
        Expr::MethodCall(call) => is_numeric_method(&call.method),
        Expr::If(branch) => {
            matches!(branch.then_branch.stmts.last(), Some(Stmt::Expr(value, None)) if looks_plain(value))
        }
        Expr::Call(call) if let Expr::Path(function) = &*call.func => {
            let is_of_type = function.path.segments.iter().any(|segment| is_type(&segment.ident));
            private_function(call).is_none()
                && (is_of_type || is_capitalised(last(&function.path)))
                && call.args.iter().all(looks_plain)
        }
        _ => false,
    }
}

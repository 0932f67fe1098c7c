//! What a `let` tells about its variables, and whether each sweep can work them out anew.
//!
//! A variable that follows from the thread's position is better recomputed than stored, since LLVM
//! then sees that neighbouring threads touch neighbouring elements.

use super::claims::{Claim, Site};
use super::expected::{Expected, Numbers};
use super::meetings::is_part;
use super::positions::{private_function, root};
use super::slopes::{Slope, Slopes};
use super::tree::Code;
use super::variables::{Borrowing, Kind, Variables};
use crate::known::names::{is_numeric_method, is_type};
use crate::syntax::{bare, borrows, is_capitalised, last, listed, shared_array, variable_name};
use std::rc::Rc;
use syn::{Expr, Pat, Stmt};

pub struct Recipe {
    pub code: Code,
    pub slope: Slope,
    /// As [`Slopes::of`] has rewritten it, unless the slope is `Other`.
    pub for_runs: Stmt,
    pub is_fine: bool,
}

/// Notes what the form of a declaration shows.
pub fn describe(code: &mut Code, variables: &mut Variables) {
    let Stmt::Local(local) = &code.statement else { return };
    let Some(value) = code.value() else {
        return code
            .declares
            .iter()
            .for_each(|&var| (variables[var].is_mut, variables[var].is_deferred) = (true, true));
    };
    let (reads, is_whole) = (&code.uses.reads, is_name(&local.pat));
    let term = Slopes::new(variables, reads).term(value).filter(|_| is_whole);
    let mut claims = Vec::new();
    let whole = whole_of(value, &mut claims).and_then(|name| variables.named(reads, name));
    let kind = match bare(value) {
        // A `ref` borrows the value itself, which may be a temporary.
        _ if borrows(&local.pat) => Kind::Unknown,
        Expr::Macro(call) if let Some((_, len)) = shared_array(&call.mac) => {
            Kind::Shared(len.filter(|_| is_whole).map(Rc::new))
        }
        Expr::Closure(_) => Kind::Closure,
        _ if is_part(value) => Kind::Part,
        _ => match whole.map(|var| &variables[var].kind) {
            Some(Kind::Shared(_)) => Kind::Shared(None),
            Some(Kind::Input) if is_whole => Kind::Input,
            _ => Kind::Unknown,
        },
    };
    // A method on the way could be the user's, and give a borrow of anything.
    let is_lent =
        is_whole && root(value).is_some() && whole.is_some_and(|var| variables[var].is_lent);
    let numbers = Numbers { variables, resolve: &|name| variables.named(reads, name) };
    let is_number = Expected::of_pattern(&local.pat) == Expected::Number || numbers.has(value);
    let is_slice = |kind: &Kind| matches!(kind, Kind::Shared(_) | Kind::Input);
    if is_slice(&kind) {
        variables.claims.extend(claims);
    }
    for &var in &code.declares {
        let variable = &mut variables[var];
        variable.is_large = is_large(value);
        variable.is_number = is_number;
        // Users write `let mut` for shared memory, whose elements are all that they change.
        if !variable.is_mut || is_slice(&kind) {
            (variable.kind, variable.term, variable.whole) = (kind.clone(), term, whole);
        }
        variable.is_lent = is_lent && !variable.is_mut;
        if variable.is_lent || matches!(kind, Kind::Shared(_)) {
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

fn is_name(pattern: &Pat) -> bool {
    match pattern {
        Pat::Type(typed) => is_name(&typed.pat),
        Pat::Ident(name) => name.by_ref.is_none() && name.subpat.is_none(),
        _ => false,
    }
}

/// The name of the slice of which `value` is all or a part, if the `claims` that it adds are true.
fn whole_of<'a>(value: &'a Expr, claims: &mut Vec<Claim>) -> Option<&'a syn::Ident> {
    let mut place = match bare(value) {
        Expr::Reference(reference) if matches!(bare(&reference.expr), Expr::Index(_)) => {
            &reference.expr
        }
        Expr::MethodCall(call) if listed("split_at as_vectors", &call.method) => {
            claims.push(Site::of_method(call).is_library(&call.method));
            &call.receiver
        }
        other => return variable_name(other),
    };
    while let Expr::Index(index) = bare(place) {
        place = &index.expr;
    }
    whole_of(place, claims)
}

/// Whether it is probably a number, or made of them.
fn looks_plain(value: &Expr) -> bool {
    match bare(value) {
        Expr::Lit(_)
        | Expr::Binary(_)
        | Expr::Unary(_)
        | Expr::Cast(_)
        | Expr::Index(_)
        | Expr::Field(_)
        | Expr::Path(_) => true,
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

/// Gives the variables that `code` declares a recipe, if they can have one.
pub fn add(code: &Code, variables: &mut Variables) -> Option<()> {
    let (Stmt::Local(local), uses) = (&code.statement, &code.uses) else { return None };
    let (value, is_whole) = (code.value()?, is_name(&local.pat));
    let is_fixed = |&var: &usize| {
        let variable = &variables[var];
        // The block's own variable must still go by its name where the recipe is used.
        let is_hidden = variable.is_uniform
            && variable.shadows.iter().any(|&later| variables[later].is_uniform);
        (!variable.is_mut || variable.is_never_changed) && !is_hidden && !variable.is_fleeting
    };
    let is_pure = !uses.has_effects && !uses.calls && !uses.has_shared && uses.accesses.is_empty();
    let is_wanted = code.declares.iter().all(|var| is_fixed(var) && !variables[*var].is_pinned);
    (!code.is_uniform && is_pure && is_wanted && uses.reads.iter().all(is_fixed)).then_some(())?;
    let is_item_hidden = uses.items.iter().any(|name| variables.block_has(name));
    // Each copy of a closure would have a type of its own.
    let can_repeat = variables.can_repeat(local) && !is_item_hidden && !uses.has_closure;
    (local.init.as_ref()?.diverge.is_none() && can_repeat).then_some(())?;

    let (mut slopes, mut for_runs) = (Slopes::new(variables, &uses.reads), local.clone());
    let slope = slopes.of(&mut for_runs.init.as_mut()?.expr);
    let slope = if is_whole || slope == Slope::Steady { slope } else { Slope::Other };
    let is_known = |&var: &usize| variables[var].is_uniform || variables[var].recipe.is_some();
    let is_borrow = match bare(value) {
        Expr::MethodCall(call) => listed("row as_vectors split_at", &call.method),
        other => matches!(other, Expr::Reference(_)),
    };
    (is_borrow || uses.reads.iter().all(is_known) && (slope != Slope::Other || is_cheap(value)))
        .then_some(())?;
    let for_runs =
        if slope == Slope::Other { code.statement.clone() } else { Stmt::Local(for_runs) };
    let recipe = Rc::new(Recipe { code: code.clone(), slope, for_runs, is_fine: slopes.is_fine });
    code.declares.iter().for_each(|&var| variables[var].recipe = Some(Rc::clone(&recipe)));
    Some(())
}

/// Whether it is only arithmetic.
fn is_cheap(value: &Expr) -> bool {
    match bare(value) {
        Expr::Lit(_) | Expr::Path(_) => true,
        Expr::Call(call) => call.args.is_empty(),
        Expr::MethodCall(call) => {
            call.args.is_empty() && !is_numeric_method(&call.method) && is_cheap(&call.receiver)
        }
        Expr::Binary(binary) => is_cheap(&binary.left) && is_cheap(&binary.right),
        Expr::Field(syn::ExprField { base: inner, .. })
        | Expr::Cast(syn::ExprCast { expr: inner, .. })
        | Expr::Unary(syn::ExprUnary { expr: inner, .. }) => is_cheap(inner),
        Expr::Tuple(tuple) => tuple.elems.iter().all(is_cheap),
        _ => false,
    }
}

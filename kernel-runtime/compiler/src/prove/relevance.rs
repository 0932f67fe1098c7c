//! Finds the integers that steer a kernel. The others are data, such as a seed, and a precondition about
//! one would only make a new variant of the kernel when it changes.

use crate::description::Scalar;
use crate::ir::{Action, Binary, Op, Routine, Stmt, Term, VariableId, each_stmt, needed_by};
use crate::listing::Listing;
use crate::types::Type;

pub(super) fn is_index(ty: &Type) -> bool {
    matches!(ty, Type::Scalar(Scalar::Usize | Scalar::Isize))
}

/// Whether a term that steers does so by the values of its operands.
pub(super) fn passes_on(term: &Term) -> bool {
    match term.op {
        // This is how hashes are mixed.
        Op::Binary(Binary::Xor) => false,
        Op::Binary(_) | Op::Exact(_) | Op::Overflows(_) | Op::Compare(_) | Op::Count(_) => true,
        _ => matches!(term.op, Op::Cast | Op::Not | Op::Both | Op::Either),
    }
}

pub(super) fn of_variables(routine: &Routine, body: &[Stmt]) -> Vec<bool> {
    fn feed(term: &Term, steers: bool, own: &mut Vec<VariableId>, roots: &mut Vec<VariableId>) {
        if is_index(&term.ty) && term.variable().is_none() {
            let mut indices = Vec::new();
            term.args.iter().each(|arg| feed(arg, passes_on(term), &mut indices, roots));
            return roots.append(&mut indices);
        }
        let is_number = term.ty.scalar().is_some_and(|scalar| !scalar.is_float());
        own.extend(term.variable().filter(|_| steers && is_number));
        term.args.iter().each(|arg| feed(arg, steers && is_number && passes_on(term), own, roots));
    }
    let count = routine.variables.len();
    let mut roots = (0..count).filter(|&id| is_index(&routine.variables[id].ty)).list();
    let (mut sources, mut tested) = (vec![Vec::new(); count], Vec::new());
    each_stmt(body, &mut |stmt| {
        let (list, steers) = match &stmt.action {
            Action::Assign(place, _) if let Some(id) = place.variable() => (&mut sources[id], true),
            action => (&mut tested, matches!(action, Action::If(..))),
        };
        stmt.terms().each(|term| feed(term, steers, list, &mut roots));
    });
    roots.append(&mut tested);
    needed_by(roots, sources)
}

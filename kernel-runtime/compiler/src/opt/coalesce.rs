//! Lets a long array stay where it is, if its last use is to start another variable. The vendors'
//! compilers often keep such a copy, and with it twice the local memory.

use crate::ir::{Action, Routine, Stmt, Usage, VariableId, each_stmt, rewrite_terms};
use crate::listing::Listing;
use crate::types::Type;

/// A shorter array may live in registers, where a copy is free.
const SHORTEST: usize = 64;

/// The first and the last statement to name a variable, counting from 1 in the order of the text.
type Span = (usize, usize);

pub(super) fn moves(routine: &mut Routine) {
    let (usage, mut count) = (Usage::of(routine), 0);
    let mut spans: Vec<Span> = vec![(usize::MAX, 0); usage.len()];
    // A parameter or a call's result is not named by a term alone, so it is left as it is.
    routine.params.iter().each(|&param| spans[param] = (0, usize::MAX));
    each_stmt(&routine.body, &mut |stmt| {
        count += 1;
        if let Action::Effect(Some(result), _) = stmt.action {
            spans[result] = (0, usize::MAX);
        }
        stmt.each_term(&mut |term| {
            if let Some(id) = term.variable() {
                spans[id] = (spans[id].0.min(count), spans[id].1.max(count));
            }
        });
    });
    let mut found = Vec::new();
    find(&routine.body, &spans, &mut 0, &mut found);
    let mut heirs = vec![None; usage.len()];
    // A pointer to the source could see what is later written to the target.
    for &(source, target) in found.iter().rev().filter(|it| !usage[it.0].is_addressed) {
        heirs[source] = heirs[target].clone().or_else(|| Some(routine.term(target)));
    }
    rewrite_terms(&mut routine.body, &|term| term.substituted(&|id| heirs[id].clone()));
}

/// Finds each copy from a variable that ends there to one that starts there. The source must
/// start in the same block, or a loop might copy it again, and the target must end in it.
fn find(
    block: &[Stmt],
    spans: &[Span],
    count: &mut usize,
    found: &mut Vec<(VariableId, VariableId)>,
) {
    let (start, mut own) = (*count + 1, Vec::new());
    for stmt in block {
        *count += 1;
        if let Some((target, value)) = stmt.assignment()
            && matches!(value.ty, Type::Array(_, SHORTEST..))
            && let Some(source) = value.variable()
            && (spans[source].1, spans[target].0) == (*count, *count)
            && spans[source].0 >= start
        {
            own.push((source, target));
        }
        stmt.blocks().iter().each(|inner| find(inner, spans, count, found));
    }
    own.iter().filter(|it| spans[it.1].1 <= *count).each(|&it| found.push(it));
}

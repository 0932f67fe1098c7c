//! Declares a variable as `i32` if all its values were widened from one.

use crate::description::Scalar;
use crate::ir::{Action, Op, Routine, Term, Usage, each_stmt, each_stmt_mut};
use crate::types::Type;

const NARROW: Type = Type::Scalar(Scalar::I32);

pub(super) fn variables(routine: &mut Routine) {
    let usage = Usage::of(routine);
    // How many of each variable's values are narrow, and whether any is not a constant.
    let mut narrow = vec![(0, false); usage.len()];
    each_stmt(&routine.body, &mut |stmt| {
        if let Some((id, value)) = stmt.assignment() {
            let is_widened = value.op == Op::Cast && value.args[0].ty == NARROW;
            let is_small = value.known().is_some_and(|known| i32::try_from(known).is_ok());
            narrow[id].0 += usize::from(is_widened || is_small);
            narrow[id].1 |= is_widened;
        }
    });
    let mut widened = vec![None; usage.len()];
    for (id, &(count, varies)) in narrow.iter().enumerate() {
        let scalar = routine.variables[id].ty.integer();
        let gains = |scalar: &Scalar| scalar.bits() == 64 || varies && *scalar == Scalar::U32;
        if let Some(scalar) = scalar.filter(gains)
            && count > 0
            && count == usage[id].writes
            && !usage[id].is_addressed
        {
            routine.variables[id].ty = NARROW;
            widened[id] = Some(routine.term(id).cast(scalar));
        }
    }
    each_stmt_mut(&mut routine.body, &mut |stmt| {
        stmt.substitute(&|id| widened[id].clone());
        if let Action::Assign(place, value) = &mut stmt.action
            && place.op == Op::Cast
        {
            let is_unset = value.op == Op::Unset;
            *value =
                if is_unset { Term::nullary(Op::Unset, NARROW) } else { value.cast(Scalar::I32) };
            *place = place.args[0].clone();
        }
    });
}

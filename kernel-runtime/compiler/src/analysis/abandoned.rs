//! Keeps threads from waiting for ever for one that has panicked.
//!
//! A loop that votes may need that thread's vote to end, and a long `for` may need its word at a
//! barrier to end early. So they poll for panics. This comes after all other passes, because few
//! loops need it and it would hinder them. A `while` with a barrier polls whatever its data, so
//! `lower/loops` marks that one, and the passes know that its threads may leave.

use super::spinning;
use crate::ir::{
    Action, Effects, Intrinsic, Loop, Op, Routine, RoutineId, Stmt, any_stmt, each_stmt,
    each_stmt_mut, ways_out,
};
use crate::types::Types;

/// `lowered` are the routines as they were before any pass.
pub fn poll_in_loops(routines: &mut [(RoutineId, Routine)], lowered: &[Routine], types: &Types) {
    let (mut can_panic, mut has_open, mut has_counted, mut syncs) = (false, false, false, false);
    for (_, routine) in &*routines {
        each_stmt(&routine.body, &mut |stmt| match &stmt.action {
            Action::Panic(_) => can_panic = true,
            Action::Loop(it) if is_candidate(it) && it.may_be_endless => {
                has_open = true;
                // Such lanes may talk through memory.
                syncs |= any_stmt(&it.body, &is_warp_sync);
            }
            Action::Loop(it) => has_counted |= is_candidate(it),
            _ => {}
        });
    }
    let waits = |source| spinning::is_possible(lowered, types, source);
    let open = can_panic && has_open && (syncs || waits(Effects::WARP));
    let counted = can_panic && has_counted && waits(Effects::WARP | Effects::BARRIER);
    for (_, routine) in routines {
        each_stmt_mut(&mut routine.body, &mut |stmt| {
            if let Action::Loop(it) = &mut stmt.action {
                it.may_wait |= is_candidate(it) && if it.may_be_endless { open } else { counted };
            }
        });
    }
}

fn is_candidate(it: &Loop) -> bool {
    it.cooperates && !it.polls() && (it.may_be_endless || ways_out(&it.body) > 1)
}

fn is_warp_sync(stmt: &Stmt) -> bool {
    matches!(&stmt.action, Action::Effect(_, it) if it.op == Op::Intrinsic(Intrinsic::WarpSync))
}

//! Takes a kernel's abstractions apart, so that its integers lie in plain variables, and then has
//! [`prove`](super::prove) remove its checks.
//!
//! The vendors' compilers could do the first part themselves. It is done here because a proof must
//! see through helpers, closures and iterators.

mod forward;
mod inline;
mod narrow;
mod split;
mod sweep;
mod tidy;
mod together;
mod unroll;

use super::ir::{Action, Op, Routine, RoutineId, Stmt, each_stmt};
use super::prove::Prover;
use super::types::Types;
use inline::Inliner;

/// Each round follows one more pointer that is held in a struct.
const MOST_ROUNDS: usize = 12;
/// Splitting an array of slices can give a loop over one of them a constant length.
const MOST_UNROLLINGS: usize = 3;

/// Optimises a kernel, which is the last of the routines, and those that it then still calls.
/// They come with their numbers, each after all that it calls.
pub(super) fn kernel(
    routines: &[Routine],
    types: &Types,
    block: Option<[u32; 3]>,
    prover: &mut Prover<'_>,
) -> Vec<(RoutineId, Routine)> {
    let mut inliner = Inliner::new(routines, types);
    let mut is_called = vec![false; routines.len()];
    let mut done = Vec::new();
    for id in (0..routines.len()).rev() {
        if is_called[id] || done.is_empty() {
            let mut routine = inliner.expanded(id);
            take_apart(&mut routine, types);
            for _ in 0..MOST_UNROLLINGS {
                if unroll::short_loops(&mut routine, types) {
                    take_apart(&mut routine, types);
                } else {
                    break;
                }
            }
            prover.improve(&mut routine, types);
            narrow::variables(&mut routine);
            if done.is_empty() && !inliner.can_panic(&routine.body) {
                stop_waiting(&mut routine.body);
            }
            together::answer(&mut routine, block.filter(|_| done.is_empty()), &inliner.may_leave);
            clean_up(&mut routine);
            each_stmt(&routine.body, &mut |stmt| {
                if let Action::Effect(_, effect) = &stmt.action
                    && let Op::Call(callee) = effect.op
                {
                    is_called[callee] = true;
                }
            });
            done.push((id, routine));
        }
    }
    done.reverse();
    done
}

fn take_apart(routine: &mut Routine, types: &Types) {
    tidy::control_flow(&mut routine.body);
    for _ in 0..MOST_ROUNDS {
        if !(forward::copies(routine) | split::aggregates(routine, types)) {
            break;
        }
        sweep::dead_code(routine);
    }
    tidy::control_flow(&mut routine.body);
}

/// Where no thread can panic, a loop that is known to end need not watch for one that has.
fn stop_waiting(stmts: &mut [Stmt]) {
    for stmt in stmts {
        if let Action::Loop(it) = &mut stmt.action {
            it.may_wait &= it.may_be_endless;
        }
        stmt.blocks_mut().into_iter().flatten().for_each(|block| stop_waiting(block));
    }
}

fn clean_up(routine: &mut Routine) {
    for _ in 0..2 {
        forward::copies(routine);
        tidy::control_flow(&mut routine.body);
        sweep::dead_code(routine);
    }
    forward::recent_copies(routine);
    sweep::dead_code(routine);
    forward::single_uses(routine);
}

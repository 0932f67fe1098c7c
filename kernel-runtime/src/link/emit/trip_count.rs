//! Keeps hipRTC from dividing a loop's range by its stride, which it can get wrong.
//!
//! Its options stop all but two ways to that. A hint to unroll has it count the turns at any cost, and
//! so does a loop that it could then delete.

use super::{Writer, needs_panic};
use crate::link::ir::{Action, Loop, Op, Term, VariableId, each_stmt};
use rustc_hash::FxHashSet;

impl Writer<'_> {
    /// What goes before the loop. One that `counts_by_one` steps its test's counter by one.
    pub(super) fn unroll_hint(&self, it: &Loop, counts_by_one: bool) -> String {
        let Some(times) = it.unroll.map(|times| times.min(i32::MAX.into())) else {
            return String::new();
        };
        let needs_no_division =
            counts_by_one && has_one_end(it) && !needs_panic(&it.body, self.callees);
        match (times, times == 1 || needs_no_division) {
            (0, true) => "_Pragma(\"unroll\") ".into(),
            (0, false) => "rs_unroll_strided_fully ".into(),
            (_, true) => format!("_Pragma(\"unroll {times}\") "),
            (_, false) => format!("rs_unroll_strided(\"unroll {times}\") "),
        }
    }
}

fn has_one_end(it: &Loop) -> bool {
    it.is_counted && it.ways_out() == 1
}

/// Whether its number of turns may take a division, and be all that is needed of it.
pub(super) fn may_be_divided_away(it: &Loop, counts_by_one: bool) -> bool {
    !(counts_by_one && has_one_end(it) || walks_through_memory(it))
}

/// Whether it reads or writes at an address that depends on the turn.
fn walks_through_memory(it: &Loop) -> bool {
    // A variable that a turn has yet to write may hold the last turn's value.
    let (mut varying, mut walks) = (FxHashSet::<VariableId>::default(), false);
    each_stmt(&it.body, &mut |stmt| varying.extend(stmt.written()));
    each_stmt(&it.body, &mut |stmt| {
        let varies =
            |term: &Term| term.any(&|it| it.variable().is_some_and(|id| varying.contains(&id)));
        let mut terms = stmt.terms().into_iter().flatten();
        walks |= terms.any(|term| term.any(&|it| it.op == Op::Deref && varies(it)));
        if let Action::Assign(place, value) = &stmt.action
            && let Some(id) = place.variable()
        {
            _ = if varies(value) { varying.insert(id) } else { varying.remove(&id) };
        }
    });
    walks
}

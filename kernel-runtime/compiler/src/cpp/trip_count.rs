//! Keeps hipRTC from dividing a loop's range by its stride, which it can get wrong.
//!
//! Its options stop all but two ways to that. A hint to unroll has it count the turns at any cost, and
//! so does a loop that it could then delete.

use super::{Writer, needs_panic};
use crate::ir::{Action, Binary, Loop, Op, Stmt, Term, each_stmt, ways_out};
use rustc_hash::FxHashMap;

impl Writer<'_, '_> {
    /// What goes before the loop. A check that fails can end it too.
    pub(super) fn unroll_hint(&self, it: &Loop, is_plain: bool) -> String {
        let Some(times) = it.unroll.map(|times| times.min(i32::MAX.into())) else {
            return String::new();
        };
        let needs_no_division = is_plain && !needs_panic(&it.body, self.callees);
        match (times, times == 1 || needs_no_division) {
            (0, true) => "_Pragma(\"unroll\") ".into(),
            (0, false) => "rs_unroll_strided_fully ".into(),
            (_, true) => format!("_Pragma(\"unroll {times}\") "),
            (_, false) => format!("rs_unroll_strided(\"unroll {times}\") "),
        }
    }

    /// Whether counting its turns takes no division: each way out compares a counter, whose stride is a
    /// power of two, with a fixed bound.
    pub(super) fn counts_by_shifts(&self, it: &Loop) -> bool {
        // `Usage::within` would take time for each variable of the routine, in each of its loops.
        let mut writes = FxHashMap::<_, usize>::default();
        each_stmt(&it.body, &mut |stmt| {
            if let Some(id) = stmt.written() {
                writes.insert(id, writes.get(&id).map_or(1, |count| count + 1));
            }
        });
        let may_change = |term: &Term| match term.op {
            Op::Variable(id) => writes.contains_key(&id) || self.usage[id].is_addressed,
            _ => term.op == Op::Deref,
        };
        // The one value that each turn gives a variable.
        let value_of = |variable: &Term| {
            variable
                .variable()
                .filter(|&id| writes.get(&id) == Some(&1) && !self.usage[id].is_addressed)?;
            it.body.iter().find_map(|stmt| match &stmt.action {
                Action::Assign(place, value) if place == variable => Some(value),
                _ => None,
            })
        };
        let is_counter = |term: &Term| {
            value_of(term)
                .is_some_and(|next| is_step_by_power_of_two(value_of(next).unwrap_or(next), term))
        };
        let is_plain_end = |stmt: &&Stmt| {
            let Action::If(test, then, _) = &stmt.action else { return false };
            let test = if test.op == Op::Not { &test.args[0] } else { test };
            let (Op::Compare(_), [a, b]) = (&test.op, &test.args[..]) else { return false };
            matches!(then[..], [Stmt { action: Action::Exit(label), .. }] if label == it.label)
                && [(a, b), (b, a)]
                    .iter()
                    .any(|(moves, bound)| is_counter(moves) && !bound.any(&may_change))
        };
        it.body.iter().filter(is_plain_end).count() == ways_out(&it.body).max(1)
    }
}

fn is_step_by_power_of_two(value: &Term, counter: &Term) -> bool {
    let (Op::Binary(operator) | Op::Exact(operator)) = value.op else { return false };
    matches!(operator, Binary::Add | Binary::Sub)
        && value.args[0] == *counter
        && value.args[1].known().is_some_and(|stride| stride.unsigned_abs().is_power_of_two())
}

//! Makes a panic warn the waiting threads at once.
//!
//! hipRTC runs the two sides of a branch one after the other, and puts last the side that leaves.
//! The lanes that wait would then keep the lane that panicked from ever warning them. So that side
//! gets a second way out, which is never taken, to the start of the other, and has to come first.

use crate::ir::{Action, Op, Stmt, ways_out};

/// Which arm of an `if` lives, when the other can only panic. `rest` follows the `if`.
pub(super) fn surviving_arm(arms: [&[Stmt]; 2], rest: &[Stmt]) -> Option<usize> {
    let survives = |arm: usize| {
        let (own, other) = (arms[arm], arms[1 - arm]);
        let panics_later =
            || own.last().is_some_and(Stmt::jumps) && always_panics(rest) && ways_out(other) == 0;
        (always_panics(other) || panics_later()) && !always_panics(own)
    };
    (0..2).find(|&arm| survives(arm))
}

pub(super) fn always_panics(stmts: &[Stmt]) -> bool {
    ends_in_panic(stmts) && ways_out(stmts) == 0
}

fn ends_in_panic(stmts: &[Stmt]) -> bool {
    let Some((last, before)) = stmts.split_last() else { return false };
    match (&last.action, before.last().map(|it| &it.action)) {
        (Action::Panic(_), _) => true,
        (Action::Unreachable, Some(Action::Effect(_, it))) => matches!(it.op, Op::Call(_)),
        (Action::If(_, then, otherwise), _) => ends_in_panic(then) && ends_in_panic(otherwise),
        _ => false,
    }
}

//! Lists the checks that no proof has removed.

use crate::ir::{Action, LoopRole, Routine, RoutineId, Stmt};
use crate::listing::Listing;

/// A check, by the number of its site, and whether it is made only in a loop's fallback.
pub type Remaining = (usize, bool);

pub fn remaining(routines: &[(RoutineId, Routine)]) -> Vec<Remaining> {
    fn find(stmts: &[Stmt], is_before_loop: bool, found: &mut Vec<Remaining>) {
        for stmt in stmts {
            if let Action::Panic(site) = stmt.action {
                found.push((site, is_before_loop));
            }
            let inside = is_before_loop
                || matches!(&stmt.action, Action::Loop(it) if it.role == LoopRole::Fallback);
            stmt.blocks().iter().each(|block| find(block, inside, found));
        }
    }
    let mut found = Vec::new();
    routines.iter().each(|(_, routine)| find(&routine.body, false, &mut found));
    found
}

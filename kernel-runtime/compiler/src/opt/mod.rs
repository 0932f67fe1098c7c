//! Takes a kernel's abstractions apart, so that its integers lie in plain variables, and then has
//! [`prove`](crate::prove) remove its checks.
//!
//! The vendors' compilers could do the first part themselves. It is done here because a proof must
//! see through helpers, closures and iterators.

mod budget;
mod coalesce;
mod copy_prop;
mod dce;
mod inline;
mod long_copies;
mod narrow;
mod simplify_cfg;
mod sroa;
#[cfg(test)]
mod tests;
mod uniformity;
mod unroll;

use crate::Refusal;
#[cfg(feature = "verify-ir")]
use crate::ir::verify;
use crate::ir::{Action, Routine, RoutineId, each_stmt, each_stmt_mut};
use crate::prove::Prover;
use crate::types::Types;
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
) -> Result<Vec<(RoutineId, Routine)>, Refusal> {
    for (id, routine) in routines.iter().enumerate() {
        verify("lower", routine, &routines[..id], types)?;
    }
    let inliner = Inliner::new(routines, types);
    let mut is_called = vec![false; routines.len()];
    let mut done = Vec::new();
    for id in (0..routines.len()).rev() {
        let is_kernel = done.is_empty();
        if !is_kernel && !is_called[id] {
            continue;
        }
        let mut passes = Passes { routine: inliner.expanded(id), callees: &routines[..id], types };
        verify("inline", &passes.routine, passes.callees, types)?;
        passes.take_apart()?;
        for _ in 0..MOST_UNROLLINGS {
            if !passes.run("unroll", |it| unroll::short_loops(it, types))? {
                break;
            }
            passes.take_apart()?;
        }
        passes.run("prove", |it| prover.improve(it, types))?;
        passes.run("narrow", narrow::variables)?;
        if is_kernel && !inliner.can_panic(&passes.routine.body) {
            // No thread can panic, so a loop that is known to end need not watch for one that has.
            each_stmt_mut(&mut passes.routine.body, &mut |stmt| {
                if let Action::Loop(it) = &mut stmt.action {
                    it.may_wait &= it.may_be_endless;
                }
            });
        }
        let block = block.filter(|_| is_kernel);
        passes.run("uniformity", |it| uniformity::answer(it, block, &inliner.may_leave))?;
        passes.clean_up()?;
        passes.run("long_copies", |it| long_copies::as_loops(it, types))?;
        each_stmt(&passes.routine.body, &mut |stmt| {
            if let Some(callee) = stmt.callee() {
                is_called[callee] = true;
            }
        });
        done.push((id, passes.routine));
    }
    done.reverse();
    Ok(done)
}

/// The kernel, with its helpers inlined and its structs in plain variables as far as they go.
pub(super) fn taken_apart(routines: &[Routine], types: &Types) -> Result<Routine, Refusal> {
    let id = routines.len() - 1;
    let routine = Inliner::new(routines, types).expanded(id);
    let mut passes = Passes { routine, callees: &routines[..id], types };
    passes.take_apart().map(|()| passes.routine)
}

#[cfg(not(feature = "verify-ir"))]
fn verify(_: &str, _: &Routine, _: &[Routine], _: &Types) -> Result<(), Refusal> {
    Ok(())
}

/// A routine on its way through the passes.
struct Passes<'a> {
    routine: Routine,
    callees: &'a [Routine],
    types: &'a Types,
}

impl Passes<'_> {
    fn run<T>(&mut self, name: &str, pass: impl FnOnce(&mut Routine) -> T) -> Result<T, Refusal> {
        let result = pass(&mut self.routine);
        verify(name, &self.routine, self.callees, self.types).map(|()| result)
    }

    fn simplify_cfg(&mut self) -> Result<(), Refusal> {
        self.run("simplify_cfg", simplify_cfg::control_flow)
    }

    fn take_apart(&mut self) -> Result<(), Refusal> {
        let types = self.types;
        self.simplify_cfg()?;
        for _ in 0..MOST_ROUNDS {
            let has_forwarded = self.run("copy_prop::copies", copy_prop::copies)?;
            if !(has_forwarded | self.run("sroa", |it| sroa::aggregates(it, types))?) {
                break;
            }
            self.run("dce", dce::dead_code)?;
        }
        self.simplify_cfg()
    }

    fn clean_up(&mut self) -> Result<(), Refusal> {
        for _ in 0..2 {
            self.run("copy_prop::copies", copy_prop::copies)?;
            self.simplify_cfg()?;
            self.run("dce", dce::dead_code)?;
        }
        self.run("coalesce", coalesce::moves)?;
        self.run("copy_prop::recent_copies", copy_prop::recent_copies)?;
        self.run("dce", dce::dead_code)?;
        self.run("copy_prop::single_uses", copy_prop::single_uses)
    }
}

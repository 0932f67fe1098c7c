//! Limits inlining, so that a program grows with its source and no faster.
//!
//! To inline everything can double a program at each level of calls, as it does for a stack of
//! iterator adaptors. Where it would add too much, long routines with several callers stay
//! functions, and their checks are proved without their callers' facts.

use crate::ir::{Routine, RoutineId, count_stmts, each_stmt};
use crate::listing::Listing;

/// Inlining has no limit if it adds no more than this, and as many statements as were written.
const MODEST: usize = 6000;
/// A routine of this many statements is always worth inlining.
const SHORT: usize = 64;

pub(super) struct CallGraph {
    /// Each routine's own statements.
    sizes: Vec<usize>,
    /// The callee of each call that it makes.
    calls: Vec<Vec<RoutineId>>,
}

impl CallGraph {
    /// Each routine comes after those that it calls.
    pub fn of(routines: &[Routine]) -> Self {
        let mut graph = Self { sizes: Vec::new(), calls: Vec::new() };
        for routine in routines {
            graph.sizes.push(routine.params.len() + count_stmts(&routine.body));
            let calls = graph.calls.push_mut(Vec::new());
            each_stmt(&routine.body, &mut |stmt| calls.extend(stmt.callee()));
        }
        graph
    }

    /// The graph once these routines are inlined, in which they are empty.
    pub fn after(mut self, is_inlined: &[bool]) -> Self {
        for id in 0..self.calls.len() {
            let mut calls = Vec::new();
            for callee in std::mem::take(&mut self.calls[id]) {
                if is_inlined[callee] {
                    self.sizes[id] += self.sizes[callee];
                    calls.extend_from_slice(&self.calls[callee]);
                } else {
                    calls.push(callee);
                }
            }
            self.calls[id] = calls;
        }
        for id in (0..self.calls.len()).filter(|&id| is_inlined[id]) {
            (self.sizes[id], self.calls[id]) = (0, Vec::new());
        }
        self
    }

    /// Which of the `wanted` routines to inline. If all would be too many, the copies of any one
    /// that is not short may add only `allowance` statements.
    pub fn affordable(&self, wanted: &[bool], allowance: usize) -> Vec<bool> {
        let (all, size) = self.inlining(wanted, usize::MAX);
        let is_modest = size <= 2 * self.sizes.iter().sum::<usize>() + MODEST;
        if is_modest { all } else { self.inlining(wanted, allowance).0 }
    }

    /// The choice, and the size of the program after it.
    fn inlining(&self, wanted: &[bool], allowance: usize) -> (Vec<bool>, usize) {
        let mut callers = vec![0_usize; self.calls.len()];
        self.calls.iter().flat(|calls| calls).each(|&callee| callers[callee] += 1);
        let (mut inlined, mut total) = (Vec::<Option<usize>>::new(), 0_usize);
        for (id, calls) in self.calls.iter().enumerate() {
            let callees = calls.iter().filter_map(|&callee| inlined[callee]);
            let size = callees.fold(self.sizes[id], usize::saturating_add);
            let added = size.saturating_mul(callers[id].saturating_sub(1));
            let is_inlined = wanted[id] && (size <= SHORT || added <= allowance);
            inlined.push(is_inlined.then_some(size));
            total = total.saturating_add(if is_inlined { 0 } else { size });
        }
        (inlined.iter().map(Option::is_some).list(), total)
    }
}

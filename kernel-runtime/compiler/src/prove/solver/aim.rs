//! What a search for a bound is after, and how it spends its steps.

use super::{Effort, INFINITY, Operation, Poly, Solver};
use crate::abi::Launches;

/// The steps that each [`Effort`] allows.
const STEPS: [usize; 4] = [0, 12, 120, 600];
/// The steps of a search that another one needs.
const SIDE_STEPS: usize = 32;
/// The steps spent on further proofs of a check, when no launch says which of them will serve.
const SPARE_STEPS: usize = 96;
/// A fact about an atom may bring later atoms in, but only so often in one chain of steps.
const MOST_DETOURS: usize = 2;

#[derive(Clone, Copy)]
pub(super) struct Aim {
    pub uses_launch: bool,
    /// Whether to look for the highest bound, or for any that is at least zero.
    pub is_tight: bool,
    pub detours: usize,
    /// The search ends when the solver has this many steps left.
    pub last_step: usize,
    /// Until it has this many, it gathers all the bounds that may serve.
    last_spare_step: Option<usize>,
    /// Atoms that are older than this may stay in the bound.
    pub age: usize,
}

impl Aim {
    pub fn tight(self) -> Self {
        Self { is_tight: true, ..self }
    }

    pub fn with_fewer_detours(self) -> Self {
        Self { detours: self.detours - 1, ..self }
    }

    pub fn keeping_atoms_before(self, age: usize) -> Self {
        Self { age, detours: 0, last_spare_step: None, ..self }
    }
}

/// A lower bound.
pub(super) struct Bound {
    pub poly: Poly,
    pub estimate: i128,
}

impl Solver<'_> {
    pub(super) fn aim(&self, effort: Effort) -> Aim {
        let is_blind = effort == Effort::Check && matches!(self.launches, Launches::Typical);
        Aim {
            uses_launch: effort >= Effort::Launch && self.has_launch(),
            is_tight: false,
            detours: MOST_DETOURS,
            last_step: self.steps.saturating_sub(STEPS[effort as usize]),
            last_spare_step: is_blind.then(|| self.steps.saturating_sub(SPARE_STEPS)),
            age: 0,
        }
    }

    pub(super) fn aside(&self, aim: Aim) -> Aim {
        let last_step = aim.last_step.max(self.steps.saturating_sub(SIDE_STEPS));
        Aim { is_tight: false, last_step, age: 0, ..aim }
    }

    /// One fact that leads nowhere must leave some steps for the others.
    pub(super) fn share(&self, aim: Aim) -> Aim {
        let left = self.steps.saturating_sub(aim.last_step);
        Aim { last_step: aim.last_step + if left > SIDE_STEPS { left / 3 } else { 0 }, ..aim }
    }

    /// The aim for one of several ways on. It gets half the spare steps.
    pub(super) fn one_way(&self, aim: Aim, best: &Bound) -> Aim {
        let Some(spare) = aim.last_spare_step.filter(|_| !aim.is_tight) else { return aim };
        let last_step = if best.estimate >= 0 { aim.last_step.max(spare) } else { aim.last_step };
        Aim { last_step, last_spare_step: Some(spare.midpoint(self.steps.max(spare))), ..aim }
    }

    pub(super) fn bound(&self, poly: Poly, aim: Aim) -> Bound {
        let estimate = match aim.uses_launch {
            _ if poly.is_lost() => -INFINITY,
            // What only a thread can work out is taken to be enough.
            _ if !poly.is_uniform() => 0,
            true => self.estimate(&poly),
            false => self.range(&poly).low,
        };
        Bound { poly, estimate }
    }

    /// Keeps the better bound, or both, and tells whether the search can end.
    pub(super) fn consider(&mut self, other: Bound, aim: Aim, best: &mut Bound) -> bool {
        let may_serve = |it: &Bound| it.poly.top().is_some() && (aim.is_tight || it.estimate >= 0);
        if aim.last_spare_step.is_some() && may_serve(best) && may_serve(&other) {
            best.poly = self.extreme(Operation::Greatest, &best.poly, &other.poly);
            best.estimate = best.estimate.max(other.estimate);
        } else if other.estimate > best.estimate
            || !aim.is_tight && self.range(&other.poly).low >= 0
        {
            *best = other;
        }
        let wants_more = |last| self.steps > last && self.range(&best.poly).low < 0;
        !aim.is_tight && best.estimate >= 0 && !aim.last_spare_step.is_some_and(wants_more)
    }

    /// The least or the greatest of two polynomials.
    pub(super) fn extreme(&mut self, which: Operation, a: &Poly, b: &Poly) -> Poly {
        let lead = self.range(&if which == Operation::Least { b.minus(a) } else { a.minus(b) });
        match (lead.low >= 0, lead.high <= 0) {
            (true, _) => a.clone(),
            (_, true) => b.clone(),
            _ => self.apply(which, a, b),
        }
    }
}

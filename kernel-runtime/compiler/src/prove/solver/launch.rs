//! What the launch at hand says about a uniform polynomial.

use super::{Atom, Fact, INFINITY, Interval, Operation, Poly, Product, Solver, TYPICAL};
use crate::abi::Launches;
use crate::listing::Listing;

/// How far back along the path to look for a guard that the launch never passes.
const MOST_GUARDS: usize = 64;
/// A size that is neither small nor large.
const MODEST: i128 = 100;

impl Solver<'_> {
    pub(super) fn has_launch(&self) -> bool {
        !matches!(self.launches, Launches::All)
    }

    /// Its value in the launch, or the highest that a typical launch gives it.
    pub(super) fn estimate(&self, uniform: &Poly) -> i128 {
        match self.launches {
            Launches::All => self.range(uniform).low,
            Launches::Typical => self.at_best(uniform),
            Launches::Like(_) => uniform.value(&self.values).unwrap_or(-INFINITY),
        }
    }

    fn at_best(&self, poly: &Poly) -> i128 {
        let losses = || poly.terms().iter().filter(|term| term.1 < 0);
        // Such a factor comes from the limit of a type.
        if poly.is_lost() || losses().any(|term| term.1 < -TYPICAL.high / 4) {
            return -INFINITY;
        }
        let gains =
            poly.map(&|it, factor| (it, if it == Product::ONE { 0 } else { factor.max(0) }));
        let with = |modest: i128| {
            // An atom that only adds is as high as it goes, and the others are all alike.
            let value = |atom: Atom| {
                let is_loss = losses().any(|term| term.0.atoms().contains(&atom));
                let value = if is_loss { modest } else { INFINITY };
                Interval::new(value, value).clamped(self.atoms[atom.index()].typical)
            };
            // A product of sizes is a size too.
            let gain = Interval::of(&gains, &value).high.min(TYPICAL.high);
            Interval::of(&poly.minus(&gains), &value).high.saturating_add(gain)
        };
        with(-INFINITY).max(with(MODEST))
    }

    /// A guess at the sign of a factor.
    pub fn seems_positive(&self, poly: &Poly) -> bool {
        if poly.all_terms().count() <= 1 {
            return poly.leads_positive();
        }
        let value = if poly.is_uniform() { poly.value(&self.values) } else { None };
        let Interval { low, high } = self.typical_range(poly);
        match value.filter(|&value| value != 0).unwrap_or(low.saturating_add(high)) {
            0 => poly.leads_positive(),
            guess => guess > 0,
        }
    }

    /// Whether a bound has fallen so far that no more steps can make it a precondition.
    pub(super) fn is_hopeless(&self, goal: &Poly) -> bool {
        let in_launch = |atom: Atom| match self.values[atom.index()] {
            Some(value) => Interval::new(value, value),
            None => {
                self.atoms[atom.index()].range.clamped(Interval::new(-TYPICAL.high, TYPICAL.high))
            }
        };
        goal.constant_term() < -TYPICAL.high
            && self.at_best(goal) < 0
            && (matches!(self.launches, Launches::Typical)
                || Interval::of(goal, &in_launch).high < 0)
    }

    /// Whether a test in the kernel has a chance of finding the polynomial at least zero.
    pub fn may_hold_in_a_thread(&self, poly: &Poly) -> bool {
        let is_known_false = self.has_launch() && poly.is_uniform() && self.estimate(poly) < 0;
        self.at_best(poly) >= 0 && !is_known_false
    }

    /// Makes it a precondition that the polynomial is at least zero, if the launch allows.
    pub(super) fn rely_on(&mut self, uniform: &Poly) -> bool {
        if self.range(uniform).low >= 0 {
            return true;
        }
        let precondition = match self.launches {
            Launches::Typical if self.estimate(uniform) >= 0 => self.unless_unreached(uniform),
            _ if self.estimate(uniform) >= 0 => uniform.clone(),
            Launches::Like(_) if self.at_best(uniform) >= 0 => match self.why_unreached() {
                Some(reason) => reason,
                None => {
                    self.unmet
                        .extend(self.recorded.insert(uniform.clone()).then(|| uniform.clone()));
                    return false;
                }
            },
            _ => return false,
        };
        self.required.extend(self.recorded.insert(precondition.clone()).then_some(precondition));
        true
    }

    /// A precondition that also holds if the launch fails a uniform test on the path, as a `None` does.
    fn unless_unreached(&mut self, precondition: &Poly) -> Poly {
        let guards = self.path.iter().rev().take(MOST_GUARDS).filter_map(|fact| match fact {
            Fact::Guard(guard) if guard.is_uniform() => Some(guard.opposite()),
            _ => None,
        });
        let (mut any, reasons) = (precondition.clone(), guards.take(4).list());
        reasons.iter().each(|reason| any = self.extreme(Operation::Greatest, &any, reason));
        any
    }

    /// A precondition that holds, and by which no thread comes along this path. So an empty loop, or an
    /// argument that is `None`, gets the same code as any other launch.
    fn why_unreached(&self) -> Option<Poly> {
        self.path.iter().rev().take(MOST_GUARDS).find_map(|fact| {
            let Fact::Guard(guard) = fact else { return None };
            let fixed = guard.map(&|it, factor| {
                (it, if it.by_kind().0.atoms().is_empty() { factor } else { 0 })
            });
            let Interval { high, .. } = self.range(&guard.minus(&fixed));
            Some(fixed.affine(-1, -1 - high.min(0)))
                .filter(|it| high <= 0 && self.estimate(it) >= 0)
        })
    }

    /// How many preconditions there are so far.
    pub fn reliance(&self) -> usize {
        self.required.len()
    }

    /// Drops the later preconditions. All that was proved since must be thrown away.
    pub fn rely_less(&mut self, reliance: usize) {
        while self.required.len() > reliance
            && let Some(precondition) = self.required.pop()
        {
            self.recorded.remove(&precondition);
        }
    }
}

//! The search for a lower bound of a polynomial that depends on the launch alone.

use super::aim::{Aim, Bound};
use super::{Atom, Effort, INFINITY, Operation, Poly, Solver};

/// How many of the latest facts about an atom are tried: of those that end in it, and of the others.
const FACTS_TRIED: [usize; 2] = [8, 3];

/// A polynomial that is `factor * atom + …`, where the atom is its last.
#[derive(Clone, Copy)]
struct Goal<'a> {
    poly: &'a Poly,
    atom: Atom,
    factor: &'a Poly,
}

impl Solver<'_> {
    /// Tries to prove that `goal` is at least zero here.
    pub fn proves(&mut self, goal: &Poly, effort: Effort) -> bool {
        self.holds(goal, self.aim(effort))
    }

    /// A uniform polynomial that is at least `poly` here. It may be lost.
    pub fn highest(&mut self, poly: &Poly, effort: Effort) -> Poly {
        self.tightest(poly, self.aim(effort))
    }

    /// A polynomial of the atoms that are older than `age`, which is at most `goal` here.
    pub fn in_older_terms(&mut self, goal: &Poly, age: usize) -> Poly {
        self.lowest(goal, self.aim(Effort::Check).keeping_atoms_before(age)).poly
    }

    fn holds(&mut self, goal: &Poly, aim: Aim) -> bool {
        let bound = self.lowest(goal, aim);
        if aim.uses_launch { self.rely_on(&bound.poly) } else { bound.estimate >= 0 }
    }

    fn tightest(&mut self, poly: &Poly, aim: Aim) -> Poly {
        self.lowest(&poly.negated(), aim.tight()).poly.negated()
    }

    /// For a factor, whose sign a usual launch gives away.
    fn is_natural(&mut self, poly: &Poly, aim: Aim) -> bool {
        let mut aim = self.aside(aim);
        aim.uses_launch &= self.seems_positive(poly);
        self.holds(poly, aim)
    }

    fn lowest(&mut self, goal: &Poly, aim: Aim) -> Bound {
        let range = self.range(goal);
        let poly = if range.low.abs() == INFINITY { Poly::LOST } else { Poly::constant(range.low) };
        let mut best = Bound { estimate: if poly.is_lost() { -INFINITY } else { range.low }, poly };
        if !aim.is_tight && (range.low >= 0 || range.high < 0) || self.steps <= aim.last_step {
            return best;
        }
        let goal = &self.resolved(goal);
        let stays = |atom: &Atom| {
            if atom.is_uniform() { aim.uses_launch || aim.age > 0 } else { atom.index() < aim.age }
        };
        let Some(atom) = goal.top().filter(|atom| !stays(atom)) else {
            let own = self.bound(goal.clone(), aim);
            // What the launch may yet make true is worth more than a constant that is too low.
            return if own.poly.is_lost() { best } else { own };
        };
        if aim.uses_launch && !aim.is_tight && self.is_hopeless(goal) {
            return best;
        }
        self.steps -= 1;
        let goal = Goal { poly: goal, atom, factor: &goal.factor_of(atom) };
        _ = self.by_facts(goal, 0, aim, &mut best)
            || self.by_cases(goal, aim, &mut best)
            // A range does no better than a fact that may serve.
            || (aim.is_tight || best.estimate < 0) && self.by_range(goal, aim, &mut best)
            || aim.detours > 0 && self.by_facts(goal, 1, aim.with_fewer_detours(), &mut best);
        best
    }

    /// Considers a bound of something that is at most the goal.
    fn follow(&mut self, lower: &Poly, aim: Aim, best: &mut Bound) -> bool {
        let bound = self.lowest(lower, self.one_way(aim, best));
        self.consider(bound, aim, best)
    }

    fn by_facts(&mut self, goal: Goal<'_>, list: usize, aim: Aim, best: &mut Bound) -> bool {
        let count = self.atoms[goal.atom.index()].facts[list].len();
        (0..count).rev().take(FACTS_TRIED[list]).any(|at| {
            let fact = self.path[self.atoms[goal.atom.index()].facts[list][at]].poly().cloned();
            self.steps > aim.last_step
                && fact.is_some_and(|it| self.by_fact(goal, &it, self.share(aim), best))
        })
    }

    /// The fact is `weight * atom + rest`.
    fn by_fact(&mut self, goal: Goal<'_>, fact: &Poly, aim: Aim, best: &mut Bound) -> bool {
        let Goal { poly: goal, atom, factor } = goal;
        let weight = fact.factor_of(atom);
        if self.seems_positive(&weight) != self.seems_positive(factor) || weight.has(atom) {
            return false;
        }
        let sign = if self.seems_positive(&weight) { 1 } else { -1 };
        let (scale, weight) = (factor.affine(sign, 0), weight.affine(sign, 0));
        if let Some(times) = scale.over(&weight) {
            let is_enough = self.is_natural(&times, aim)
                && self.follow(&goal.minus(&times.times(fact)), aim, best);
            if is_enough || weight.known() == Some(1) {
                return is_enough;
            }
        } else if let Some(weight) = weight.known()
            && self.is_natural(&scale, aim)
        {
            // A bound on a multiple of the goal, divided and rounded up.
            let multiple = goal.affine(weight, weight - 1).minus(&scale.times(fact));
            let lowest = self.lowest(&multiple, self.one_way(aim, best)).poly;
            let lowest = self.apply(Operation::Quotient, &lowest, &Poly::constant(weight));
            if self.consider(self.bound(lowest, aim), aim, best) {
                return true;
            }
        }
        // The atom is an integer, so its own bound can be rounded.
        if !weight.is_uniform()
            || !self.is_natural(&weight.affine(1, -1), aim)
            || !self.is_natural(&scale, aim)
        {
            return false;
        }
        let most = self.tightest(&fact.without(atom), self.aside(aim));
        let rounded =
            self.apply(Operation::Quotient, &most, &weight).plus_times(sign, &atom.into());
        self.follow(&goal.minus(&scale.times(&rounded)), aim, best)
    }

    fn by_cases(&mut self, goal: Goal<'_>, aim: Aim, best: &mut Bound) -> bool {
        let Some((merge, cases)) = self.meaning(goal.atom).cases() else { return false };
        let mut least: Option<Poly> = None;
        for edge in 0..cases.len() {
            let mark = self.mark();
            self.take_edge(merge, edge);
            let case = self.lowest(goal.poly, self.one_way(aim, best)).poly;
            self.forget_since(mark);
            if case.is_lost() || !aim.is_tight && self.range(&case).high < 0 {
                return false;
            }
            least =
                Some(least.map_or(case.clone(), |it| self.extreme(Operation::Least, &it, &case)));
        }
        least.is_some_and(|least| self.consider(self.bound(least, aim), aim, best))
    }

    fn by_range(&mut self, goal: Goal<'_>, aim: Aim, best: &mut Bound) -> bool {
        let Goal { poly: goal, atom, factor } = goal;
        let range = self.atoms[atom.index()].range;
        let (sign, end) =
            if self.seems_positive(factor) { (1, range.low) } else { (-1, range.high) };
        let rest = goal.without(atom);
        let lower = match end.abs() < INFINITY && self.is_natural(&factor.affine(sign, 0), aim) {
            true => rest.plus_times(end, factor),
            false => match self.range(&goal.minus(&rest)).low {
                low if low.abs() == INFINITY => return false,
                low => rest.affine(1, low),
            },
        };
        self.follow(&lower, aim, best)
    }
}

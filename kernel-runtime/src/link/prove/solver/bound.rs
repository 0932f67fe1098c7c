//! The search for a lower bound of a polynomial that depends on the launch alone.

use super::{Atom, Effort, INFINITY, Operation, Poly, Solver};

/// How many of the latest facts about an atom are tried: of those that end in it, and of the others.
const FACTS_TRIED: [usize; 2] = [8, 3];
/// A fact about an atom may bring later atoms in, but only so often in one chain of steps.
const MOST_DETOURS: usize = 2;
/// The steps of a search that another one needs.
const SIDE_STEPS: usize = 32;

#[derive(Clone, Copy)]
struct Aim {
    uses_launch: bool,
    /// Whether to look for the highest bound, or for any that is at least zero.
    is_tight: bool,
    detours: usize,
    /// The search ends when the solver has this many steps left.
    last_step: usize,
    /// Atoms that are older than this may stay in the bound.
    age: usize,
}

/// The best lower bound so far.
struct Bound {
    poly: Poly,
    estimate: i128,
}

impl Bound {
    fn is_enough(&self, aim: Aim) -> bool {
        !aim.is_tight && self.estimate >= 0
    }

    /// Keeps the better one, and tells whether that is enough.
    fn consider(&mut self, other: Self, aim: Aim) -> bool {
        if other.estimate > self.estimate {
            *self = other;
        }
        self.is_enough(aim)
    }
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
        self.lowest(goal, Aim { age, detours: 0, ..self.aim(Effort::Check) }).poly
    }

    fn aim(&self, effort: Effort) -> Aim {
        let last_step = self.steps.saturating_sub([0, 12, 120, 600][effort as usize]);
        let uses_launch = effort >= Effort::Launch && self.has_launch();
        Aim { uses_launch, is_tight: false, detours: MOST_DETOURS, last_step, age: 0 }
    }

    fn aside(&self, aim: Aim) -> Aim {
        let last_step = aim.last_step.max(self.steps.saturating_sub(SIDE_STEPS));
        Aim { is_tight: false, last_step, age: 0, ..aim }
    }

    fn holds(&mut self, goal: &Poly, aim: Aim) -> bool {
        let bound = self.lowest(goal, aim);
        if aim.uses_launch { self.rely_on(&bound.poly) } else { bound.estimate >= 0 }
    }

    fn tightest(&mut self, poly: &Poly, aim: Aim) -> Poly {
        self.lowest(&poly.negated(), Aim { is_tight: true, ..aim }).poly.negated()
    }

    /// For a factor, whose sign a usual launch gives away.
    fn is_natural(&mut self, poly: &Poly, aim: Aim) -> bool {
        let uses_launch = aim.uses_launch && self.seems_positive(poly);
        self.holds(poly, Aim { uses_launch, ..self.aside(aim) })
    }

    fn bound(&self, poly: Poly, aim: Aim) -> Bound {
        let estimate = match aim.uses_launch {
            // What only a thread can work out is taken to be enough.
            _ if !poly.is_uniform() => {
                if poly.is_lost() {
                    -INFINITY
                } else {
                    0
                }
            }
            true => self.estimate(&poly),
            false => self.range(&poly).low,
        };
        Bound { poly, estimate }
    }

    fn lowest(&mut self, goal: &Poly, aim: Aim) -> Bound {
        let range = self.range(goal);
        let poly = if range.low.abs() == INFINITY { Poly::LOST } else { Poly::constant(range.low) };
        let mut best = Bound { estimate: if poly.is_lost() { -INFINITY } else { range.low }, poly };
        if best.is_enough(aim) || !aim.is_tight && range.high < 0 || self.steps <= aim.last_step {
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
        let factor = goal.factor_of(atom);
        _ = self.by_facts(goal, atom, &factor, 0, aim, &mut best)
            || self.by_cases(goal, atom, aim, &mut best)
            || self.by_range(goal, atom, &factor, aim, &mut best)
            || aim.detours > 0
                && self.by_facts(
                    goal,
                    atom,
                    &factor,
                    1,
                    Aim { detours: aim.detours - 1, ..aim },
                    &mut best,
                );
        best
    }

    fn by_facts(
        &mut self,
        goal: &Poly,
        atom: Atom,
        factor: &Poly,
        list: usize,
        aim: Aim,
        best: &mut Bound,
    ) -> bool {
        let count = self.atoms[atom.index()].facts[list].len();
        (0..count).rev().take(FACTS_TRIED[list]).any(|at| {
            let fact = self.path[self.atoms[atom.index()].facts[list][at]].poly().cloned();
            // One fact that leads nowhere must leave some steps for the others.
            let left = self.steps.saturating_sub(aim.last_step);
            let last_step = aim.last_step + if left > SIDE_STEPS { left / 3 } else { 0 };
            let aim = Aim { last_step, ..aim };
            left > 0 && fact.is_some_and(|fact| self.by_fact(goal, atom, factor, &fact, aim, best))
        })
    }

    /// The goal is `factor * atom + …`, and the fact is `weight * atom + rest`.
    fn by_fact(
        &mut self,
        goal: &Poly,
        atom: Atom,
        factor: &Poly,
        fact: &Poly,
        aim: Aim,
        best: &mut Bound,
    ) -> bool {
        let weight = fact.factor_of(atom);
        if self.seems_positive(&weight) != self.seems_positive(factor)
            || weight.atoms().any(|it| it == atom)
        {
            return false;
        }
        let sign = if self.seems_positive(&weight) { 1 } else { -1 };
        let (scale, weight) = (factor.affine(sign, 0), weight.affine(sign, 0));
        if let Some(times) = scale.over(&weight) {
            let is_enough = self.is_natural(&times, aim)
                && best.consider(self.lowest(&goal.minus(&times.times(fact)), aim), aim);
            if is_enough || weight.known() == Some(1) {
                return is_enough;
            }
        } else if let Some(weight) = weight.known()
            && self.is_natural(&scale, aim)
        {
            // A bound on a multiple of the goal, divided and rounded up.
            let multiple = goal.affine(weight, weight - 1).minus(&scale.times(fact));
            let lowest = self.lowest(&multiple, aim).poly;
            let lowest = self.apply(Operation::Quotient, &lowest, &Poly::constant(weight));
            if best.consider(self.bound(lowest, aim), aim) {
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
        best.consider(self.lowest(&goal.minus(&scale.times(&rounded)), aim), aim)
    }

    fn by_cases(&mut self, goal: &Poly, atom: Atom, aim: Aim, best: &mut Bound) -> bool {
        let Some((merge, cases)) = self.meaning(atom).cases() else { return false };
        let mut least: Option<Poly> = None;
        for edge in 0..cases.len() {
            let mark = self.mark();
            self.take_edge(merge, edge);
            let case = self.lowest(goal, aim).poly;
            self.forget_since(mark);
            if case.is_lost() || !aim.is_tight && self.range(&case).high < 0 {
                return false;
            }
            least = Some(match least {
                None => case,
                Some(least) => match self.range(&case.minus(&least)) {
                    difference if difference.low >= 0 => least,
                    difference if difference.high <= 0 => case,
                    _ => self.apply(Operation::Least, &least, &case),
                },
            });
        }
        least.is_some_and(|least| best.consider(self.bound(least, aim), aim))
    }

    fn by_range(
        &mut self,
        goal: &Poly,
        atom: Atom,
        factor: &Poly,
        aim: Aim,
        best: &mut Bound,
    ) -> bool {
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
        best.consider(self.lowest(&lower, aim), aim)
    }
}

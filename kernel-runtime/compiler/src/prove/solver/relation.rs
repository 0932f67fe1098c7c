//! Conditions: making them, assuming them and proving them. A `bool` is a polynomial that is 0 or 1.

use super::{Atom, Effort, Fact, Interval, Meaning, Operation, Poly, Product, Solver};
use crate::listing::Listing;

/// How deep a proof goes into conditions that are made of others.
const DEEPEST: usize = 12;

/// What is said of a polynomial.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    AtLeastZero,
    Zero,
    NonZero,
}

impl Relation {
    /// That a `bool` has this value.
    pub fn of(truth: bool) -> Self {
        if truth { Self::NonZero } else { Self::Zero }
    }

    fn may_hold(self, range: Interval) -> bool {
        match self {
            Self::AtLeastZero => range.high >= 0,
            Self::Zero => range.low <= 0 && range.high >= 0,
            Self::NonZero => range.low != 0 || range.high != 0,
        }
    }
}

impl Solver<'_> {
    /// Whether a polynomial is at least zero.
    pub fn at_least_zero(&mut self, poly: &Poly, effort: Effort) -> Poly {
        // A test against a limit of the type, such as one for overflow, goes one way in any usual launch.
        let limit = poly.constant_term();
        let is_extreme = |sign: i128| limit * sign >= 1 << 30;
        let effort_for = |sign| if is_extreme(sign) { effort } else { effort.min(Effort::Facts) };
        let opposite = poly.opposite();
        if self.range(poly).high < 0 {
            Poly::constant(0)
        } else if self.proves(poly, effort_for(1)) {
            Poly::constant(1)
        } else if self.proves(&opposite, effort_for(-1)) {
            Poly::constant(0)
        } else if poly.leads_positive() {
            self.test(Operation::AtLeastZero, poly)
        } else {
            self.test(Operation::AtLeastZero, &opposite).affine(-1, 1)
        }
    }

    pub fn is_zero(&mut self, poly: &Poly, effort: Effort) -> Poly {
        let poly = if poly.leads_positive() { poly.clone() } else { poly.negated() };
        let effort =
            if poly.constant_term().abs() >= 1 << 30 { effort } else { effort.min(Effort::Facts) };
        if self.proves(&poly.affine(1, -1), effort.min(Effort::Facts))
            || self.proves(&poly.opposite(), effort)
        {
            return Poly::constant(0);
        }
        self.test(Operation::IsZero, &poly)
    }

    pub fn both(&mut self, left: &Poly, right: &Poly) -> Poly {
        match left.known().or(right.known()) {
            Some(_) => left.times(right),
            None => self.apply(Operation::Both, left, right),
        }
    }

    fn test(&mut self, operation: Operation, poly: &Poly) -> Poly {
        let test = self.apply_to(operation, poly);
        self.resolved(&test)
    }

    /// If the relation holds for just one outcome of a test: that test, and that outcome.
    fn as_outcome(&self, poly: &Poly, relation: Relation) -> Option<(Atom, bool)> {
        let atom = poly.sole_atom().filter(|&it| self.range(&it.into()) == Interval::new(0, 1))?;
        let holds =
            |value| relation.may_hold(self.range(&poly.substituted(atom, &Poly::constant(value))));
        (holds(0) != holds(1)).then(|| (atom, holds(1)))
    }

    /// If the polynomial depends on one choice alone: its merge, and its value for each edge.
    fn as_cases(&self, poly: &Poly) -> Option<(usize, Vec<Poly>)> {
        let atom = poly.sole_atom()?;
        let (merge, cases) = self.meaning(atom).cases()?;
        Some((merge, cases.iter().map(|case| poly.substituted(atom, case)).list()))
    }

    /// What the outcome of a test says: relations that all hold, or of which one does.
    fn consequences(&self, test: Atom, truth: bool) -> Vec<(Poly, Relation)> {
        match self.meaning(test) {
            Meaning::Apply(operation, [a, b]) if operation.is_test() => match operation {
                Operation::AtLeastZero => {
                    vec![(if truth { a.clone() } else { a.opposite() }, Relation::AtLeastZero)]
                }
                Operation::IsZero => vec![(a.clone(), Relation::of(!truth))],
                _ => vec![(a.clone(), Relation::of(truth)), (b.clone(), Relation::of(truth))],
            },
            _ => Vec::new(),
        }
    }

    /// Adds to the path that control has passed a test.
    pub fn assume(&mut self, poly: &Poly, relation: Relation) {
        let poly = &self.resolved(poly);
        if let Some((merge, cases)) = self.as_cases(poly) {
            let mut possible =
                (0..cases.len()).filter(|&edge| relation.may_hold(self.range(&cases[edge])));
            if let (Some(edge), None) = (possible.next(), possible.next()) {
                self.take_edge(merge, edge);
                return self.assume(poly, relation);
            }
        }
        if let Some((test, truth)) = self.as_outcome(poly, relation) {
            self.learn(Fact::Truth(test, truth));
            let consequences = self.consequences(test, truth);
            match &consequences[..] {
                [] => {}
                [(a, _), (b, _)] if !truth => {
                    let is_true = |it: &Poly| self.resolved(it).known() == Some(1);
                    if is_true(a) {
                        self.assume(b, Relation::Zero);
                    } else if is_true(b) {
                        self.assume(a, Relation::Zero);
                    }
                    return;
                }
                all => return all.iter().each(|(poly, relation)| self.assume(poly, *relation)),
            }
        }
        let negated = poly.negated();
        match relation {
            Relation::AtLeastZero => self.learn(Fact::Guard(poly.clone())),
            Relation::Zero => {
                self.learn(Fact::Guard(poly.clone()));
                self.learn(Fact::Guard(negated));
            }
            Relation::NonZero => {
                if let Some(side) =
                    [poly, &negated].into_iter().find(|it| self.proves(it, Effort::Facts))
                {
                    self.learn(Fact::Guard(side.affine(1, -1)));
                }
            }
        }
    }

    /// Polynomials that make the relation hold if all are at least zero, or else none.
    pub fn goals(&self, poly: &Poly, relation: Relation) -> Vec<Poly> {
        self.goals_within(DEEPEST, poly, relation)
    }

    fn goals_within(&self, depth: usize, poly: &Poly, relation: Relation) -> Vec<Poly> {
        if relation == Relation::AtLeastZero {
            return vec![poly.clone()];
        }
        let Some(depth) = depth.checked_sub(1) else { return Vec::new() };
        let outcome = self.as_outcome(&self.resolved(poly), relation);
        let all = outcome.map_or(Vec::new(), |(test, truth)| self.consequences(test, truth));
        if all.len() != 1 && !outcome.is_some_and(|(_, truth)| truth) {
            return Vec::new();
        }
        let mut goals = Vec::new();
        for (poly, relation) in &all {
            let mut own = self.goals_within(depth, poly, *relation);
            if own.is_empty() {
                return own;
            }
            goals.append(&mut own);
        }
        goals
    }

    /// Tries to prove a relation, and may make preconditions for it.
    pub fn settles(&mut self, poly: &Poly, relation: Relation) -> bool {
        let reliance = self.reliance();
        let is_settled = self.settles_within(DEEPEST, poly, relation);
        if !is_settled {
            self.rely_less(reliance);
        }
        is_settled
    }

    fn settles_within(&mut self, depth: usize, poly: &Poly, relation: Relation) -> bool {
        let (Some(depth), Some(steps)) = (depth.checked_sub(1), self.steps.checked_sub(1)) else {
            return false;
        };
        self.steps = steps;
        let poly = &self.resolved(poly);
        if let Some(known) = poly.known() {
            return relation.may_hold(Interval::new(known, known));
        } else if let Some((merge, cases)) = self.as_cases(poly) {
            return cases.iter().enumerate().all(|(edge, case)| {
                let mark = self.mark();
                self.take_edge(merge, edge);
                let holds = self.settles_within(depth, case, relation);
                self.forget_since(mark);
                holds || self.refutes(depth, merge, edge)
            });
        } else if let Some((test, truth)) = self.as_outcome(poly, relation)
            && let all @ [_, ..] = &self.consequences(test, truth)[..]
        {
            let mut each =
                all.iter().map(|(poly, relation)| self.settles_within(depth, poly, *relation));
            return if truth { each.all(|holds| holds) } else { each.any(|holds| holds) };
        }
        let mut proves = |goal: &Poly| self.proves(goal, Effort::Check);
        match relation {
            Relation::AtLeastZero => proves(poly),
            Relation::NonZero => proves(&poly.affine(1, -1)) || proves(&poly.opposite()),
            Relation::Zero => proves(poly) && proves(&poly.negated()) || self.divides(poly),
        }
    }

    /// Tries to prove that control did not come by an edge, since the first test on it went the other way.
    fn refutes(&mut self, depth: usize, merge: usize, edge: usize) -> bool {
        let Some(&Fact::Truth(test, truth)) = self.merges[merge].edges[edge].first() else {
            return false;
        };
        self.settles_within(depth, &test.into(), Relation::of(!truth))
    }

    /// Tries to prove that a remainder is zero, since all the factors of its varying atoms have none.
    fn divides(&mut self, poly: &Poly) -> bool {
        let atom = poly.sole_atom().filter(|_| poly.constant_term() == 0);
        let Some(Meaning::Apply(Operation::Remainder, [dividend, divisor])) =
            atom.map(|it| self.meaning(it).clone())
        else {
            return false;
        };
        dividend.all_terms().all(|(product, _)| {
            let factor = dividend.map(&|other: Product, factor| {
                let (varying, uniform) = other.by_kind();
                (uniform, if varying == product.by_kind().0 { factor } else { 0 })
            });
            let rest = self.apply(Operation::Remainder, &factor, &divisor);
            divisor.is_uniform() && self.proves(&rest.negated(), Effort::Check)
        })
    }
}

//! What is known at one point of a routine: a stack of facts.

use super::{Atom, Interval, Meaning, Merge, Poly, Solver};
use crate::listing::Listing;

/// How many of an edge's facts a merge keeps. The first are those of the branches.
const MOST_EDGE_FACTS: usize = 24;

#[derive(Clone, PartialEq)]
pub enum Fact {
    /// The polynomial is at least zero, since control passed a test.
    Guard(Poly),
    /// It is at least zero by what its last atom means.
    Holds(Poly),
    /// The outcome of a test.
    Truth(Atom, bool),
    /// The edge by which control came to a merge.
    Took(usize, usize),
}

impl Fact {
    pub fn poly(&self) -> Option<&Poly> {
        if let Self::Guard(poly) | Self::Holds(poly) = self { Some(poly) } else { None }
    }

    /// Each atom that the fact is filed under, and in which of its lists.
    fn files(&self) -> impl Iterator<Item = (Atom, usize)> {
        let poly = self.poly().unwrap_or(&Poly::LOST);
        let top = poly.top();
        let count = if matches!(self, Self::Guard(_)) { usize::MAX } else { 1 };
        poly.atoms().take(count).map(move |atom| (atom, usize::from(Some(atom) != top)))
    }
}

impl Solver<'_> {
    pub fn mark(&self) -> usize {
        self.path.len()
    }

    pub fn facts_since(&self, mark: usize) -> &[Fact] {
        &self.path[mark..]
    }

    pub fn learn(&mut self, fact: Fact) {
        let is_news = match &fact {
            Fact::Guard(poly) | Fact::Holds(poly) => poly.top().is_some_and(|top| {
                let mut recent = self.atoms[top.index()].facts[0].iter().rev().take(4);
                self.range(poly).low < 0 && !recent.any(|&at| self.path[at].poly() == Some(poly))
            }),
            Fact::Truth(atom, truth) => {
                let known = &mut self.atoms[atom.index()].truth;
                known.is_none() && known.replace(*truth).is_none()
            }
            Fact::Took(merge, edge) => {
                let taken = &mut self.merges[*merge].taken;
                taken.is_none() && taken.replace(*edge).is_none()
            }
        };
        if is_news {
            for (atom, list) in fact.files() {
                let list = &mut self.atoms[atom.index()].facts[list];
                list.extend((list.last() != Some(&self.path.len())).then_some(self.path.len()));
            }
            self.path.push(fact);
        }
    }

    /// Learns that a polynomial is at least zero by what its last atom means.
    pub fn note(&mut self, poly: Poly) {
        self.learn(Fact::Holds(poly));
    }

    pub fn forget_since(&mut self, mark: usize) {
        while self.path.len() > mark
            && let Some(fact) = self.path.pop()
        {
            for (atom, list) in fact.files() {
                self.atoms[atom.index()].facts[list].pop_if(|at| *at == self.path.len());
            }
            match fact {
                Fact::Truth(atom, _) => self.atoms[atom.index()].truth = None,
                Fact::Took(merge, _) => self.merges[merge].taken = None,
                _ => {}
            }
        }
    }

    /// Whether the path has bounded the atom.
    pub fn has_facts(&self, atom: Atom) -> bool {
        self.atoms[atom.index()].facts.iter().any(|list| !list.is_empty())
    }

    /// A new merge of edges with these facts. It learns those that all of them have.
    pub fn merge(&mut self, edges: &[&[Fact]]) -> usize {
        let first = edges.first().copied().unwrap_or_default();
        let is_shared = |at: usize| edges.iter().all(|facts| facts.get(at) == first.get(at));
        let mut shared = 0;
        while shared < first.len() && is_shared(shared) {
            self.learn(first[shared].clone());
            shared += 1;
        }
        let own = |facts: &&[Fact]| facts[shared..facts.len().min(shared + MOST_EDGE_FACTS)].into();
        self.merges.push(Merge { edges: edges.iter().map(own).list(), taken: None });
        self.merges.len() - 1
    }

    /// What is the case for whichever edge of a merge was taken.
    pub fn choice(&mut self, merge: usize, mut cases: Vec<Poly>) -> Poly {
        let edges = &self.merges[merge].edges;
        for (case, facts) in cases.iter_mut().zip(edges) {
            for fact in facts.iter() {
                if let Fact::Truth(atom, truth) = fact {
                    *case = case.substituted(*atom, &Poly::constant((*truth).into()));
                }
            }
        }
        if let ([first, second], [one, other]) = (&cases[..], &edges[..])
            && first.is_uniform()
            && second.is_uniform()
            && let Some(test) = self.test_between(one, other)
        {
            let operands = [test, first.clone(), second.clone()];
            return self.atom(Meaning::Switch(merge, operands), Interval::ALL);
        }
        let (side, choice) = (self.extremity(merge, &cases), Meaning::Choice(merge, cases.clone()));
        let choice = self.atom(choice, Interval::ALL);
        // The simplest comes last, and so is tried first.
        if side.is_some() && cases[0].top() < cases[1].top() {
            cases.swap(0, 1);
        }
        if let Some(side) = side {
            for case in &cases {
                self.note(choice.minus(case).affine(side, 0));
            }
        }
        choice
    }

    /// 1 if a choice is always the greater of two cases, and -1 if it is the lesser.
    fn extremity(&self, merge: usize, cases: &[Poly]) -> Option<i128> {
        let ([first, second], [one, other]) = (cases, &self.merges[merge].edges[..]) else {
            return None;
        };
        let lead = first.minus(second);
        let shows = |facts: &[Fact], sign| {
            let goal = lead.affine(sign, 0);
            let mut tests = facts.iter().take(3).filter_map(Fact::poly);
            tests.any(|fact| goal.minus(fact).known().is_some_and(|slack| slack >= 0))
        };
        [1, -1].into_iter().find(|&side| shows(one, side) && shows(other, -side))
    }

    /// A uniform polynomial that is at least zero on the first edge, and is not on the second.
    fn test_between(&self, one: &[Fact], other: &[Fact]) -> Option<Poly> {
        one.iter().find_map(|fact| match fact {
            Fact::Truth(atom, truth)
                if atom.is_uniform() && other.contains(&Fact::Truth(*atom, !truth)) =>
            {
                let test = Poly::from(*atom);
                Some(if *truth { test.affine(1, -1) } else { test.negated() })
            }
            _ => None,
        })
    }

    pub(super) fn take_edge(&mut self, merge: usize, edge: usize) {
        self.learn(Fact::Took(merge, edge));
        self.merges[merge].edges[edge].clone().iter().each(|fact| self.learn(fact.clone()));
    }

    /// The polynomial without the atoms whose case or outcome the path tells.
    pub fn resolved(&self, poly: &Poly) -> Poly {
        let settled = poly.atoms().find_map(|atom| {
            let entry = &self.atoms[atom.index()];
            let cases = entry.meaning.cases();
            let case = cases.and_then(|(merge, cases)| cases.get(self.merges[merge].taken?));
            Some((atom, case.cloned().or(entry.truth.map(|truth| Poly::constant(truth.into())))?))
        });
        match settled {
            Some((atom, value)) => self.resolved(&poly.substituted(atom, &value)),
            None => poly.clone(),
        }
    }
}

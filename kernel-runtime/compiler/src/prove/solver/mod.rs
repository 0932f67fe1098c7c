//! Proves that polynomials are at least zero, from the facts on a path and from the launch.
//!
//! It knows nothing of terms and statements. A goal loses its varying atoms one by one, each to a
//! bound that a fact gives, until only the launch's own numbers are left. If that remainder is at
//! least zero for the launch at hand, it becomes a *precondition* of the program.

mod aim;
mod bound;
mod interval;
mod launch;
mod meaning;
mod path;
mod poly;
mod preconditions;
mod product;
mod relation;
mod stored;

pub use interval::{INFINITY, Interval};
pub use meaning::{Meaning, Operation};
pub use path::Fact;
pub use poly::Poly;
pub use preconditions::{Fit, Preconditions};
pub use product::{Atom, Product};
pub use relation::Relation;

use crate::abi::Launches;
use rustc_hash::{FxHashMap, FxHashSet};

/// What the numbers of a typical launch are like. A precondition that one is 1 would seldom hold.
const TYPICAL: Interval = Interval::new(2, 1 << 30);

/// How hard to try.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// Only the atoms' ranges.
    Glance,
    /// A short search, which adds no precondition.
    Facts,
    /// A long one, which may.
    Launch,
    /// The longest, since a check depends on it.
    Check,
}

struct Entry {
    meaning: Meaning,
    range: Interval,
    typical: Interval,
    /// How many atoms there were by the time that it had its value. The launch's own always have.
    birth: usize,
    /// The facts on the path whose last atom it is, and the guards that have it elsewhere.
    facts: [Vec<usize>; 2],
    /// The outcome of a test, if the path tells.
    truth: Option<bool>,
}

/// A place where several paths join.
struct Merge {
    /// What is known on each since they parted.
    edges: Vec<std::rc::Rc<[Fact]>>,
    /// The one that was taken, if the path tells.
    taken: Option<usize>,
}

#[derive(Default)]
pub struct Solver<'a> {
    launches: Launches<'a>,
    atoms: Vec<Entry>,
    /// Each uniform atom's value in the launch at hand.
    values: Vec<Option<i128>>,
    numbers: FxHashMap<Meaning, Atom>,
    merges: Vec<Merge>,
    path: Vec<Fact>,
    required: Vec<Poly>,
    unmet: Vec<Poly>,
    /// All that is in either list.
    recorded: FxHashSet<Poly>,
    /// How many steps of search are left. Without any, only ranges prove anything.
    steps: usize,
}

impl<'a> Solver<'a> {
    pub fn new(launches: Launches<'a>) -> Self {
        Self { launches, ..Self::default() }
    }

    pub fn allow_steps(&mut self, steps: usize) {
        self.steps = steps;
    }

    /// A new atom.
    pub fn unknown(&mut self, range: Interval) -> Atom {
        self.add(Meaning::Unknown, range)
    }

    /// The one atom with this meaning. `range` counts only if it has no operands.
    pub fn atom(&mut self, meaning: Meaning, range: Interval) -> Poly {
        if meaning.operands().iter().any(Poly::is_lost) {
            return Poly::LOST;
        }
        let atom = self.find(&meaning).unwrap_or_else(|| {
            let atom = self.add(meaning.clone(), range);
            self.numbers.insert(meaning, atom);
            atom
        });
        let Interval { low, high } = self.atoms[atom.index()].range;
        if low == high && low.abs() < INFINITY { Poly::constant(low) } else { atom.into() }
    }

    pub fn find(&self, meaning: &Meaning) -> Option<Atom> {
        self.numbers.get(meaning).copied()
    }

    pub fn apply(&mut self, operation: Operation, a: &Poly, b: &Poly) -> Poly {
        match (a.known(), b.known()) {
            (Some(a), Some(b)) => Poly::constant(operation.apply(a, b)),
            (_, Some(1)) if operation == Operation::Quotient => a.clone(),
            _ => self.atom(Meaning::Apply(operation, [a.clone(), b.clone()]), Interval::ALL),
        }
    }

    pub fn apply_to(&mut self, operation: Operation, operand: &Poly) -> Poly {
        self.apply(operation, operand, &Poly::constant(0))
    }

    fn add(&mut self, meaning: Meaning, given: Interval) -> Atom {
        let range = meaning.range(&|poly| self.range(poly)).unwrap_or(given);
        let typical = match meaning {
            Meaning::Apply(Operation::Wrap(_) | Operation::Bits(..), _) => None,
            Meaning::GridExtent(1..) | Meaning::BlockExtent(1..) => {
                Some(Interval { low: 1, ..TYPICAL })
            }
            // The bits that say how a pointer is aligned.
            Meaning::Input(_, _, mask @ ..=15) => Some(Interval::new(0, mask.into())),
            _ => meaning.range(&|poly| self.typical_range(poly)),
        };
        let typical =
            typical.unwrap_or(if range.high == 1 { range } else { TYPICAL }).clamped(range);
        let atom = Atom::new(self.atoms.len(), meaning.is_uniform());
        self.values.push(match &self.launches {
            Launches::Like(launch) if atom.is_uniform() => meaning.value(launch, &self.values),
            _ => None,
        });
        let birth = match atom.is_uniform() && meaning.cases().is_none() {
            true => meaning.operands().iter().fold(0, |latest, it| self.birth(it).max(latest)),
            false => self.age() + 1,
        };
        let facts = Default::default();
        self.atoms.push(Entry { meaning, range, typical, birth, facts, truth: None });
        atom
    }

    pub fn meaning(&self, atom: Atom) -> &Meaning {
        &self.atoms[atom.index()].meaning
    }

    /// The values that a polynomial can have on any path.
    pub fn range(&self, poly: &Poly) -> Interval {
        Interval::of(poly, &|atom| self.atoms[atom.index()].range)
    }

    fn typical_range(&self, poly: &Poly) -> Interval {
        Interval::of(poly, &|atom| self.atoms[atom.index()].typical)
    }

    /// How many atoms there are so far.
    pub fn age(&self) -> usize {
        self.atoms.len()
    }

    /// Whether a polynomial has had its value since there were `age` atoms.
    pub fn is_older(&self, poly: &Poly, age: usize) -> bool {
        !poly.is_lost() && self.birth(poly) <= age
    }

    fn birth(&self, poly: &Poly) -> usize {
        poly.atoms().fold(0, |latest, atom| self.atoms[atom.index()].birth.max(latest))
    }
}

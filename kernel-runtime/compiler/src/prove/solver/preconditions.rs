//! The conditions on a launch under which a program's missing checks cannot fail.

use super::{Atom, Meaning, Poly, Solver};
use crate::abi::Sample;
use crate::listing::Listing;

/// Most programs' preconditions have no more atoms than this, and then testing them allocates nothing.
const FEW_ATOMS: usize = 24;
/// Comparing each precondition with all the others stops at this many.
const MOST_COMPARED: usize = 64;

/// How well a program suits a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// A precondition is false. The launch must not run this program.
    Unsound,
    /// The launch may run it, but compiling for this launch may prove more.
    Sound,
    /// Compiling for this launch would prove no more.
    Best,
}

/// What must be true of a launch's integers, lengths and geometry.
#[derive(Default, PartialEq)]
pub struct Preconditions {
    /// Each comes after those that it is made of.
    pub(super) atoms: Vec<Meaning>,
    /// Each must be at least zero.
    pub(super) required: Vec<Poly>,
    /// Each was negative when the program was compiled, and a proof failed for that.
    pub(super) unmet: Vec<Poly>,
    pub(super) words: Vec<(usize, u64)>,
}

impl Preconditions {
    pub fn fit(&self, launch: &Sample<'_>) -> Fit {
        let (mut few, mut many) = ([None; FEW_ATOMS], Vec::new());
        let values = few.get_mut(..self.atoms.len()).unwrap_or_else(|| {
            many.resize(self.atoms.len(), None);
            &mut many
        });
        for (index, atom) in self.atoms.iter().enumerate() {
            values[index] = atom.value(launch, values);
        }
        let holds = |poly: &Poly| poly.value(values).is_some_and(|value| value >= 0);
        match self.required.iter().all(holds) {
            false => Fit::Unsound,
            true if self.unmet.iter().any(holds) => Fit::Sound,
            true => Fit::Best,
        }
    }

    /// All that [`fit`](Self::fit) reads besides the geometry: the offset of each aligned `u64` of
    /// the parameter block, and the bits of it that matter.
    pub fn words(&self) -> &[(usize, u64)] {
        &self.words
    }
}

impl Solver<'_> {
    pub(crate) fn into_preconditions(self) -> Preconditions {
        let mut required: Vec<Poly> = Vec::new();
        for precondition in &self.required {
            let implies = |strong: &Poly, weak: &Poly| self.range(&weak.minus(strong)).low >= 0;
            if required.len() >= MOST_COMPARED {
                required.push(precondition.clone());
            } else if !required.iter().any(|other| implies(other, precondition)) {
                required.retain(|other| !implies(precondition, other));
                required.push(precondition.clone());
            }
        }
        let mut is_used = vec![false; self.atoms.len()];
        let mut pending = required.iter().chain(&self.unmet).list();
        while let Some(poly) = pending.pop() {
            for atom in poly.atoms() {
                if !std::mem::replace(&mut is_used[atom.index()], true) {
                    self.meaning(atom).operands().iter().each(|operand| pending.push(operand));
                }
            }
        }
        let mut preconditions = Preconditions::default();
        let mut numbers = vec![0; is_used.len()];
        let renamed = |poly: &Poly, numbers: &[usize]| {
            poly.map(&|it, factor| {
                (it.renamed(&|atom| Atom::new(numbers[atom.index()], true)), factor)
            })
        };
        for index in (0..is_used.len()).filter(|&index| is_used[index]) {
            numbers[index] = preconditions.atoms.len();
            let mut meaning = self.atoms[index].meaning.clone();
            meaning.operands_mut().iter_mut().each(|poly| *poly = renamed(poly, &numbers));
            if let Meaning::Input(offset, _, mask) = meaning {
                preconditions.words.push((offset / 8 * 8, mask << (offset % 8 * 8)));
            }
            preconditions.atoms.push(meaning);
        }
        preconditions.required = required.iter().map(|poly| renamed(poly, &numbers)).list();
        preconditions.unmet = self.unmet.iter().map(|poly| renamed(poly, &numbers)).list();
        #[cfg(feature = "verify-ir")]
        preconditions.check_round_trip();
        preconditions
    }
}

//! Preconditions as the fields of a file. Only the build that wrote them reads them.

use super::{Atom, Meaning, Operation, Poly, Preconditions, Product};
use crate::description::Scalar;
use crate::ir::{Binary, Count};
use crate::listing::Listing;
use kernel_support::record::{Reader, Writer};

impl Preconditions {
    pub(crate) fn write(&self, to: &mut Writer) {
        let Self { atoms, required, unmet, words } = self;
        to.list(atoms, write_meaning).list(required, write_poly).list(unmet, write_poly);
        to.list(words, |&(offset, bits), to| _ = to.number(offset as u64).number(bits));
    }

    /// Every kernel of the tests and the fuzzer tries the format so.
    #[cfg(feature = "verify-ir")]
    pub(super) fn check_round_trip(&self) {
        let mut stored = Writer::default();
        self.write(&mut stored);
        assert!(Self::read(&mut Reader(&stored.0)).as_ref() == Some(self), "it is not read back");
    }

    pub(crate) fn read(from: &mut Reader) -> Option<Self> {
        Some(Self {
            atoms: from.list(read_meaning)?,
            required: from.list(read_poly)?,
            unmet: from.list(read_poly)?,
            words: from.list(|from| Some((from.number()?, from.number()?)))?,
        })
    }
}

/// All its atoms are uniform.
fn write_poly(poly: &Poly, to: &mut Writer) {
    to.number(poly.is_lost().into()).wide(poly.constant_term());
    to.list(poly.terms(), |(product, factor), to| {
        to.list(product.atoms(), |atom, to| _ = to.number(atom.index() as u64)).wide(*factor);
    });
}

fn read_poly(from: &mut Reader) -> Option<Poly> {
    let (is_lost, constant) = (from.flag()?, from.wide()?);
    let terms = from.list(|from| {
        let mut product = Product::ONE;
        for _ in 0..from.number::<usize>()? {
            product = product.times(&Product::of(Atom::new(from.number()?, true)))?;
        }
        Some((product, from.wide()?))
    })?;
    Some(if is_lost { Poly::LOST } else { Poly::of_terms(&terms, constant) })
}

fn write_meaning(meaning: &Meaning, to: &mut Writer) {
    let fields = match *meaning {
        Meaning::Unknown | Meaning::Choice(..) => [0; 4],
        Meaning::Input(offset, scalar, mask) => [1, offset as u64, scalar as u64, mask],
        Meaning::GridExtent(axis) => [2, axis as u64, 0, 0],
        Meaning::BlockExtent(axis) => [3, axis as u64, 0, 0],
        Meaning::SharedBytes => [4, 0, 0, 0],
        Meaning::WarpSize => [5, 0, 0, 0],
        Meaning::Switch(merge, _) => [6, merge as u64, 0, 0],
        Meaning::Apply(Operation::Wrap(scalar), _) => [7, 0, scalar as u64, 0],
        Meaning::Apply(Operation::Bits(operator, scalar), _) => {
            [8, operator as u64, scalar as u64, 0]
        }
        Meaning::Apply(Operation::Count(count, bits), _) => [9, count as u64, 0, bits.into()],
        Meaning::Apply(operation, _) => {
            let index = PLAIN.iter().position(|&it| it == operation);
            [10, index.unwrap_or(PLAIN.len()) as u64, 0, 0]
        }
    };
    fields.iter().each(|&field| _ = to.number(field));
    to.list(meaning.operands(), write_poly);
}

/// The operations that have no fields. A program with one that is missing here is not read back.
const PLAIN: &[Operation] = {
    use Operation::*;
    &[Quotient, Remainder, Least, Greatest, Ones, Power, AtLeastZero, IsZero, Both]
};

fn read_meaning(from: &mut Reader) -> Option<Meaning> {
    let (tag, index): (u8, usize) = (from.number()?, from.number()?);
    let (scalar, bits) = (from.choice(Scalar::ALL)?, from.number()?);
    let operands = from.list(read_poly)?;
    let operation = match tag {
        // No launch gives either a value.
        0 => return Some(Meaning::Unknown),
        1 => return Some(Meaning::Input(index, scalar, bits)),
        2 => return Some(Meaning::GridExtent(index)),
        3 => return Some(Meaning::BlockExtent(index)),
        4 => return Some(Meaning::SharedBytes),
        5 => return Some(Meaning::WarpSize),
        6 => return Some(Meaning::Switch(index, operands.try_into().ok()?)),
        7 => Operation::Wrap(scalar),
        8 => Operation::Bits(*Binary::ALL.iter().find(|&&it| it as usize == index)?, scalar),
        9 => Operation::Count(*Count::ALL.iter().find(|&&it| it as usize == index)?, bits as u32),
        _ => *PLAIN.get(index)?,
    };
    Some(Meaning::Apply(operation, operands.try_into().ok()?))
}

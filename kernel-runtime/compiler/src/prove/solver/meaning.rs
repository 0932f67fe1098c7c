//! What an atom stands for. Each has one value wherever it is mentioned, whatever its operands are.

use super::interval::INFINITY;
use super::{Interval, Poly};
use crate::abi::Sample;
use crate::description::Scalar;
use crate::ir::{Binary, Count};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Meaning {
    /// Nothing is known of it but its range, and what the path says.
    Unknown,
    /// The bits of a mask, from a number at an offset in the parameter block.
    Input(usize, Scalar, u64),
    GridExtent(usize),
    BlockExtent(usize),
    SharedBytes,
    WarpSize,
    Apply(Operation, [Poly; 2]),
    /// The case for the edge by which control came to a merge.
    Choice(usize, Vec<Poly>),
    /// The same, where all is uniform. The first edge is taken if the first operand is at least zero.
    Switch(usize, [Poly; 3]),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operation {
    /// Rounded down. It and the remainder are zero unless the divisor is positive.
    Quotient,
    Remainder,
    Least,
    Greatest,
    /// The least number whose bits are all ones, and which is no lower than either operand.
    Ones,
    /// Two to the power of the operand, which is clamped to `0..64`.
    Power,
    /// The value that a type gives to the operand's low bits.
    Wrap(Scalar),
    /// `&`, `|` or `^`, and then a wrap.
    Bits(Binary, Scalar),
    Count(Count, u32),
    // These give 0 or 1.
    AtLeastZero,
    IsZero,
    /// Whether neither operand is zero.
    Both,
}

impl Meaning {
    pub fn operands(&self) -> &[Poly] {
        match self {
            Self::Apply(_, operands) => operands,
            Self::Choice(_, cases) => cases,
            Self::Switch(_, operands) => operands,
            _ => &[],
        }
    }

    pub fn operands_mut(&mut self) -> &mut [Poly] {
        match self {
            Self::Apply(_, operands) => operands,
            Self::Choice(_, cases) => cases,
            Self::Switch(_, operands) => operands,
            _ => &mut [],
        }
    }

    /// The merge that it comes from, and its value for each edge.
    pub fn cases(&self) -> Option<(usize, &[Poly])> {
        match self {
            Self::Choice(merge, cases) => Some((*merge, cases)),
            Self::Switch(merge, operands) => Some((*merge, &operands[1..])),
            _ => None,
        }
    }

    pub fn is_uniform(&self) -> bool {
        !matches!(self, Self::Unknown | Self::Choice(..))
            && self.operands().iter().all(Poly::is_uniform)
    }

    /// The value of a uniform atom in a launch, given those of the earlier atoms.
    pub fn value(&self, launch: &Sample<'_>, atoms: &[Option<i128>]) -> Option<i128> {
        Some(match self {
            Self::Unknown | Self::Choice(..) => return None,
            Self::Input(offset, scalar, mask) => {
                let word = launch.parameters.get(offset / 8 * 8..)?.first_chunk()?;
                scalar.wrap((u64::from_le_bytes(*word) >> (offset % 8 * 8) & mask).into())
            }
            Self::GridExtent(axis) => launch.geometry.grid[*axis].into(),
            Self::BlockExtent(axis) => launch.geometry.block[*axis].into(),
            Self::SharedBytes => launch.geometry.shared_bytes.into(),
            Self::WarpSize => launch.warp_size.into(),
            Self::Apply(operation, [a, b]) => operation.apply(a.value(atoms)?, b.value(atoms)?),
            Self::Switch(_, [test, first, second]) => {
                if test.value(atoms)? >= 0 { first } else { second }.value(atoms)?
            }
        })
    }

    /// The values that it can have, given those of its operands. `None` if it has no operands.
    pub fn range(&self, of: &dyn Fn(&Poly) -> Interval) -> Option<Interval> {
        match self {
            Self::Apply(operation, [a, b]) => Some(operation.range(of(a), of(b))),
            _ => self.cases()?.1.iter().map(of).reduce(Interval::or),
        }
    }
}

impl Operation {
    pub fn apply(self, a: i128, b: i128) -> i128 {
        match self {
            Self::Quotient | Self::Remainder if b <= 0 => 0,
            Self::Quotient => a.div_euclid(b),
            Self::Remainder => a.rem_euclid(b),
            Self::Least => a.min(b),
            Self::Greatest => a.max(b),
            Self::Ones => INFINITY >> (a.max(b).max(0).leading_zeros() - 1),
            Self::Power => 1 << a.clamp(0, 63),
            Self::Wrap(scalar) => scalar.wrap(a),
            Self::Bits(operator, scalar) => scalar.wrap(operator.apply(a, b).unwrap_or(0)),
            Self::Count(count, bits) => count.apply(a, bits),
            Self::AtLeastZero => (a >= 0).into(),
            Self::IsZero => (a == 0).into(),
            Self::Both => (a != 0 && b != 0).into(),
        }
    }

    pub fn is_test(self) -> bool {
        matches!(self, Self::AtLeastZero | Self::IsZero | Self::Both)
    }

    fn range(self, a: Interval, b: Interval) -> Interval {
        let rising = || Interval::new(self.apply(a.low, b.low), self.apply(a.high, b.high));
        match self {
            Self::Quotient => {
                let by = |divisor: i128| {
                    let divide = |end: i128| {
                        if end.abs() == INFINITY { end } else { end.div_euclid(divisor) }
                    };
                    Interval::new(divide(a.low), divide(a.high))
                };
                let mut range = by(b.low.max(1)).or(by(b.high.max(1)));
                if b.low < 1 || b.high == INFINITY {
                    range = range.or(Interval::new(a.low.clamp(-1, 0), 0));
                }
                range
            }
            Self::Remainder => {
                let high = if b.high == INFINITY { INFINITY } else { b.high.max(1) - 1 };
                Interval::new(0, if a.low >= 0 { high.min(a.high) } else { high })
            }
            Self::Least | Self::Greatest | Self::Ones | Self::Power => rising(),
            Self::Wrap(scalar) => Interval::of_type(scalar),
            Self::Bits(operator, scalar) => {
                let natural = Interval::new(0, scalar.max());
                match (operator, a.is_within(natural), b.is_within(natural)) {
                    (Binary::And, true, true) => Interval::new(0, a.high.min(b.high)),
                    (Binary::And, true, _) => Interval::new(0, a.high),
                    (Binary::And, _, true) => Interval::new(0, b.high),
                    (_, true, true) => Interval::new(0, Self::Ones.apply(a.high, b.high)),
                    _ => Interval::of_type(scalar),
                }
            }
            Self::Count(_, bits) => Interval::new(0, bits.into()),
            Self::AtLeastZero | Self::IsZero | Self::Both => Interval::new(0, 1),
        }
    }
}

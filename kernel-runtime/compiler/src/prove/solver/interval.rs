//! Ranges of integers, whose ends may be infinite.

use super::{Atom, Poly};
use crate::description::Scalar;
use crate::listing::Listing;

pub const INFINITY: i128 = i128::MAX;

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const ALL: Self = Self::new(-INFINITY, INFINITY);
    pub const I32: Self = Self::new(i32::MIN as i128, i32::MAX as i128);

    pub const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    /// The values of a `bool`, or of an integer of at most 64 bits.
    pub fn of_type(scalar: Scalar) -> Self {
        Self::new(scalar.min(), scalar.max())
    }

    /// The values of a polynomial whose atoms are independent.
    pub fn of(poly: &Poly, range: &dyn Fn(Atom) -> Self) -> Self {
        let constant = poly.constant_term();
        let mut sum = if poly.is_lost() { Self::ALL } else { Self::new(constant, constant) };
        for (product, factor) in poly.terms() {
            let mut term = Self::new(*factor, *factor);
            product.atoms().iter().each(|&atom| term = term.times(range(atom)));
            let add = |a: i128, b: i128, end: i128| {
                if a == end || b == end { end } else { a.saturating_add(b).max(-INFINITY) }
            };
            sum = Self::new(add(sum.low, term.low, -INFINITY), add(sum.high, term.high, INFINITY));
        }
        sum
    }

    fn times(self, other: Self) -> Self {
        let times = |a: i128, b: i128| {
            let overflow = if (a < 0) == (b < 0) { INFINITY } else { -INFINITY };
            super::poly::times(a, b).map_or(overflow, |product| product.max(-INFINITY))
        };
        if self.low >= 0 && other.low >= 0 {
            return Self::new(times(self.low, other.low), times(self.high, other.high));
        }
        let scaled = |by: i128| {
            let (a, b) = (times(self.low, by), times(self.high, by));
            Self::new(a.min(b), a.max(b))
        };
        scaled(other.low).or(scaled(other.high))
    }

    /// The least interval that holds both.
    pub fn or(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// Each end, moved into `outer`.
    pub fn clamped(self, outer: Self) -> Self {
        let clamp = |end: i128| end.max(outer.low).min(outer.high);
        Self::new(clamp(self.low), clamp(self.high))
    }

    pub fn is_within(self, outer: Self) -> bool {
        outer.low <= self.low && self.high <= outer.high
    }
}

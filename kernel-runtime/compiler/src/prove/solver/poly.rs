//! Polynomials with integer coefficients, over unbounded integers.

use super::{Atom, Product};
use crate::listing::Listing;
use arrayvec::ArrayVec;
use std::sync::Arc;

const MOST_TERMS: usize = 40;

/// A sum of products. One that grows too large is *lost*: it then stands for any integer, and so does
/// all that is made of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Poly {
    /// All but the constant, the highest first. Most operations change only the constant.
    terms: Option<Arc<[(Product, i128)]>>,
    constant: i128,
}

impl From<Atom> for Poly {
    fn from(atom: Atom) -> Self {
        Self { terms: Some([(Product::of(atom), 1)].into()), constant: 0 }
    }
}

/// A polynomial being added up, from terms in any order.
#[derive(Default)]
struct Sum {
    terms: ArrayVec<(Product, i128), MOST_TERMS>,
    constant: i128,
}

impl Sum {
    fn of(add_all: impl FnOnce(&mut Self) -> Option<()>) -> Poly {
        let mut sum = Self::default();
        if add_all(&mut sum).is_none() || sum.terms.iter().any(|term| !is_modest(term.1)) {
            return Poly::LOST;
        }
        Poly::with((!sum.terms.is_empty()).then(|| sum.terms[..].into()), Some(sum.constant))
    }

    fn add(&mut self, product: Product, factor: i128) -> Option<()> {
        if product == Product::ONE {
            self.constant = self.constant.checked_add(factor)?;
        } else if factor != 0 {
            let at = self.terms.iter().rposition(|other| other.0 >= product);
            let Some(same) = at.filter(|&at| self.terms[at].0 == product) else {
                return self.terms.try_insert(at.map_or(0, |at| at + 1), (product, factor)).ok();
            };
            self.terms[same].1 = self.terms[same].1.checked_add(factor)?;
            if self.terms[same].1 == 0 {
                self.terms.remove(same);
            }
        }
        Some(())
    }

    /// Adds a polynomial times one term.
    fn add_times(&mut self, poly: &Poly, product: &Product, factor: i128) -> Option<()> {
        (!poly.is_lost()).then_some(())?;
        poly.all_terms().try_for_each(|it| self.add(it.0.times(product)?, times(it.1, factor)?))
    }
}

fn is_modest(factor: i128) -> bool {
    factor.unsigned_abs() < 1 << 120
}

/// `checked_mul`, which is slow for all 128 bits.
pub fn times(a: i128, b: i128) -> Option<i128> {
    match (i64::try_from(a), i64::try_from(b)) {
        (Ok(a), Ok(b)) => Some(i128::from(a) * i128::from(b)),
        _ => a.checked_mul(b),
    }
}

impl Poly {
    pub const LOST: Self = Self { terms: None, constant: i128::MIN };

    fn with(terms: Option<Arc<[(Product, i128)]>>, constant: Option<i128>) -> Self {
        constant.filter(|&it| is_modest(it)).map_or(Self::LOST, |constant| Self { terms, constant })
    }

    pub fn constant(value: i128) -> Self {
        Self::with(None, Some(value))
    }

    /// From what [`Self::terms`] and [`Self::constant_term`] gave.
    pub fn of_terms(terms: &[(Product, i128)], constant: i128) -> Self {
        Self::with((!terms.is_empty()).then(|| terms.into()), Some(constant))
    }

    pub fn is_lost(&self) -> bool {
        self.constant == i128::MIN
    }

    /// All but the constant.
    pub fn terms(&self) -> &[(Product, i128)] {
        self.terms.as_deref().unwrap_or_default()
    }

    pub fn all_terms(&self) -> impl Iterator<Item = (Product, i128)> {
        let constant = self.constant_term();
        let (mut terms, mut last) = (self.terms().iter(), (constant != 0).then_some(constant));
        std::iter::from_fn(move || {
            terms.next().copied().or_else(|| Some((Product::ONE, last.take()?)))
        })
    }

    /// Changes each term. Those that become zero go.
    pub fn map(&self, change: &dyn Fn(Product, i128) -> (Product, i128)) -> Self {
        Sum::of(|sum| {
            (!self.is_lost()).then_some(())?;
            let mut changed = self.all_terms().map(|term| change(term.0, term.1));
            changed.try_for_each(|(product, factor)| sum.add(product, factor))
        })
    }

    pub fn known(&self) -> Option<i128> {
        (!self.is_lost() && self.terms.is_none()).then_some(self.constant)
    }

    pub fn constant_term(&self) -> i128 {
        if self.is_lost() { 0 } else { self.constant }
    }

    /// Its last atom.
    pub fn top(&self) -> Option<Atom> {
        self.terms().first()?.0.atoms().first().copied()
    }

    pub fn leads_positive(&self) -> bool {
        self.terms().first().map_or(self.constant, |term| term.1) > 0
    }

    /// The `x` of `a * x + b`, where `a` and `b` are constants.
    pub fn sole_atom(&self) -> Option<Atom> {
        self.top().filter(|_| matches!(self.terms(), [(product, _)] if product.atoms().len() == 1))
    }

    pub fn atoms(&self) -> impl Iterator<Item = Atom> {
        self.terms().iter().flat(|term| term.0.atoms()).copied()
    }

    pub fn has(&self, atom: Atom) -> bool {
        self.terms().iter().any(|term| term.0.atoms().contains(&atom))
    }

    pub fn is_uniform(&self) -> bool {
        !self.is_lost() && self.top().is_none_or(Atom::is_uniform)
    }

    /// Whether the two are known to be equal.
    pub fn is(&self, other: &Self) -> bool {
        !self.is_lost() && self == other
    }

    /// `self + factor * other`
    pub fn plus_times(&self, factor: i128, other: &Self) -> Self {
        if let Some(known) = other.known() {
            return times(factor, known).map_or(Self::LOST, |offset| self.affine(1, offset));
        }
        Sum::of(|sum| {
            sum.add_times(self, &Product::ONE, 1)?;
            sum.add_times(other, &Product::ONE, factor)
        })
    }

    pub fn plus(&self, other: &Self) -> Self {
        self.plus_times(1, other)
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus_times(-1, other)
    }

    /// `factor * self + offset`
    pub fn affine(&self, factor: i128, offset: i128) -> Self {
        if self.is_lost() {
            Self::LOST
        } else if factor == 1 || self.terms.is_none() {
            let constant = times(self.constant, factor).and_then(|it| it.checked_add(offset));
            Self::with(self.terms.clone(), constant)
        } else {
            Sum::of(|sum| {
                sum.add_times(self, &Product::ONE, factor).and(sum.add(Product::ONE, offset))
            })
        }
    }

    pub fn negated(&self) -> Self {
        self.affine(-1, 0)
    }

    /// What is at least zero just when this is not.
    pub fn opposite(&self) -> Self {
        self.affine(-1, -1)
    }

    pub fn times(&self, other: &Self) -> Self {
        match (self.known(), other.known()) {
            (Some(factor), _) => other.affine(factor, 0),
            (_, Some(factor)) => self.affine(factor, 0),
            _ if self.is_lost() || other.is_lost() => Self::LOST,
            _ => {
                Sum::of(|sum| other.all_terms().try_for_each(|it| sum.add_times(self, &it.0, it.1)))
            }
        }
    }

    /// The `a` of `a * atom + b`, where `b` lacks the atom.
    pub fn factor_of(&self, atom: Atom) -> Self {
        self.map(&|product, factor| product.over(&[atom]).map_or((product, 0), |it| (it, factor)))
    }

    /// The `b` of that.
    pub fn without(&self, atom: Atom) -> Self {
        self.map(&|it, factor| (it, if it.atoms().contains(&atom) { 0 } else { factor }))
    }

    pub fn substituted(&self, atom: Atom, value: &Self) -> Self {
        if !self.has(atom) {
            return self.clone();
        }
        self.factor_of(atom).substituted(atom, value).times(value).plus(&self.without(atom))
    }

    /// The quotient, if nothing is left over.
    pub fn over(&self, divisor: &Self) -> Option<Self> {
        if divisor.known() == Some(1) {
            return Some(self.clone());
        }
        let (product, factor) = divisor.all_terms().next()?;
        let (mut rest, mut quotient) = (self.clone(), Self::constant(0));
        for _ in 0..=MOST_TERMS {
            let Some(lead) = rest.all_terms().next() else { break };
            (lead.1 % factor == 0).then_some(())?;
            let part = Sum::of(|sum| sum.add(lead.0.over(product.atoms())?, lead.1 / factor));
            (rest, quotient) = (rest.minus(&part.times(divisor)), quotient.plus(&part));
        }
        (rest.known() == Some(0)).then_some(quotient)
    }

    /// Its value, given each atom's by index, unless one has none or an `i128` is too small.
    pub fn value(&self, atoms: &[Option<i128>]) -> Option<i128> {
        let mut sum = (!self.is_lost()).then_some(self.constant)?;
        for &(ref product, mut term) in self.terms() {
            for atom in product.atoms() {
                term = times(term, atoms[atom.index()]?)?;
            }
            sum = sum.checked_add(term)?;
        }
        Some(sum)
    }
}

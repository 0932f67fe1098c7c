//! Polynomials with integer coefficients, over unbounded integers.

use std::sync::Arc;

/// An integer that is not taken apart any further. Those that vary among threads sort last, and
/// within each kind an atom comes after those that it is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Atom(u32);

impl Atom {
    const NONE: Self = Self(0);
    const VARYING: u32 = 1 << 31;

    pub fn new(index: usize, is_uniform: bool) -> Self {
        Self((index as u32 + 1) | if is_uniform { 0 } else { Self::VARYING })
    }

    pub fn index(self) -> usize {
        (self.0 & !Self::VARYING) as usize - 1
    }

    /// Whether the host can work it out from a launch.
    pub fn is_uniform(self) -> bool {
        self.0 < Self::VARYING
    }
}

const HIGHEST_DEGREE: usize = 8;
const MOST_TERMS: usize = 32;

/// A product of atoms, the last first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Product([Atom; HIGHEST_DEGREE]);

impl Product {
    pub const ONE: Self = Self([Atom::NONE; HIGHEST_DEGREE]);

    pub fn atoms(&self) -> &[Atom] {
        &self.0[..self.0.iter().position(|&atom| atom == Atom::NONE).unwrap_or(HIGHEST_DEGREE)]
    }

    /// The product of its varying atoms, and that of the others.
    pub fn by_kind(&self) -> (Self, Self) {
        let (mut varying, mut uniform) = (Self::ONE, Self::ONE);
        let count = self.0.iter().take_while(|atom| !atom.is_uniform()).count();
        varying.0[..count].copy_from_slice(&self.0[..count]);
        uniform.0[..HIGHEST_DEGREE - count].copy_from_slice(&self.0[count..]);
        (varying, uniform)
    }

    fn times(mut self, other: &Self) -> Option<Self> {
        for &atom in other.atoms() {
            (self.0[HIGHEST_DEGREE - 1] == Atom::NONE).then_some(())?;
            let at = self.0.iter().position(|&own| own < atom)?;
            self.0[at..].rotate_right(1);
            self.0[at] = atom;
        }
        Some(self)
    }

    fn over(mut self, divisor: &[Atom]) -> Option<Self> {
        for atom in divisor {
            let at = self.0.iter().position(|own| own == atom)?;
            self.0[at] = Atom::NONE;
            self.0[at..].rotate_left(1);
        }
        Some(self)
    }
}

/// A sum of products, the highest first. One that grows too large is *lost*: it then stands for any
/// integer, and so does all that is made of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Poly(Option<Arc<[(Product, i128)]>>);

impl From<Atom> for Poly {
    fn from(atom: Atom) -> Self {
        let mut product = Product::ONE;
        product.0[0] = atom;
        Self(Some([(product, 1)].into()))
    }
}

impl Poly {
    pub const LOST: Self = Self(None);

    pub fn constant(value: i128) -> Self {
        Self(Some([(Product::ONE, value)][..usize::from(value != 0)].into()))
    }

    /// The sum of terms in any order.
    pub fn sum(terms: &mut dyn Iterator<Item = Option<(Product, i128)>>) -> Self {
        let mut sum = || {
            let mut sum: Vec<(Product, i128)> = Vec::with_capacity(8);
            for term in &mut *terms {
                let (product, factor) = term?;
                let at = sum.iter().rposition(|other| other.0 >= product);
                match at.filter(|&at| sum[at].0 == product) {
                    Some(at) => sum[at].1 = sum[at].1.checked_add(factor)?,
                    None => sum.insert(at.map_or(0, |at| at + 1), (product, factor)),
                }
                (sum.len() <= 2 * MOST_TERMS).then_some(())?;
            }
            sum.retain(|term| term.1 != 0);
            let is_modest = sum.iter().all(|term| term.1.unsigned_abs() < 1 << 120);
            (is_modest && sum.len() <= MOST_TERMS).then(|| sum.into())
        };
        Self(sum())
    }

    pub fn is_lost(&self) -> bool {
        self.0.is_none()
    }

    /// One that is lost has none.
    pub fn terms(&self) -> &[(Product, i128)] {
        self.0.as_deref().unwrap_or_default()
    }

    /// Changes each term. Those that become zero go.
    pub fn map(&self, change: &dyn Fn(Product, i128) -> (Product, i128)) -> Self {
        let changed = &mut self.terms().iter().map(|term| Some(change(term.0, term.1)));
        if self.is_lost() { Self::LOST } else { Self::sum(changed) }
    }

    /// The same sum of other atoms, which must be in the same order.
    pub fn renamed(&self, rename: &dyn Fn(Atom) -> Atom) -> Self {
        let each = |atom| if atom == Atom::NONE { atom } else { rename(atom) };
        self.map(&|product, factor| (Product(product.0.map(each)), factor))
    }

    pub fn known(&self) -> Option<i128> {
        (!self.is_lost() && self.top().is_none()).then(|| self.constant_term())
    }

    pub fn constant_term(&self) -> i128 {
        self.terms().last().filter(|term| term.0 == Product::ONE).map_or(0, |term| term.1)
    }

    /// Its last atom.
    pub fn top(&self) -> Option<Atom> {
        self.terms().first()?.0.atoms().first().copied()
    }

    pub fn leads_positive(&self) -> bool {
        self.terms().first().is_some_and(|term| term.1 > 0)
    }

    /// The `x` of `a * x + b`, where `a` and `b` are constants.
    pub fn sole_atom(&self) -> Option<Atom> {
        match self.terms() {
            [(product, _)] | [(product, _), (Product::ONE, _)] if product.atoms().len() == 1 => {
                self.top()
            }
            _ => None,
        }
    }

    pub fn atoms(&self) -> impl Iterator<Item = Atom> {
        self.terms().iter().flat_map(|term| term.0.atoms()).copied()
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
        if self.is_lost() || other.is_lost() {
            return Self::LOST;
        }
        let scaled = other.terms().iter().map(|term| Some((term.0, term.1.checked_mul(factor)?)));
        Self::sum(&mut self.terms().iter().copied().map(Some).chain(scaled))
    }

    pub fn plus(&self, other: &Self) -> Self {
        self.plus_times(1, other)
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus_times(-1, other)
    }

    /// `factor * self + offset`
    pub fn affine(&self, factor: i128, offset: i128) -> Self {
        let scaled = self.terms().iter().map(|term| Some((term.0, term.1.checked_mul(factor)?)));
        let all = &mut scaled.chain([Some((Product::ONE, offset))]);
        if self.is_lost() { Self::LOST } else { Self::sum(all) }
    }

    pub fn negated(&self) -> Self {
        self.affine(-1, 0)
    }

    /// What is at least zero just when this is not.
    pub fn opposite(&self) -> Self {
        self.affine(-1, -1)
    }

    pub fn times(&self, other: &Self) -> Self {
        let (left, right) = (self.terms(), other.terms());
        let products = &mut (0..left.len() * right.len()).map(|pair| {
            let (a, b) = (left[pair / right.len()], right[pair % right.len()]);
            Some((a.0.times(&b.0)?, a.1.checked_mul(b.1)?))
        });
        if self.is_lost() || other.is_lost() { Self::LOST } else { Self::sum(products) }
    }

    /// The `a` and `b` of `a * atom + b`, where `b` lacks the atom.
    pub fn split(&self, atom: Atom) -> (Self, Self) {
        let with = self
            .map(&|product, factor| product.over(&[atom]).map_or((product, 0), |it| (it, factor)));
        let without = self.map(&|it, factor| (it, if it.0.contains(&atom) { 0 } else { factor }));
        (with, without)
    }

    pub fn substituted(&self, atom: Atom, value: &Self) -> Self {
        if !self.atoms().any(|other| other == atom) {
            return self.clone();
        }
        let (with, without) = self.split(atom);
        with.substituted(atom, value).times(value).plus(&without)
    }

    /// The quotient, if nothing is left over.
    pub fn over(&self, divisor: &Self) -> Option<Self> {
        let (product, factor) = divisor.terms().first()?;
        let (mut rest, mut quotient) = (self.clone(), Self::constant(0));
        for _ in 0..MOST_TERMS {
            let Some(lead) = rest.terms().first() else { break };
            (lead.1 % factor == 0).then_some(())?;
            let part = Self(Some([(lead.0.over(product.atoms())?, lead.1 / factor)].into()));
            (rest, quotient) = (rest.minus(&part.times(divisor)), quotient.plus(&part));
        }
        (rest.known() == Some(0)).then_some(quotient)
    }

    /// Its value, given each atom's by index, unless one has none or an `i128` is too small.
    pub fn value(&self, atoms: &[Option<i128>]) -> Option<i128> {
        let mut sum = 0_i128;
        for &(ref product, mut term) in self.0.as_deref()? {
            for atom in product.atoms() {
                let value = atoms[atom.index()]?;
                term = match (i64::try_from(term), i64::try_from(value)) {
                    (Ok(a), Ok(b)) => i128::from(a) * i128::from(b),
                    _ => term.checked_mul(value)?,
                };
            }
            sum = sum.checked_add(term)?;
        }
        Some(sum)
    }
}

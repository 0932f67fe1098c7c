//! The unknowns of polynomials, and their products.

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

/// A product of atoms, the last first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Product([Atom; HIGHEST_DEGREE]);

impl Product {
    pub const ONE: Self = Self([Atom::NONE; HIGHEST_DEGREE]);

    pub fn atoms(&self) -> &[Atom] {
        &self.0[..self.0.iter().position(|&atom| atom == Atom::NONE).unwrap_or(HIGHEST_DEGREE)]
    }

    pub fn of(atom: Atom) -> Self {
        let mut product = Self::ONE;
        product.0[0] = atom;
        product
    }

    /// The same product of other atoms, which must be in the same order.
    pub fn renamed(mut self, rename: &dyn Fn(Atom) -> Atom) -> Self {
        for at in 0..self.atoms().len() {
            self.0[at] = rename(self.0[at]);
        }
        self
    }

    /// The product of its varying atoms, and that of the others.
    pub fn by_kind(&self) -> (Self, Self) {
        let (mut varying, mut uniform) = (Self::ONE, Self::ONE);
        let count = self.0.iter().take_while(|atom| !atom.is_uniform()).count();
        varying.0[..count].copy_from_slice(&self.0[..count]);
        uniform.0[..HIGHEST_DEGREE - count].copy_from_slice(&self.0[count..]);
        (varying, uniform)
    }

    pub fn times(mut self, other: &Self) -> Option<Self> {
        for &atom in other.atoms() {
            (self.0[HIGHEST_DEGREE - 1] == Atom::NONE).then_some(())?;
            let at = self.0.iter().position(|&own| own < atom)?;
            self.0[at..].rotate_right(1);
            self.0[at] = atom;
        }
        Some(self)
    }

    pub fn over(mut self, divisor: &[Atom]) -> Option<Self> {
        for atom in divisor {
            let at = self.0.iter().position(|own| own == atom)?;
            self.0[at] = Atom::NONE;
            self.0[at..].rotate_left(1);
        }
        Some(self)
    }
}

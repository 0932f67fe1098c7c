//! What each element holds, and whether it is spoiled.

use super::work::{Part, Work, mixed};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Taint {
    Clean,
    /// By the panic of this launch.
    By(u32),
    /// By a panic that a graph has left uncertain.
    BySome,
    /// It is right, but a graph may have been blamed for it.
    Suspect,
}

impl Taint {
    /// That of something made from both. Of two causes, the first is quoted.
    pub fn and(self, later: Self) -> Self {
        match (self, later) {
            (Self::Clean, _) => later,
            (Self::Suspect, Self::By(_) | Self::BySome) => Self::BySome,
            _ => self,
        }
    }

    pub fn is_spoiled(self) -> bool {
        matches!(self, Self::By(_) | Self::BySome)
    }
}

#[derive(Default)]
pub struct Model(pub Vec<Vec<(u32, Taint)>>);

impl Model {
    pub fn values(&self, part: &Part) -> Vec<u32> {
        self.0[part.buffer][part.range.clone()].iter().map(|it| it.0).collect()
    }

    pub fn taint(&self, part: &Part) -> Taint {
        self.0[part.buffer][part.range.clone()].iter().fold(Taint::Clean, |all, it| all.and(it.1))
    }

    pub fn set(&mut self, part: &Part, values: &[u32], taint: Taint) {
        let elements = &mut self.0[part.buffer][part.range.clone()];
        elements.iter_mut().zip(values).for_each(|(element, &value)| *element = (value, taint));
    }

    /// `is_suspect` says that it is in a graph which has panics, at some time.
    pub fn apply(&mut self, work: &Work, is_suspect: bool) {
        match work {
            &Work::Launch { number, panics, ref from, ref to } => {
                let own = match (panics, is_suspect) {
                    (false, false) => Taint::Clean,
                    (false, true) => Taint::Suspect,
                    (true, false) => Taint::By(number),
                    (true, true) => Taint::BySome,
                };
                let taint = self.taint(from).and(self.taint(&to[0])).and(self.taint(&to[1]));
                let input = self.values(from).into_iter().fold(0, |sum, x| mixed(0, sum, x));
                for (part, is_written) in to.iter().zip([true, !panics]) {
                    let new = |&old| if is_written { mixed(number, old, input) } else { old };
                    let values: Vec<_> = self.values(part).iter().map(new).collect();
                    self.set(part, &values, taint.and(own));
                }
            }
            Work::Fill(to, value) => self.set(to, &vec![*value; to.range.len()], Taint::Clean),
            Work::Write(to, values) => self.set(to, values, Taint::Clean),
            Work::Copy { from, to } => self.set(to, &self.values(from), self.taint(from)),
            Work::ClearPoison(part) => self.set(part, &self.values(part), Taint::Clean),
        }
    }
}

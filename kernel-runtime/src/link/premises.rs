//! The conditions on a launch under which a program's missing checks cannot fail.
#![allow(dead_code)]

use super::Sample;

/// How well a program suits a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    /// A premise is false. The launch must not run this program.
    Unsound,
    /// The launch may run it, but linking for this launch may prove more.
    Sound,
    /// Linking for this launch would prove no more.
    Best,
}

/// What must be true of a launch's integers, lengths and geometry.
#[derive(Default)]
pub(crate) struct Premises {
    words: Vec<(usize, u64)>,
}

impl Premises {
    pub fn fit(&self, _launch: &Sample<'_>) -> Fit {
        Fit::Best
    }

    /// All that [`fit`](Self::fit) reads besides the geometry: the offset of each aligned `u64` of
    /// the parameter block, and the bits of it that matter.
    pub fn words(&self) -> &[(usize, u64)] {
        &self.words
    }
}

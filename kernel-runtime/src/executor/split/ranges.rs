//! Threads that are neighbours along x, which one loop can run.

use super::Mask;

#[derive(Clone, Copy, Default)]
pub(super) struct ThreadRange {
    /// The first thread's number in the block.
    pub first: usize,
    pub len: usize,
    /// The first thread's position in the block.
    pub at: [usize; 3],
    pub rounds: Rounds,
}

/// A counted loop that the threads of a range go through in step.
#[derive(Clone, Copy, Default)]
pub struct Rounds {
    /// The first thread's next index.
    pub(super) index: usize,
    pub(super) end: usize,
    pub(super) step: usize,
    /// Whether each thread's index is one more than its neighbour's, and not the same.
    pub(super) rises: bool,
    /// Whether a step past `usize::MAX` wraps, as `+=` may, and does not end the loop.
    pub(super) wraps: bool,
}

impl ThreadRange {
    /// One for each row of a block.
    pub fn rows([width, height, depth]: [usize; 3]) -> Vec<Self> {
        let at = |row| [0, row % height, row / height];
        let range = |row| Self { first: row * width, len: width, at: at(row), ..Self::default() };
        (0..height * depth).map(range).collect()
    }

    pub fn end(&self) -> usize {
        self.first + self.len
    }

    /// Its threads from the number `first` up to `end`.
    pub fn part(&self, first: usize, end: usize) -> Self {
        let (skipped, [x, y, z]) = (first - self.first, self.at);
        let index = self.rounds.index.saturating_add(if self.rounds.rises { skipped } else { 0 });
        let rounds = Rounds { index, ..self.rounds };
        Self { first, len: end - first, at: [x + skipped, y, z], rounds }
    }
}

/// Adds the parts of `ranges` that are in `mask`.
pub(super) fn extend_within(into: &mut Vec<ThreadRange>, ranges: &[ThreadRange], mask: &Mask) {
    for range in ranges {
        let mut first = mask.find(range.first..range.end(), true);
        while first < range.end() {
            let end = mask.find(first..range.end(), false);
            into.push(range.part(first, end));
            first = mask.find(end..range.end(), true);
        }
    }
}

//! The loop over a batch of blocks, which is compiled into each kernel.

use super::position;
use crate::launch::Geometry;
use std::ops::Range;

/// The threads of a batch that have yet to run. It outlives a panic, so that the rest still run.
pub struct Threads {
    grid_dim: [usize; 3],
    block_dim: [usize; 3],
    blocks_left: u64,
    block: [usize; 3],
    /// Where the current row, a run of threads along x, starts.
    thread: [usize; 3],
}

impl Threads {
    pub(super) fn new(geometry: Geometry, blocks: Range<u64>) -> Self {
        let ([width, height, _], first) = (geometry.grid.map(u64::from), blocks.start);
        let block = [first % width, first / width % height, first / width / height];
        Self {
            grid_dim: position::widen(geometry.grid),
            block_dim: position::widen(geometry.block),
            blocks_left: blocks.end - first,
            block: block.map(|index| index as usize),
            thread: [0; 3],
        }
    }

    /// Runs `body` as each thread in turn, at the cost of one store for each.
    #[inline(always)]
    pub fn for_each(&mut self, body: impl Fn()) {
        while self.blocks_left > 0 {
            for x in self.enter_row() {
                position::set_thread(0, x);
                body();
            }
            self.leave_row();
        }
    }

    #[inline]
    fn enter_row(&self) -> Range<usize> {
        position::set_block(self.block);
        position::set_thread(1, self.thread[1]);
        position::set_thread(2, self.thread[2]);
        self.thread[0]..self.block_dim[0]
    }

    #[inline]
    fn leave_row(&mut self) {
        self.thread[0] = 0;
        if step(&mut self.thread[1..], &self.block_dim[1..]) {
            step(&mut self.block, &self.grid_dim);
            self.blocks_left -= 1;
        }
    }

    pub(super) fn skip_panicked(&mut self) {
        self.thread[0] = position::thread_idx()[0] + 1;
    }
}

/// Counts up like an odometer, and says whether it went round to zero.
#[inline]
fn step(indices: &mut [usize], sizes: &[usize]) -> bool {
    for (index, size) in indices.iter_mut().zip(sizes) {
        *index += 1;
        if *index < *size {
            return false;
        }
        *index = 0;
    }
    true
}

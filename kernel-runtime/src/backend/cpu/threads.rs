//! The loop over a batch of blocks, which is compiled into each kernel.

use super::cooperation;
use super::position::{self, Row};
use crate::backend::checked;
use crate::launch::Geometry;
use std::ops::Range;

/// The threads of a batch that have yet to run. It outlives a panic, so that the rest still run.
#[derive(Default)]
pub struct Threads {
    grid_dim: [usize; 3],
    block_dim: [usize; 3],
    blocks_left: u64,
    block: [usize; 3],
    /// Where the current row, a run of threads along x, starts.
    thread: [usize; 3],
    /// Whether the scheduler of a block that cooperates picks the threads instead.
    is_fiber: bool,
}

impl Threads {
    pub(super) fn new(geometry: Geometry, blocks: Range<u64>) -> Self {
        Self {
            grid_dim: position::widen(geometry.grid),
            block_dim: position::widen(geometry.block),
            blocks_left: blocks.end - blocks.start,
            block: position::block_at(geometry, blocks.start),
            ..Self::default()
        }
    }

    pub(super) fn of_fiber() -> Self {
        Self { is_fiber: true, ..Self::default() }
    }

    /// Runs `body` as each thread in turn, at the cost of one store for each.
    #[inline(always)]
    pub fn for_each(&mut self, body: impl Fn()) {
        if self.is_fiber || checked::is_on() {
            let mut has_thread = self.is_fiber || self.start_checked_thread();
            while has_thread {
                body();
                has_thread = if self.is_fiber {
                    cooperation::finish_thread()
                } else {
                    self.start_checked_thread()
                };
            }
            return;
        }
        let run = |x| {
            position::set_global_x(x);
            // SAFETY: it was off just above, and only a launch turns it on.
            unsafe { checked::assume_off() };
            body();
        };
        while self.blocks_left > 0 {
            let mut row = self.enter_row();
            // LLVM unrolls no loop that can panic. It inlines these calls only if they are small.
            while row.len() >= 4 {
                let x = row.start;
                run(x);
                run(x + 1);
                run(x + 2);
                run(x + 3);
                row.start += 4;
            }
            row.for_each(run);
            self.leave_row();
        }
    }

    /// Moves on by one thread, and says whether there is one.
    fn start_checked_thread(&mut self) -> bool {
        if self.thread[0] == self.block_dim[0] {
            self.leave_row();
        }
        if self.blocks_left == 0 {
            return false;
        }
        if self.thread[0] == 0 {
            self.enter_row();
        }
        position::set_global_x(self.block[0] * self.block_dim[0] + self.thread[0]);
        self.thread[0] += 1;
        checked::start_next_thread()
    }

    /// Gives the global x of each thread in the row.
    #[inline]
    fn enter_row(&self) -> Range<usize> {
        let Self { block, block_dim: size, thread: [x, thread_y, thread_z], .. } = *self;
        let origin = [block[0] * size[0], block[1] * size[1], block[2] * size[2]];
        position::set_row(Row { block, origin, thread_y, thread_z });
        // No index comes near this bound. Saying so lets the body skip its test for being in a kernel.
        let bounded = |index: usize| index & (usize::MAX >> 1);
        bounded(origin[0] + x)..bounded(origin[0] + size[0])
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

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::RefCell;

    #[test]
    fn blocks_and_threads_are_counted_past_32_bits() {
        let geometry =
            Geometry { grid: [i32::MAX as u32, 4, 1], block: [3, 1, 1], shared_bytes: 0 };
        let (width, seen) = (i32::MAX as usize, RefCell::new(Vec::new()));
        let first = 3 * width as u64 - 1;
        let _inside = position::enter(geometry, 32);
        Threads::new(geometry, first..first + 2)
            .for_each(|| seen.borrow_mut().push(position::global_idx()));
        let end = 3 * width;
        let expected = [[end - 3, 2], [end - 2, 2], [end - 1, 2], [0, 3], [1, 3], [2, 3]];
        assert_eq!(seen.into_inner(), expected.map(|[x, y]| [x, y, 0]));
    }
}

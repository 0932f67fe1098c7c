//! The loop over a batch of blocks, which is compiled into each kernel.

use super::cooperation;
use super::features::with_features;
use super::position::{self, Row, inside, step};
use super::split::BlockRunner;
use crate::executor::checked;
use kernel_compiler::abi::Geometry;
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
    /// What picks them instead, if the kernel's split copy is to run.
    split: Option<Box<BlockRunner>>,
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

    pub(super) fn of_split(block: BlockRunner) -> Self {
        Self { split: Some(Box::new(block)), ..Self::default() }
    }

    /// The block to drive, if the kernel's split copy is to run.
    #[inline]
    pub fn split(&mut self) -> Option<&mut BlockRunner> {
        self.split.as_deref_mut()
    }

    /// Runs `body` as each thread in turn, from a copy that is compiled for this processor if it can.
    #[inline(always)]
    pub fn for_each(&mut self, body: impl Fn()) {
        #[cfg(not(debug_assertions))]
        if !checked::is_on() && super::features::are_present() {
            // SAFETY: that was just tested.
            return unsafe { self.row_by_row(&body) };
        }
        self.one_by_one(&body);
    }

    /// Runs `body` as each thread in turn, from the one copy that every processor and `Checked` can use.
    pub fn one_by_one(&mut self, body: &dyn Fn()) {
        let mut has_begun = false;
        while let Some(row) = self.next(&mut has_begun) {
            for x in row {
                position::set_global_x(x);
                if !self.is_fiber && checked::is_on() && !checked::start_next_thread() {
                    return;
                }
                body();
            }
        }
    }

    with_features! {
        /// # Safety
        /// The processor must have the features, and `Checked` must be off.
        #[cfg_attr(debug_assertions, expect(dead_code))]
        unsafe fn row_by_row(&mut self, body: &impl Fn()) {
            let mut has_begun = false;
            while let Some(row) = self.next(&mut has_begun) {
                let fixed = position::Fixed::now();
                for x in inside(row.start)..inside(row.end) {
                    position::set_global_x(x);
                    // SAFETY: the caller says so, and only a launch turns it on.
                    unsafe { checked::assume_off() };
                    // SAFETY: a body leaves the position as it found it.
                    unsafe { fixed.assume() };
                    body();
                }
            }
        }
    }

    /// The global x of each thread in the next row. A fiber's rows have one.
    #[inline(always)]
    fn next(&mut self, has_begun: &mut bool) -> Option<Range<usize>> {
        let has_begun = std::mem::replace(has_begun, true);
        if !self.is_fiber {
            return self.next_row(has_begun);
        }
        let has_thread = !has_begun || cooperation::finish_thread();
        has_thread.then(|| position::global_x()..position::global_x() + 1)
    }

    #[inline]
    fn next_row(&mut self, leaves_one: bool) -> Option<Range<usize>> {
        if leaves_one {
            self.thread[0] = 0;
            if step(&mut self.thread[1..], &self.block_dim[1..]) {
                step(&mut self.block, &self.grid_dim);
                self.blocks_left -= 1;
            }
        }
        if self.blocks_left == 0 {
            return None;
        }
        let Self { block, block_dim: size, thread: [x, thread_y, thread_z], .. } = *self;
        let origin = [block[0] * size[0], block[1] * size[1], block[2] * size[2]];
        position::set_row(Row { block, origin, thread_y, thread_z });
        Some(origin[0] + x..origin[0] + size[0])
    }

    pub(super) fn skip_panicked(&mut self) {
        self.thread[0] = position::thread_idx()[0] + 1;
    }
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

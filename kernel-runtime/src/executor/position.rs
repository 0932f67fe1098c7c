//! Which of a kernel's threads this OS thread is running.
//!
//! Only the global x changes from one thread to the next, and it also says whether there is a
//! kernel at all. So in an inlined body, `global_idx().x` is just the loop's counter.

use kernel_compiler::abi::Geometry;
use std::cell::Cell;
use std::hint::assert_unchecked;

type Axes = [usize; 3];

/// The global x outside a kernel.
const OUTSIDE: usize = usize::MAX;

/// A run of one block's threads along x.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub block: Axes,
    /// The global index of the block's first thread.
    pub origin: Axes,
    pub thread_y: usize,
    pub thread_z: usize,
}

struct Position {
    global_x: Cell<usize>,
    row: Cell<Row>,
    block_dim: Cell<Axes>,
    grid_dim: Cell<Axes>,
    warp_size: Cell<usize>,
}

thread_local! {
    // It has no destructor, so it is a plain address, and it works while the thread exits.
    static POSITION: Position = const {
        Position {
            global_x: Cell::new(OUTSIDE),
            row: Cell::new(Row { block: [0; 3], origin: [0; 3], thread_y: 0, thread_z: 0 }),
            block_dim: Cell::new([0; 3]),
            grid_dim: Cell::new([0; 3]),
            warp_size: Cell::new(0),
        }
    };
}

/// Dropping it leaves the kernel. Kernels cannot launch, so it never nests.
pub(super) struct Inside(());

pub(super) fn enter(geometry: Geometry, warp_size: usize) -> Inside {
    POSITION.with(|position| {
        position.block_dim.set(widen(geometry.block));
        position.grid_dim.set(widen(geometry.grid));
        position.warp_size.set(warp_size);
    });
    Inside(())
}

impl Drop for Inside {
    fn drop(&mut self) {
        set_global_x(OUTSIDE);
    }
}

#[inline]
pub(super) fn widen(axes: [u32; 3]) -> Axes {
    axes.map(|size| size as usize)
}

/// The index of the block with this number in the grid.
pub(super) fn block_at(geometry: Geometry, number: u64) -> Axes {
    let [width, height, _] = geometry.grid.map(u64::from);
    [number % width, number / width % height, number / width / height].map(|index| index as usize)
}

/// The index of the thread with this number in its block.
#[inline]
pub(super) fn thread_at([width, height, _]: Axes, number: usize) -> Axes {
    if number < width {
        return [number, 0, 0];
    }
    [number % width, number / width % height, number / width / height]
}

/// Counts up like an odometer, and says whether it went round to zero.
#[inline]
pub(super) fn step(indices: &mut [usize], sizes: &[usize]) -> bool {
    for (index, size) in indices.iter_mut().zip(sizes) {
        *index += 1;
        if *index < *size {
            return false;
        }
        *index = 0;
    }
    true
}

/// Moves to a block of this `size`, and gives the global index of its first thread.
#[inline]
pub(super) fn set_block(block: Axes, size: Axes) -> Axes {
    let origin = [block[0] * size[0], block[1] * size[1], block[2] * size[2]];
    set_row(Row { block, origin, thread_y: 0, thread_z: 0 });
    origin
}

/// Just the global `x`, which comes nowhere near this bound. Saying so lets a body skip its test for
/// being in a kernel.
#[inline(always)]
pub(super) fn inside(x: usize) -> usize {
    x & (OUTSIDE >> 1)
}

/// Moves to another thread of the same block.
#[inline(always)]
pub(super) fn set_thread([x, thread_y, thread_z]: Axes) {
    POSITION.with(|position| {
        let row = position.row.get();
        position.global_x.set(row.origin[0] + x);
        position.row.set(Row { thread_y, thread_z, ..row });
    });
}

/// All of a position that stays the same along a row.
#[derive(Clone, Copy)]
pub(super) struct Fixed(Row, [Axes; 2]);

impl Fixed {
    #[inline(always)]
    pub fn now() -> Self {
        POSITION.with(|at| Self(at.row.get(), [at.block_dim.get(), at.grid_dim.get()]))
    }

    /// Tells the optimiser, which can then take what follows from it out of the loop along the row.
    ///
    /// # Safety
    /// The position must be in the same row.
    #[inline(always)]
    pub unsafe fn assume(self) {
        let (Self(then, sizes), Self(row, now)) = (self, Self::now());
        // SAFETY: the caller says so.
        let same = |a: Axes, b: Axes| unsafe {
            assert_unchecked(a[0] == b[0]);
            assert_unchecked(a[1] == b[1]);
            assert_unchecked(a[2] == b[2]);
        };
        same(then.block, row.block);
        same(then.origin, row.origin);
        same([0, then.thread_y, then.thread_z], [0, row.thread_y, row.thread_z]);
        same(sizes[0], now[0]);
        same(sizes[1], now[1]);
    }
}

#[inline(always)]
pub(super) fn global_x() -> usize {
    POSITION.with(|position| position.global_x.get())
}

pub(super) fn in_kernel() -> bool {
    global_x() != OUTSIDE
}

#[inline(always)]
pub(super) fn set_row(row: Row) {
    POSITION.with(|position| position.row.set(row));
}

#[inline(always)]
pub(super) fn set_global_x(x: usize) {
    POSITION.with(|position| position.global_x.set(x));
}

#[inline(always)]
#[track_caller]
fn read<R>(what: &'static str, look: impl FnOnce(usize, &Position) -> R) -> R {
    match global_x() {
        OUTSIDE => outside_a_kernel(what),
        x => POSITION.with(|position| look(x, position)),
    }
}

#[cold]
#[track_caller]
fn outside_a_kernel(what: &str) -> ! {
    panic!("`{what}()` was called outside a kernel: it has a value only under `launch!`")
}

#[inline(always)]
#[track_caller]
pub(crate) fn thread_idx() -> Axes {
    read("thread_idx", |x, position| {
        let Row { origin, thread_y, thread_z, .. } = position.row.get();
        [x - origin[0], thread_y, thread_z]
    })
}

#[inline(always)]
#[track_caller]
pub(crate) fn block_idx() -> Axes {
    read("block_idx", |_, position| position.row.get().block)
}

#[inline(always)]
#[track_caller]
pub(crate) fn block_dim() -> Axes {
    read("block_dim", |_, position| position.block_dim.get())
}

#[inline(always)]
#[track_caller]
pub(crate) fn grid_dim() -> Axes {
    read("grid_dim", |_, position| position.grid_dim.get())
}

#[inline(always)]
#[track_caller]
pub(crate) fn global_idx() -> Axes {
    read("global_idx", |x, position| {
        let Row { origin, thread_y, thread_z, .. } = position.row.get();
        [x, origin[1] + thread_y, origin[2] + thread_z]
    })
}

#[inline(always)]
#[track_caller]
pub(crate) fn warp_size() -> usize {
    read("warp::size", |_, position| position.warp_size.get())
}

/// This thread's number in its warp.
#[inline(always)]
#[track_caller]
pub(crate) fn lane() -> usize {
    let (last_lane, [x, y, z], [width, height, _]) = (warp_size() - 1, thread_idx(), block_dim());
    (x + width * (y + height * z)) & last_lane
}

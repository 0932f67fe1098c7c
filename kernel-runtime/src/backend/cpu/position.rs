//! Which of a kernel's threads this OS thread is running.
//!
//! Only the global x changes from one thread to the next, and it also says whether there is a
//! kernel at all. So in an inlined body, `global_idx().x` is just the loop's counter.

use crate::launch::Geometry;
use std::cell::Cell;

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
}

thread_local! {
    // It has no destructor, so it is a plain address, and it works while the thread exits.
    static POSITION: Position = const {
        Position {
            global_x: Cell::new(OUTSIDE),
            row: Cell::new(Row { block: [0; 3], origin: [0; 3], thread_y: 0, thread_z: 0 }),
            block_dim: Cell::new([0; 3]),
            grid_dim: Cell::new([0; 3]),
        }
    };
}

/// Dropping it leaves the kernel. Kernels cannot launch, so it never nests.
pub(super) struct Inside(());

pub(super) fn enter(geometry: Geometry) -> Inside {
    POSITION.with(|position| {
        position.block_dim.set(widen(geometry.block));
        position.grid_dim.set(widen(geometry.grid));
    });
    Inside(())
}

impl Drop for Inside {
    fn drop(&mut self) {
        set_global_x(OUTSIDE);
    }
}

pub(super) fn widen(axes: [u32; 3]) -> Axes {
    axes.map(|size| size as usize)
}

pub(super) fn in_kernel() -> bool {
    POSITION.with(|position| position.global_x.get() != OUTSIDE)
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
fn read(what: &'static str, axes: impl FnOnce(usize, &Position) -> Axes) -> Axes {
    match POSITION.with(|position| position.global_x.get()) {
        OUTSIDE => outside_a_kernel(what),
        x => POSITION.with(|position| axes(x, position)),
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

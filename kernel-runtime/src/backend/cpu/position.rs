//! Which of a kernel's threads this OS thread is running.

use crate::launch::Geometry;
use std::cell::Cell;

type Axes = [usize; 3];

struct Position {
    in_kernel: Cell<bool>,
    thread: [Cell<usize>; 3],
    block: Cell<Axes>,
    /// The global index of the block's first thread.
    origin: Cell<Axes>,
    block_dim: Cell<Axes>,
    grid_dim: Cell<Axes>,
}

thread_local! {
    // It has no destructor, so it is a plain address, and it works while the thread exits.
    static POSITION: Position = const {
        Position {
            in_kernel: Cell::new(false),
            thread: [const { Cell::new(0) }; 3],
            block: Cell::new([0; 3]),
            origin: Cell::new([0; 3]),
            block_dim: Cell::new([0; 3]),
            grid_dim: Cell::new([0; 3]),
        }
    };
}

/// The OS thread is in a kernel until this is dropped. Kernels cannot launch, so it never nests.
pub(super) struct Inside(());

pub(super) fn enter(geometry: Geometry) -> Inside {
    POSITION.with(|position| {
        position.in_kernel.set(true);
        position.block_dim.set(widen(geometry.block));
        position.grid_dim.set(widen(geometry.grid));
    });
    Inside(())
}

impl Drop for Inside {
    fn drop(&mut self) {
        POSITION.with(|position| position.in_kernel.set(false));
    }
}

pub(super) fn widen(axes: [u32; 3]) -> Axes {
    axes.map(|size| size as usize)
}

pub(super) fn in_kernel() -> bool {
    POSITION.with(|position| position.in_kernel.get())
}

#[inline]
pub(super) fn set_block(block: Axes) {
    POSITION.with(|position| {
        let size = position.block_dim.get();
        position.block.set(block);
        position.origin.set([block[0] * size[0], block[1] * size[1], block[2] * size[2]]);
    });
}

#[inline(always)]
pub(super) fn set_thread(axis: usize, index: usize) {
    POSITION.with(|position| position.thread[axis].set(index));
}

#[inline(always)]
#[track_caller]
fn read(what: &'static str, field: impl FnOnce(&Position) -> Axes) -> Axes {
    match POSITION.with(|position| position.in_kernel.get().then(|| field(position))) {
        Some(axes) => axes,
        None => outside_a_kernel(what),
    }
}

#[cold]
#[track_caller]
fn outside_a_kernel(what: &str) -> ! {
    panic!(
        "`{what}()` was called outside a kernel: it has a value only in code that `launch!` runs"
    )
}

#[inline(always)]
#[track_caller]
pub(crate) fn thread_idx() -> Axes {
    read("thread_idx", |Position { thread: [x, y, z], .. }| [x.get(), y.get(), z.get()])
}

#[inline(always)]
#[track_caller]
pub(crate) fn block_idx() -> Axes {
    read("block_idx", |position| position.block.get())
}

#[inline(always)]
#[track_caller]
pub(crate) fn block_dim() -> Axes {
    read("block_dim", |position| position.block_dim.get())
}

#[inline(always)]
#[track_caller]
pub(crate) fn grid_dim() -> Axes {
    read("grid_dim", |position| position.grid_dim.get())
}

#[inline(always)]
#[track_caller]
pub(crate) fn global_idx() -> Axes {
    read("global_idx", |Position { thread: [x, y, z], origin, .. }| {
        let origin = origin.get();
        [origin[0] + x.get(), origin[1] + y.get(), origin[2] + z.get()]
    })
}

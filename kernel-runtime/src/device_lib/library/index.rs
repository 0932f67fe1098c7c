//! `Index` and `IndexMut`. The compiler indexes arrays and slices by `usize` itself.

use super::operators;
use crate::describe::probe::Operation;
use crate::describe::{Describe, Hole, Slot, hole};
use kernel_macros::gpu_library;
use std::ops::{Index, IndexMut};

#[gpu_library]
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be indexed by `{I}` in GPU code",
    label = "the impl that this uses is not marked",
    note = "put `#[gpu_device]` above the `impl Index`"
)]
pub trait IndexTwin<I>: Index<I> {
    fn index(&self, index: I) -> &Self::Output;
}

#[gpu_library]
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be written through an index of `{I}` in GPU code",
    label = "the impl that this uses is not marked",
    note = "put `#[gpu_device]` above the `impl IndexMut`"
)]
pub trait IndexMutTwin<I>: IndexMut<I> + IndexTwin<I> {
    fn index_mut(&mut self, index: I) -> &mut Self::Output;
}

/// Finds what is indexed, by following references as Rust does.
pub trait Indexed<I> {
    /// Records the type.
    fn indexed_on_gpu(&self, _: Slot<Operation<operators::Index, Self, I>>) -> &Self {
        self
    }
}

impl<T: ?Sized + Index<I>, I> Indexed<I> for T {}

/// `grid[i].method()` needs `IndexMut` only if the method writes, which the compiler knows.
pub trait MarkedIndexMut {
    /// The impl.
    fn hole_if_marked(&self) -> Hole;
}

impl<D: Describe> MarkedIndexMut for &Slot<D> {
    fn hole_if_marked(&self) -> Hole {
        hole::callee(0, **self)
    }
}

/// Serves where [`MarkedIndexMut`] does not.
pub trait UnmarkedIndexMut {
    /// No impl.
    fn hole_if_marked(&self) -> Hole {
        Hole::Absent
    }
}

impl<D> UnmarkedIndexMut for Slot<D> {}

#[gpu_library]
impl<T, I, const N: usize> Index<I> for [T; N]
where
    [T]: Index<I>,
{
    fn index(&self, index: I) -> &Self::Output {
        let slice: &[T] = self;
        &slice[index]
    }
}

#[gpu_library]
impl<T, I, const N: usize> IndexMut<I> for [T; N]
where
    [T]: IndexMut<I>,
{
    fn index_mut(&mut self, index: I) -> &mut Self::Output {
        let slice: &mut [T] = self;
        &mut slice[index]
    }
}

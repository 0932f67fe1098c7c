//! Buffers that are cut into chunks, as a launch's arguments.

use super::KernelParameter;
use super::lent::{Lendable, Lent, Receive};
use crate::backend::{Arguments, CpuArguments};
use crate::device_lib::check_shape;
use crate::{DeviceCell, DeviceSlice, Element, OwnedChunks, Result};

impl<T: Element> DeviceSlice<T> {
    /// The argument for [`OwnedChunks`] of `len` elements each. The last has what is left.
    /// For parts that the host hands out, see [`split_chunks_mut`](Self::split_chunks_mut).
    ///
    /// # Errors
    /// If `len` is zero.
    pub fn chunks_mut(&mut self, len: usize) -> Result<Lent<OwnedChunks<'_, T>>> {
        Ok(Lent::new(([self.count_chunks(len)?, len], self)))
    }

    /// The argument for [`OwnedChunks`] that are the rows of a matrix of `(rows, columns)`.
    ///
    /// # Errors
    /// If the shape does not have exactly as many elements as the buffer.
    pub fn rows_mut(&mut self, shape: impl Into<[usize; 2]>) -> Result<Lent<OwnedChunks<'_, T>>> {
        Ok(Lent::new((check_shape(shape.into(), self.len())?, self)))
    }
}

#[diagnostic::do_not_recommend]
// SAFETY: the pieces are its fields, in order.
unsafe impl<'a, T: Element> Lendable for OwnedChunks<'a, T> {
    type Fields = ([usize; 2], &'a mut DeviceSlice<T>);
    const IS_MUTABLE: bool = true;

    #[inline(always)]
    fn send_fields<'h>((cut, buffer): &'h Self::Fields, to: &mut Arguments<'h>) {
        <[usize; 2]>::send(cut, to);
        <&[DeviceCell<T>]>::send(buffer, to);
    }

    #[inline(always)]
    fn skip_fields(to: &mut Arguments<'_>) {
        to.skip_value::<[usize; 2]>();
        to.skip_buffer();
    }

    // It has no twin, so a kernel cannot call it: the CPU backend does, once for each thread.
    #[inline(always)]
    fn duplicate_fields(&self) -> Self {
        Self { cut: self.cut, cells: self.cells }
    }
}

#[diagnostic::do_not_recommend]
// SAFETY: it takes the pieces that were sent.
unsafe impl<'a, T: Element> Receive<'a> for OwnedChunks<'a, T> {
    fn receive_fields(from: &mut CpuArguments<'a>) -> Self {
        Self { cut: from.value(), cells: from.cells() }
    }
}

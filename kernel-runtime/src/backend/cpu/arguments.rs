//! Gives a launch's arguments their Rust types back.

use crate::buffer::{Memory, Storage};
use crate::launch::{Access, Arguments, Piece};
use crate::{Atomic, AtomicNumber, DeviceCell, DeviceValue, Element};
use std::any::Any;
use std::ptr::NonNull;

const MISMATCH: &str = "the arguments were checked against the kernel's parameters";

/// The pieces of a launch's arguments, which a kernel takes in the order they were sent.
pub struct CpuArguments<'a>(std::slice::Iter<'a, (usize, Piece<'a>)>);

impl<'a> CpuArguments<'a> {
    pub(super) fn new(arguments: &'a Arguments<'a>) -> Self {
        Self(arguments.pieces().iter())
    }

    pub(crate) fn value<T: DeviceValue>(&mut self) -> T {
        let Some((_, Piece::Value(value))) = self.0.next() else { unreachable!("{MISMATCH}") };
        *(*value as &dyn Any).downcast_ref().expect(MISMATCH)
    }

    pub(crate) fn slice<T: Element>(&mut self) -> &'a [T] {
        // SAFETY: any bytes are valid elements, and nothing writes a buffer lent for reading.
        unsafe { self.elements(Access::Read).as_ref() }
    }

    pub(crate) fn cells<T: Element>(&mut self) -> &'a [DeviceCell<T>] {
        // SAFETY: a cell is laid out as its element, for which any bytes are valid. The launch
        // holds the buffer's `&mut`, so these cells are the only way to it.
        unsafe { self.elements(Access::Write).as_ref() }
    }

    pub(crate) fn atomics<T: AtomicNumber>(&mut self) -> &'a [Atomic<T>] {
        // SAFETY: as for cells.
        unsafe { self.elements(Access::Write).as_ref() }
    }

    fn elements<T>(&mut self, wanted: Access) -> NonNull<[T]> {
        match self.0.next() {
            Some((_, Piece::Buffer(Storage { memory: Memory::Cpu(memory), .. }, access, len)))
                if *access == wanted =>
            {
                memory.elements(*len).expect(MISMATCH)
            }
            _ => unreachable!("{MISMATCH}"),
        }
    }
}

//! Gives a launch's arguments their Rust types back.

use crate::backend::{Access, Arguments, Piece};
use crate::executor::checked;
use crate::{Atomic, AtomicNumber, DeviceCell, DeviceValue, Element};
use std::any::Any;
use std::ptr::NonNull;

const MISMATCH: &str = "the arguments were checked against the kernel's parameters";

/// The pieces of a launch's arguments, which a kernel takes in the order they were sent.
pub struct CpuArguments<'a> {
    pieces: std::slice::Iter<'a, (usize, Piece<'a>)>,
    /// The parameter that is being received, and how many outputs it has had.
    parameter: (&'static str, usize),
}

impl<'a> CpuArguments<'a> {
    pub(super) fn new(arguments: &'a Arguments<'a>) -> Self {
        Self { pieces: arguments.pieces().iter(), parameter: ("", 0) }
    }

    /// Says whose pieces come next, for the checker's reports.
    #[inline]
    pub fn of(&mut self, parameter: &'static str) -> &mut Self {
        self.parameter = (parameter, 0);
        self
    }

    pub(crate) fn value<T: DeviceValue>(&mut self) -> T {
        let Some((_, Piece::Value(value))) = self.pieces.next() else { unreachable!("{MISMATCH}") };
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
        match self.pieces.next() {
            Some((_, Piece::Buffer(span, access, len))) if *access == wanted => {
                let elements = span.elements(*len).expect(MISMATCH);
                if wanted == Access::Write {
                    let (parameter, outputs) = &mut self.parameter;
                    checked::add_buffer(parameter, *outputs, elements.as_ptr());
                    *outputs += 1;
                }
                elements
            }
            _ => unreachable!("{MISMATCH}"),
        }
    }
}

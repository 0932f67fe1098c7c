//! `y[i]` as an ordinary access, which can be vectorised, for cells that only one OS thread touches.
//!
//! # Safety
//! No other OS thread may use the cell while the block runs.
#![allow(clippy::missing_safety_doc, reason = "the module says it once")]

use crate::device_lib::private::cell::CopyOfElement_ChangeALocalAndAssignItBack as CopyOfElement;
use crate::{DeviceCell, Element};
use std::ops::{Deref, DerefMut};

/// A value that goes to its cell when the statement ends.
pub struct Pending<'a, T: Element>(&'a DeviceCell<T>, T);

impl<T: Element> Deref for Pending<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.1
    }
}

impl<T: Element> DerefMut for Pending<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.1
    }
}

impl<T: Element> Drop for Pending<'_, T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: whoever made it has the cell to itself.
        unsafe { *self.0.raw() = self.1 };
    }
}

/// `y[i]` as a value.
#[inline]
pub unsafe fn read<T: Element>(cell: &DeviceCell<T>) -> CopyOfElement<T> {
    // SAFETY: the caller has the cell to itself.
    CopyOfElement(unsafe { *cell.raw() })
}

/// `y[i]` before `=`.
#[inline]
pub unsafe fn write<T: Element>(cell: &DeviceCell<T>) -> Pending<'_, T> {
    Pending(cell, T::zeroed())
}

/// `y[i]` before `+=` and the like.
#[inline]
pub unsafe fn edit<T: Element>(cell: &DeviceCell<T>) -> Pending<'_, T> {
    // SAFETY: the caller has the cell to itself.
    Pending(cell, unsafe { *cell.raw() })
}

//! What the macros write in place of more of the methods of slices, and of pointers to elements.

use super::{DeviceCell, Element};
use kernel_macros::gpu_library;
use std::slice::SliceIndex;

/// `y[i].get(index)`
#[gpu_library(real)]
#[inline]
pub fn get<C, I: SliceIndex<[C]>>(cells: &[C], index: I) -> Option<&I::Output> {
    cells.get(index)
}

/// What `y.get(i)`, `y.first()` and `y.last()` found.
#[gpu_library(real)]
#[inline]
#[track_caller]
#[allow(clippy::manual_map, reason = "a closure would hide the caller")]
pub fn copy_of<T: Element>(found: Option<&DeviceCell<T>>) -> Option<T> {
    match found {
        Some(cell) => Some(cell.get()),
        None => None,
    }
}

/// `y.contains(value)`
#[gpu_library(real)]
#[inline]
#[track_caller]
pub fn contains<T: Element + PartialEq>(cells: &[DeviceCell<T>], value: &T) -> bool {
    for index in 0..cells.len() {
        if cells[index] == *value {
            return true;
        }
    }
    false
}

/// `y.reverse()`
#[gpu_library(real)]
#[inline]
#[track_caller]
pub fn reverse<T: Element>(cells: &[DeviceCell<T>]) {
    for index in 0..cells.len() / 2 {
        super::access::swap(cells, index, cells.len() - 1 - index);
    }
}

/// The check of `copy_from_slice`.
#[gpu_library(real)]
#[inline]
#[track_caller]
pub fn check_lengths(from: usize, to: usize) {
    assert!(
        from == to,
        "copy_from_slice: source slice length ({from}) does not match destination slice length ({to})"
    );
}

/// `y.copy_from_slice(other_output)`
#[gpu_library(real)]
#[inline]
#[track_caller]
pub fn copy_from_cells<T: Element>(cells: &[DeviceCell<T>], source: &[DeviceCell<T>]) {
    check_lengths(source.len(), cells.len());
    for index in 0..cells.len() {
        cells[index] = source[index];
    }
}

/// `local.copy_from_slice(y)`
#[gpu_library(real)]
#[inline]
#[track_caller]
pub fn copy_to_slice<T: Element>(local: &mut [T], source: &[DeviceCell<T>]) {
    check_lengths(source.len(), local.len());
    for index in 0..local.len() {
        local[index] = source[index];
    }
}

/// `y.as_ptr()`
#[gpu_library(real)]
#[inline]
pub fn as_ptr<T>(cells: &[DeviceCell<T>]) -> *const T {
    cells as *const [DeviceCell<T>] as *const T
}

/// `y.as_mut_ptr()`
#[gpu_library(real)]
#[inline]
pub fn as_mut_ptr<T>(cells: &[DeviceCell<T>]) -> *mut T {
    as_ptr(cells) as *mut T
}

/// `&raw const y[i]`
#[gpu_library(real)]
#[inline]
pub fn address<T>(cell: *const DeviceCell<T>) -> *const T {
    cell as *const T
}

/// `&raw mut y[i]`
#[gpu_library(real)]
#[inline]
pub fn address_mut<T>(cell: *const DeviceCell<T>) -> *mut T {
    address(cell) as *mut T
}

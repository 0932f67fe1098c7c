//! The type of an output's elements. `device_lib` has its methods.

use std::cell::UnsafeCell;

/// An element that many threads may write.
///
/// Inside a kernel, a `&mut [T]` parameter is a `&[DeviceCell<T>]`, which is also the type to give
/// a helper that takes it. Indexing such a slice reads and writes its cells, so `y[i] += 1` works.
/// Threads that race on one cell get an unspecified value, and nothing worse.
#[repr(transparent)]
pub struct DeviceCell<T>(pub(crate) UnsafeCell<T>);

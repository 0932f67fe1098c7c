//! Locks that outlive a panic.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// For a lock that guards nothing which a panic could leave half changed.
#[inline]
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

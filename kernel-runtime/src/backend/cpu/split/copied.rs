//! Lets the split copy use a variable that the original may have moved, if its type is `Copy`.
//!
//! The macro cannot tell, so method lookup does. For any other type, the use follows a call that
//! never returns, where rustc checks no moves or borrows, and the copy is never run.

use super::Slot;

impl<T: Copy> Slot<T> {
    /// Whether `T` is `Copy`.
    #[inline(always)]
    pub fn is_copy(self) -> bool {
        true
    }

    /// Returns only if it is.
    #[inline(always)]
    pub fn go_on_if_copy(self) {}
}

/// Stands in for a slot's own methods where they do not apply.
pub trait NotCopy: Copy {
    /// See [`Slot::is_copy`].
    fn is_copy(self) -> bool {
        false
    }

    /// See [`Slot::go_on_if_copy`].
    fn go_on_if_copy(self) -> ! {
        unreachable!("a split copy that is unfit never runs")
    }
}

impl<T> NotCopy for Slot<T> {}

//! What an operation may do, besides giving a value that depends on its operands.

use std::ops::{BitOr, BitOrAssign};

/// A set of effects.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Effects(u16);

impl Effects {
    /// Those of a pure operation.
    pub const NONE: Self = Self(0);
    /// Its value depends on which thread of the block runs it.
    pub const THREAD: Self = Self(1);
    /// Its value depends on which block runs it.
    pub const BLOCK: Self = Self(1 << 1);
    /// It reads memory.
    pub const READS: Self = Self(1 << 2);
    /// It writes memory.
    pub const WRITES: Self = Self(1 << 3);
    /// It reads an atomic, so a loop round it may be waiting for another thread.
    pub const ATOMIC_READ: Self = Self(1 << 4);
    /// It writes an atomic.
    pub const ATOMIC_WRITE: Self = Self(1 << 5);
    /// It waits for the block, so a loop round it may be waiting for what another thread writes.
    pub const BARRIER: Self = Self(1 << 6);
    /// A warp's lanes run it together.
    pub const WARP: Self = Self(1 << 7);
    /// It orders the thread's other accesses to memory.
    pub const FENCE: Self = Self(1 << 8);
    /// It starts, or waits for, a copy that goes on in the background.
    pub const ASYNC: Self = Self(1 << 9);
    /// It tells a checker something, and changes nothing.
    pub const HINT: Self = Self(1 << 10);
    /// It writes the payload of the panic that follows it.
    pub const PANICS: Self = Self(1 << 11);
    /// It sends text to the host.
    pub const PRINTS: Self = Self(1 << 12);
    /// Control never gets past it.
    pub const DIVERGES: Self = Self(1 << 13);

    /// Those of a user's own C++ or PTX: all but the last three, which only generated code has.
    pub const OPAQUE: Self = Self(Self::PANICS.0 - 1);

    /// Whether the two have any effect in common.
    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether it must run exactly where it stands, and so is a statement and not a term.
    pub fn is_ordered(self) -> bool {
        self.0 & !(Self::THREAD | Self::BLOCK).0 != 0
    }
}

impl BitOr for Effects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Effects {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

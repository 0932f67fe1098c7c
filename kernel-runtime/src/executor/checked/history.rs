//! What is remembered of the accesses to one scalar, and which of them a new one races with.

use super::access::{AccessKind, Stamp};

/// The first is the access that gave the scalar its value, if this launch made it. The others are the
/// earliest and the latest of the accesses since then that were allowed to overlap.
#[derive(Clone, Copy)]
pub(super) struct History([Stamp; 3]);

pub(super) enum Problem {
    Race(Stamp),
    Unwritten,
}

/// A new access, with what decides its conflicts.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub access: Stamp,
    pub kind: AccessKind,
    /// Whether it writes the bits that were there.
    pub is_same_value: bool,
    /// Whether the scalar had no value at first, as in shared memory.
    pub starts_unwritten: bool,
}

impl History {
    pub const EMPTY: Self = Self([Stamp::NONE; 3]);

    /// Adds a plain access if all the others are its own thread's, and says whether it did.
    #[inline(always)]
    pub fn add_alone(&mut self, access: Stamp, kind: AccessKind, is_same_value: bool) -> bool {
        let is_own = |old: Stamp| old == Stamp::NONE || old.stamp() == access.stamp();
        let is_alone = is_own(self.0[0]) && is_own(self.0[1]) && self.0[2] == Stamp::NONE;
        if is_alone {
            if kind == AccessKind::Write && !is_same_value && self.0[0] != Stamp::NONE {
                self.0[1] = self.0[0].with_kind(AccessKind::Overwritten);
            }
            self.0[usize::from(kind == AccessKind::Read)] = access;
        }
        is_alone
    }

    /// Adds an access. `is_over` says whether an earlier one is ordered before it.
    #[inline(always)]
    pub fn add(&mut self, new: Arrival, is_over: impl Fn(Stamp) -> bool) -> Result<(), Problem> {
        let Arrival { access, kind, is_same_value, starts_unwritten } = new;
        let [origin, earliest, latest] = &mut self.0;
        let is_unwritten = starts_unwritten && *origin == Stamp::NONE;
        let is_open = |old: Stamp| old != Stamp::NONE && !is_over(old);
        let conflicts = |old: AccessKind| match (old, kind) {
            (AccessKind::Write, AccessKind::Write) => !is_same_value,
            _ if old.is_atomic() && kind.is_atomic() => false,
            _ => old.writes() || kind.writes(),
        };

        let mut is_repeat = false;
        if is_open(*origin) {
            // An atomic that does not wait for the first store may find no value at all.
            let is_first_store = starts_unwritten && origin.kind() == AccessKind::AtomicStore;
            if conflicts(origin.kind()) || is_first_store && kind.reads() {
                return Err(Problem::Race(*origin));
            } else if is_first_store {
                *origin = origin.with_kind(AccessKind::AtomicUpdate);
            }
            is_repeat = true;
        }
        for old in [*earliest, *latest] {
            let is_first_store = is_unwritten && !kind.reads();
            if old != Stamp::NONE && (is_first_store || conflicts(old.kind())) && !is_over(old) {
                return Err(Problem::Race(old));
            }
        }

        if kind == AccessKind::Write && !is_repeat || is_unwritten && !kind.reads() {
            let replaced = std::mem::replace(origin, access);
            if !is_same_value {
                let is_own = replaced != Stamp::NONE && replaced.stamp() == access.stamp();
                *earliest =
                    if is_own { replaced.with_kind(AccessKind::Overwritten) } else { Stamp::NONE };
                *latest = Stamp::NONE;
            }
        } else if *earliest == Stamp::NONE
            // One of another kind has other conflicts, so it goes only to spare one that is open.
            || is_over(*earliest) && (earliest.kind() == kind || is_open(*latest))
        {
            *earliest = access;
        } else {
            *latest = access;
        }
        if is_unwritten && kind.reads() { Err(Problem::Unwritten) } else { Ok(()) }
    }
}

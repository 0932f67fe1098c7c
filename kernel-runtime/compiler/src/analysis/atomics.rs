//! Finds the atomic updates that PCIe has no message for. It can only add integers, swap, and
//! compare and swap, and AMD's GPUs drop any other update of host memory.

use crate::ir::{Action, Intrinsic, Op, Routine, RoutineId, each_stmt};

/// A set of kinds of atomic number.
#[derive(Clone, Copy, Debug, Default)]
pub struct AtomicKinds(pub(crate) u8);

impl AtomicKinds {
    pub const NONE: Self = Self(0);
    const INTEGERS: Self = Self(1);
    const FLOATS: Self = Self(2);

    pub const fn of(is_integer: bool) -> Self {
        if is_integer { Self::INTEGERS } else { Self::FLOATS }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    /// The methods that cannot cross the bus, for a kind that is in both sets.
    pub fn methods_shared_with(self, other: Self) -> Option<&'static str> {
        match self.0 & other.0 {
            0 => None,
            both if both == Self::FLOATS.0 => Some("`fetch_add` or `fetch_sub` of a float"),
            _ => Some("`fetch_min`, `fetch_max` or a bitwise update of an integer"),
        }
    }
}

/// The kinds that get such an update.
pub fn needing_device_memory(routines: &[(RoutineId, Routine)]) -> AtomicKinds {
    use Intrinsic::{FetchAdd, FetchAnd, FetchMax, FetchMin, FetchOr, FetchSub, FetchXor};
    let mut kinds = AtomicKinds::NONE;
    for (_, routine) in routines {
        each_stmt(&routine.body, &mut |stmt| {
            let Action::Effect(_, it) = &stmt.action else { return };
            let is_integer = it.ty.integer().is_some();
            // The minimum and maximum of floats are loops that compare and swap.
            if let (Op::Intrinsic(FetchAdd | FetchSub), false)
            | (Op::Intrinsic(FetchMin | FetchMax | FetchAnd | FetchOr | FetchXor), true) =
                (&it.op, is_integer)
            {
                kinds.add(AtomicKinds::of(is_integer));
            }
        });
    }
    kinds
}

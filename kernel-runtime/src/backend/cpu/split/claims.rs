//! What the macro took for granted when it split a kernel.

use crate::Kernel;
use std::any::TypeId;

/// What the macro, which sees only tokens, has assumed.
pub struct Claims {
    /// How many calls in the kernel's own body wait for other threads.
    pub meetings: usize,
    /// Whether a loop or closure in that body seems to read an atomic.
    pub may_spin: bool,
    /// Names of `core`'s. A user's function of that name gives every thread the same, and does no more.
    pub familiar: &'static [&'static str],
    /// Other functions of which that is true.
    pub guessed: &'static [&'static str],
    /// Whether an output is accessed plainly because each thread has its own global x.
    pub needs_flat_grid: bool,
}

/// Which launches of a kernel may run its split copy.
#[derive(Clone, Copy)]
pub(crate) enum Verdict {
    Always,
    InFlatGrids,
    Never,
}

/// What the copy declares before it runs any block.
#[derive(Default)]
pub(super) struct Survey {
    pub claims: Option<&'static Claims>,
    /// The types that are kept across a barrier, and so must hold no reference to a local.
    pub kept: Vec<TypeId>,
    pub is_unfit: bool,
}

impl Survey {
    pub fn verdict(&self, kernel: Kernel) -> Verdict {
        let holds = |claims| crate::link::bears_out(&(kernel.0.definition)(), claims, &self.kept);
        match self.claims.filter(|claims| !self.is_unfit && holds(claims)) {
            Some(Claims { needs_flat_grid: true, .. }) => Verdict::InFlatGrids,
            Some(_) => Verdict::Always,
            None => Verdict::Never,
        }
    }
}

//! Whether what the macro took for granted in splitting a kernel is true.

use kernel_compiler::cpu::{Calls, SplitAssumptions};
use std::any::TypeId;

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
    pub assumptions: Option<&'static SplitAssumptions>,
    /// The types that are kept across a barrier, and so must hold no reference to a local.
    pub kept: Vec<TypeId>,
    pub is_unfit: bool,
}

impl Survey {
    pub fn verdict(&self, calls: &Calls) -> Verdict {
        match self
            .assumptions
            .filter(|assumptions| !self.is_unfit && calls.bear_out(assumptions, &self.kept))
        {
            Some(SplitAssumptions { needs_flat_grid: true, .. }) => Verdict::InFlatGrids,
            Some(_) => Verdict::Always,
            None => Verdict::Never,
        }
    }
}

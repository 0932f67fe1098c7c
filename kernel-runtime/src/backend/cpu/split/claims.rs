//! What the macro took for granted when it split a kernel.

use crate::link::Calls;
use std::any::TypeId;

/// What the macro, which sees only tokens, has assumed.
pub struct Claims {
    /// How many calls in the kernel's own body wait for other threads.
    pub meetings: usize,
    /// Calls in that body, by line and column.
    pub calls: &'static [(u32, u32, Callee)],
    /// Whether an output is accessed plainly because each thread has its own global x.
    pub needs_flat_grid: bool,
}

/// What a call is taken to be. None but the first two borrows its receiver mutably.
#[derive(Clone, Copy)]
pub enum Callee {
    /// The library's function of this name.
    Library(&'static str),
    /// The same, and one at which threads wait.
    Meeting {
        /// Its name, which a warp's and a block's may share.
        name: &'static str,
        /// Which of those it is.
        is_of_block: bool,
    },
    /// It does not ask which thread runs it, so a sweep need not set the position.
    Impersonal,
    /// Nor does it change anything, so the block can run it once for all.
    Uniform,
    /// Nor does it read what can change, so it can run again at any time.
    Pure,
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
    pub fn verdict(&self, calls: &Calls) -> Verdict {
        match self.claims.filter(|claims| !self.is_unfit && calls.bear_out(claims, &self.kept)) {
            Some(Claims { needs_flat_grid: true, .. }) => Verdict::InFlatGrids,
            Some(_) => Verdict::Always,
            None => Verdict::Never,
        }
    }
}

//! What the macro took for granted when it split a kernel.

/// What the macro, which sees only tokens, has assumed.
pub struct SplitAssumptions {
    /// How many calls in the kernel's own body wait for other threads.
    pub collectives: usize,
    /// Calls in that body, by line and column.
    pub calls: &'static [(u32, u32, AssumedCall)],
    /// Whether an output is accessed plainly because each thread has its own global x.
    pub needs_flat_grid: bool,
}

/// What a call is taken to be. None but the first two borrows its receiver mutably.
#[derive(Clone, Copy)]
pub enum AssumedCall {
    /// The library's function of this name.
    Library(&'static str),
    /// The same, and one at which threads wait.
    Collective {
        /// Its name, which a warp's and a block's may share.
        name: &'static str,
        /// Which of those it is.
        is_of_block: bool,
    },
    /// It does not ask which thread runs it, so a thread loop need not set the position.
    Impersonal,
    /// Nor does it change anything, so the block can run it once for all.
    Uniform,
    /// Nor does it read what can change, so it can run again at any time.
    Pure,
}

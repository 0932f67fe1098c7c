//! What `#[gpu_native]` says about a function.

/// A function's forms in the vendors' own languages.
#[allow(missing_docs)]
#[derive(Clone, Copy)]
pub struct Native {
    pub name: &'static str,
    pub parameters: &'static [&'static str],
    pub ptx: Option<&'static [PtxPiece]>,
    pub cuda: Option<&'static str>,
    pub hip: Option<&'static str>,
    /// The oldest `sm` number that the PTX or the CUDA is for.
    pub min_sm: u32,
    pub has_fallback: bool,
}

/// A stretch of inline PTX.
pub enum PtxPiece {
    /// What the user wrote.
    Text(&'static str),
    /// The registers of the result, for 0, or of a parameter. The second number picks one of them.
    Operand(usize, Option<usize>),
}

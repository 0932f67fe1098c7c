//! What `#[gpu_native]` says about a function.

use crate::vendor::Arch;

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

impl Native {
    /// Why a GPU, or for `None` the CPU, cannot run a function that has no fallback.
    pub(crate) fn obstacle(&self, arch: Option<&Arch>) -> Option<String> {
        let lack = match arch {
            None => "has no body in Rust: give it one".into(),
            Some(Arch::Gfx(_)) if self.hip.is_none() => {
                "has no form for AMD: give it `hip = \"…\"`, or a body in Rust".into()
            }
            Some(Arch::Sm { .. }) if self.ptx.is_none() && self.cuda.is_none() => {
                "has no form for NVIDIA: give it `ptx = \"…\"` or `cuda = \"…\"`, or a body in Rust"
                    .into()
            }
            Some(Arch::Sm { number, .. }) if *number < self.min_sm => {
                format!("needs sm_{} or later: give it a body in Rust for older GPUs", self.min_sm)
            }
            Some(_) => return None,
        };
        Some(format!("it calls `{}`, which {lack}", self.name))
    }
}

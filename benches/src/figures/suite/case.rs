//! What the suite knows of a kernel before it runs.

use benches::Result;
use benches::peer::Gpu;
use kernel_runtime::Kernel;

use super::problem::Contest;
use super::trial::Trial;

pub struct Case {
    /// Ours, with no parameter marked.
    pub kernel: fn() -> Kernel,
    /// The counterpart's source. Its kernel has the same name.
    pub cuda: &'static str,
    /// What one unit of its work is.
    pub unit: &'static str,
    pub kind: Kind,
    pub shapes: Shapes,
    /// Makes the data, and hands the problem to [`Trial::run`].
    pub pose: fn(&mut Trial) -> Result,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// It is bound by memory, and passes over its data once.
    Streaming {
        bytes_per_unit: usize,
    },
    /// Eager PyTorch needs a chain of kernels for it.
    Chain,
    Other,
}

pub struct Shapes {
    /// So little work that the launch is most of it.
    pub small: &'static [usize],
    /// Far past the caches, or long enough to fill the GPU many times.
    pub large: &'static [usize],
    /// Large, and no multiple of a block.
    pub odd: &'static [usize],
    /// A few blocks of `large`, for the interpreter. Loops turn about as often.
    pub traced: &'static [usize],
    /// For a rehearsal, with ragged edges.
    pub tiny: &'static [usize],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    Small,
    Large,
    Odd,
    Traced,
    Tiny,
}

impl Case {
    pub fn name(&self) -> &'static str {
        (self.kernel)().name()
    }

    pub fn shape(&self, size: Size) -> &'static [usize] {
        let Shapes { small, large, odd, traced, tiny } = self.shapes;
        [small, large, odd, traced, tiny][size as usize]
    }

    /// Sets the problem up at one size, and lets `judge` run its sides.
    pub fn hold<T>(
        &self,
        gpu: &Gpu,
        size: Size,
        mut judge: impl FnMut(&mut dyn Contest) -> Result<T>,
    ) -> Result<T> {
        let mut verdict = None;
        let mut keep =
            |contest: &mut dyn Contest| judge(contest).map(|found| verdict = Some(found));
        let outcome = (self.pose)(&mut Trial::new(gpu, self, size, &mut keep));
        outcome.map_err(|error| format!("{} at {:?}: {error}", self.name(), self.shape(size)))?;
        Ok(verdict.ok_or("the case posed no problem")?)
    }
}

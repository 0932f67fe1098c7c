//! How a kernel in CUDA C++ is launched.

use benches::Result;
use cudarc::driver::{CudaFunction, CudaSlice, CudaStream, LaunchConfig, PushKernelArg};

pub enum Argument<'a> {
    Input(&'a CudaSlice<u8>),
    Output,
    Word(u32),
}

pub fn int(value: usize) -> Argument<'static> {
    Argument::Word(i32::try_from(value).expect("the suite's sizes fit an `int`").cast_unsigned())
}

pub fn float(value: f32) -> Argument<'static> {
    Argument::Word(value.to_bits())
}

pub struct Counterpart<'a> {
    pub config: LaunchConfig,
    arguments: &'a [Argument<'a>],
}

impl<'a> Counterpart<'a> {
    pub fn new(grid: [usize; 2], block: [usize; 2], arguments: &'a [Argument<'a>]) -> Self {
        let [grid_dim, block_dim] = [grid, block].map(|[x, y]| (x as u32, y as u32, 1));
        Self { config: LaunchConfig { grid_dim, block_dim, shared_mem_bytes: 0 }, arguments }
    }

    /// With a thread for each point of `extent`.
    pub fn covering(extent: [usize; 2], block: [usize; 2], arguments: &'a [Argument<'a>]) -> Self {
        Self::new([0, 1].map(|axis| extent[axis].div_ceil(block[axis])), block, arguments)
    }

    pub fn with_shared_bytes(mut self, bytes: usize) -> Self {
        self.config.shared_mem_bytes = bytes as u32;
        self
    }

    pub fn launch(
        &self,
        stream: &CudaStream,
        function: &CudaFunction,
        output: &mut CudaSlice<u8>,
    ) -> Result {
        let (mut launch, mut output) = (stream.launch_builder(function), Some(output));
        for argument in self.arguments {
            match argument {
                Argument::Input(slice) => launch.arg(*slice),
                Argument::Output => launch.arg(output.take().ok_or("there is only one output")?),
                Argument::Word(word) => launch.arg(word),
            };
        }
        // SAFETY: each case lists its kernel's parameters, with the sizes of its own buffers.
        unsafe { launch.launch(self.config) }?;
        Ok(())
    }
}

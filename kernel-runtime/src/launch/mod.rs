//! Checks a launch, once for every backend, and hands it to its device.

mod arguments;
mod block;
mod chunks;
mod dynamic;
mod geometry;
pub mod lent;
pub mod literal;
mod parameter;
mod support;
mod target;
mod view;

pub use arguments::Arguments;
pub(crate) use arguments::{Access, MAX_BLOCK_BYTES, MAX_PARAMETER_ALIGN, Piece};
pub use block::{Block, BlockSize, with_shared_bytes};
pub use dynamic::Arg;
pub use geometry::{Cover, Extent, Grid, cover};
pub(crate) use geometry::{Geometry, Limits};
pub use lent::Lent;
pub use parameter::KernelParameter;
pub use target::Target;

use crate::backend::{Engine, checked, cpu};
use crate::{Backend, Error, ErrorKind, Kernel, Result};

use arguments::MAX_PIECES;
use geometry::GridSize;
use std::fmt::Display;

/// A kernel with its arguments, which is what calling a kernel returns. `launch!` runs it.
#[must_use = "calling a kernel does not run it: use `launch!(kernel, grid, block, (arguments))`"]
pub struct Call<A> {
    kernel: Kernel,
    values: A,
    send: for<'a> fn(&'a A, &mut Arguments<'a>),
}

impl<A> Call<A> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn new(kernel: Kernel, values: A, send: for<'a> fn(&'a A, &mut Arguments<'a>)) -> Self {
        Self { kernel, values, send }
    }
}

/// What `launch!` can run: a [`Call`], and nothing else.
#[diagnostic::on_unimplemented(
    message = "`launch!` was given something that is not a kernel",
    label = "not a kernel",
    note = "mark the function with `#[gpu_kernel]`"
)]
pub trait Launch {
    #[doc(hidden)]
    fn launch(grid: GridSize, block: BlockSize, target: Target<'_>, call: Self) -> Result<()>;
}

#[diagnostic::do_not_recommend]
impl<A> Launch for Call<A> {
    #[inline(always)]
    fn launch(grid: GridSize, block: BlockSize, target: Target<'_>, call: Self) -> Result<()> {
        let mut arguments = Arguments::new();
        (call.send)(&call.values, &mut arguments);
        submit(call.kernel, &grid, &block, &arguments, &target)
    }
}

fn submit(
    kernel: Kernel,
    grid: &GridSize,
    block: &BlockSize,
    arguments: &Arguments<'_>,
    target: &Target<'_>,
) -> Result<()> {
    if arguments.excess > 0 {
        let count = MAX_PIECES + arguments.excess;
        return Err(refuse(
            kernel,
            format_args!(
                "its arguments hold {count} buffers and values, and the limit is {MAX_PIECES}: \
                 gather the values in a struct that has no slices"
            ),
        ));
    }
    let device = target.choose_device(kernel, arguments)?;
    if arguments.block_bytes() > MAX_BLOCK_BYTES {
        let bytes = arguments.block_bytes();
        return Err(refuse(
            kernel,
            format_args!(
                "its arguments take {bytes} bytes, and the limit is {MAX_BLOCK_BYTES}: \
                 pass the large ones in a buffer"
            ),
        ));
    }
    let shared_bytes = support::shared_bytes(&device, kernel, block.shared_bytes)?;
    let geometry = Geometry::new(grid, &block.threads, shared_bytes, &device.0.limits)
        .map_err(|why| refuse(kernel, why))?;
    geometry.iter().try_for_each(|geometry| support::check_block(kernel, geometry.block))?;
    match (&device.0.engine, geometry) {
        (Engine::Cpu, Some(geometry)) if device.backend() == Backend::Checked => {
            checked::launch(kernel, geometry, device.warp_size(), arguments)
        }
        (Engine::Cpu, Some(geometry)) => {
            cpu::launch(kernel, geometry, device.warp_size(), arguments)
        }
        (Engine::Cpu, None) => Ok(()),
        (Engine::Gpu(context), Some(geometry)) => {
            context.launch(kernel, geometry, arguments, target.stream)
        }
        (Engine::Gpu(context), None) => context.check(),
    }
}

#[cold]
pub(crate) fn refuse(kernel: Kernel, why: impl Display) -> Error {
    let name = kernel.name();
    Error::new(ErrorKind::InvalidLaunch, format_args!("cannot launch kernel `{name}`: {why}"))
}

//! Checks a launch, once for every backend, and hands it to its device.

mod arguments;
mod automatic;
mod block;
mod chunks;
mod dynamic;
mod geometry;
pub mod lent;
pub mod literal;
mod parameter;
mod request;
mod sizes;
mod support;
mod target;
mod view;

pub use arguments::Arguments;
pub(crate) use arguments::{Access, AnyValue, MAX_BLOCK_BYTES, MAX_PARAMETER_ALIGN, Piece};
pub use block::{Block, BlockSize, auto_block, with_shared_bytes};
pub use dynamic::Arg;
pub use geometry::{Cover, Extent, Grid, cover};
pub(crate) use geometry::{Geometry, Limits};
pub use lent::Lent;
pub use parameter::KernelParameter;
pub(crate) use request::Request;
pub(crate) use sizes::Sizes;
pub use target::Target;

use crate::{Error, ErrorKind, Kernel, Result, Variant};

use geometry::GridSize;
use request::submit;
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

    #[doc(hidden)]
    fn variant(grid: GridSize, block: BlockSize, target: Target<'_>, call: Self)
    -> Result<Variant>;
}

#[diagnostic::do_not_recommend]
impl<A> Launch for Call<A> {
    #[inline(always)]
    fn launch(grid: GridSize, block: BlockSize, target: Target<'_>, call: Self) -> Result<()> {
        let mut arguments = Arguments::new();
        (call.send)(&call.values, &mut arguments);
        submit(call.kernel, &Sizes { grid, block }, &arguments, &target)
    }

    fn variant(
        grid: GridSize,
        block: BlockSize,
        target: Target<'_>,
        call: Self,
    ) -> Result<Variant> {
        let mut arguments = Arguments::new();
        (call.send)(&call.values, &mut arguments);
        request::variant(call.kernel, &Sizes { grid, block }, &arguments, &target)
    }
}

#[cold]
pub(crate) fn refuse(kernel: Kernel, why: impl Display) -> Error {
    let name = kernel.name();
    Error::new(ErrorKind::InvalidLaunch, format_args!("cannot launch kernel `{name}`: {why}"))
}

//! Checks a launch, once for every backend, and hands it to its device.

mod arguments;
mod automatic;
mod block;
pub mod call;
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
pub(crate) use arguments::{
    Access, AnyValue, MAX_BLOCK_BYTES, MAX_PARAMETER_ALIGN, MAX_PIECES, Piece,
};
pub use block::{Block, BlockSize, auto_block, with_shared_bytes};
pub use call::{Call, Launch};
pub use dynamic::Arg;
pub use geometry::{Cover, Domain, Extent, Grid, cover};
pub(crate) use geometry::{Geometry, Limits};
pub use lent::Lent;
pub use parameter::KernelParameter;
pub(crate) use request::Request;
pub(crate) use sizes::Sizes;
pub use target::Target;

use request::submit;

use crate::{Error, ErrorKind, Kernel};

use std::fmt::Display;

#[cold]
pub(crate) fn refuse(kernel: Kernel, why: impl Display) -> Error {
    let name = kernel.name();
    Error::new(ErrorKind::InvalidLaunch, format_args!("cannot launch kernel `{name}`: {why}"))
}

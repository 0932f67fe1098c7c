//! A launch without its types, and the checks that all backends share.

mod arguments;
mod automatic;
mod limits;
mod needs;
mod sizes;

pub use arguments::Arguments;
pub(crate) use arguments::{AnyValue, MAX_BLOCK_BYTES, MAX_PIECES, Piece, WORD};
pub(crate) use limits::Limits;
pub(crate) use needs::missing_form;
pub(crate) use sizes::Sizes;
pub use sizes::{Axes, BlockSize, GridSize};

use super::{Device, Kernel, Stream};
use crate::{Error, ErrorKind};
use kernel_compiler::abi::Geometry;
use std::fmt::Display;

/// A launch whose sizes have yet to be checked. Its arguments suit its device.
#[derive(Clone, Copy)]
pub(crate) struct UncheckedLaunch<'a> {
    pub kernel: Kernel,
    pub device: &'a Device,
    pub sizes: &'a Sizes,
    pub arguments: &'a Arguments<'a>,
    pub stream: Option<&'a Stream>,
}

/// A launch that has passed every check. Its grid is not empty.
#[derive(Clone, Copy)]
pub(crate) struct CheckedLaunch<'a> {
    pub kernel: Kernel,
    pub device: &'a Device,
    pub geometry: Geometry,
    pub arguments: &'a Arguments<'a>,
    pub stream: Option<&'a Stream>,
}

#[cold]
pub(crate) fn refuse(kernel: Kernel, why: impl Display) -> Error {
    let name = kernel.name();
    Error::new(ErrorKind::InvalidLaunch, format_args!("cannot launch kernel `{name}`: {why}"))
}

//! Launches whose arguments are checked at run time, against the kernel's metadata.

use super::{Access, Arguments, Block, Grid, Piece, refuse, submit};
use crate::kernel::{ParamKind, Shape};
use crate::{Buffer, Device, DeviceValue, Element, Kernel, Param, Result};
use std::fmt;

/// One argument of [`Kernel::launch`]: [`Arg::value`], or a `&Buffer` or `&mut Buffer` by `into`.
pub struct Arg<'a> {
    shape: Shape,
    piece: Piece<'a>,
}

impl<'a> Arg<'a> {
    /// An argument for a parameter of type `T`. Nothing converts it, so write `2.0_f32` for `f32`.
    pub fn value<T: DeviceValue>(value: &'a T) -> Self {
        Self { shape: Shape::of::<T>(ParamKind::Value), piece: Piece::Value(value) }
    }

    /// The piece to send for `param`, if the argument fits it.
    fn fit(&self, param: &Param) -> Option<Piece<'a>> {
        if self.shape.data != param.shape.data {
            return None;
        }
        match (self.piece, param.kind()) {
            (Piece::Buffer(storage, _), ParamKind::Slice) => {
                Some(Piece::Buffer(storage, Access::Read))
            }
            (piece, kind) => (kind == self.shape.kind).then_some(piece),
        }
    }
}

impl<'a, T: Element> From<&'a Buffer<T>> for Arg<'a> {
    fn from(buffer: &'a Buffer<T>) -> Self {
        let piece = Piece::Buffer(&buffer.storage, Access::Read);
        Self { shape: Shape::of::<T>(ParamKind::Slice), piece }
    }
}

impl<'a, T: Element> From<&'a mut Buffer<T>> for Arg<'a> {
    fn from(buffer: &'a mut Buffer<T>) -> Self {
        let piece = Piece::Buffer(&buffer.storage, Access::Write);
        Self { shape: Shape::of::<T>(ParamKind::MutSlice), piece }
    }
}

impl fmt::Debug for Arg<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Arg({})", self.shape)
    }
}

impl Kernel {
    /// Launches the kernel as `launch!` does, but checks the arguments at run time.
    ///
    /// # Errors
    /// Those of `launch!`; or the arguments do not fit; or the kernel is `unsafe`.
    pub fn launch(
        self,
        device: &Device,
        grid: impl Grid,
        block: impl Block,
        args: &mut [Arg<'_>],
    ) -> Result<()> {
        if self.is_unsafe() {
            return Err(refuse(self, "it is an `unsafe fn`, so it needs `Kernel::launch_unsafe`"));
        }
        // SAFETY: a safe kernel asks nothing of its caller.
        unsafe { self.launch_unsafe(device, grid, block, args) }
    }

    /// Like [`launch`](Self::launch), but the kernel may be an `unsafe fn`.
    ///
    /// # Safety
    /// The grid, the block and the arguments must meet the kernel's own conditions.
    ///
    /// # Errors
    /// Those of `launch!`; or the arguments do not fit.
    pub unsafe fn launch_unsafe(
        self,
        device: &Device,
        grid: impl Grid,
        block: impl Block,
        // It is `&mut` so that two threads cannot launch with one `&mut Buffer`.
        args: &mut [Arg<'_>],
    ) -> Result<()> {
        submit(self, &Grid::size(grid), &Block::size(block), &check(self, args)?, Some(device))
    }
}

fn check<'a>(kernel: Kernel, args: &[Arg<'a>]) -> Result<Arguments<'a>> {
    let params = kernel.params();
    if args.len() != params.len() {
        let (wanted, given) = (params.len(), args.len());
        let why = format!("`{kernel}` takes {wanted} arguments, but was given {given}");
        return Err(refuse(kernel, why));
    }
    let (mut arguments, mut mismatches) = (Arguments::new(), Vec::new());
    for (arg, param) in args.iter().zip(params) {
        match arg.fit(param) {
            Some(piece) => arguments.push(piece),
            None => mismatches.push(format!(
                "`{}` needs `{}`, but was given `{}`",
                param.name(),
                param.shape,
                arg.shape
            )),
        }
    }
    if mismatches.is_empty() { Ok(arguments) } else { Err(refuse(kernel, mismatches.join("; "))) }
}

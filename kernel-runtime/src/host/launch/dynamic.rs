//! Launches whose arguments are checked at run time, against the kernel's metadata.

use super::lent::{Lendable, Lent};
use super::{Block, Grid, Target, submit};
use crate::backend::{Access, Arguments, ParamType, Piece, Sizes, refuse};
use crate::{
    Buffer, DeviceSlice, DeviceValue, Element, Kernel, Param, ParamKind, PinnedBuffer, Result,
};
use std::fmt;

/// One argument of [`Kernel::launch`]: [`Arg::value`], [`Arg::none`], or by `into`, a reference to
/// a [`Buffer`], a [`DeviceSlice`] or a [`Lent`], which also serves as the `Some` of an optional one.
pub struct Arg<'a>(Option<(ParamType, Content<'a>)>);

#[derive(Clone, Copy)]
enum Content<'a> {
    Piece(Piece<'a>),
    Lent(&'a dyn AnyLent),
}

trait AnyLent: Sync {
    fn send<'a>(&'a self, to: &mut Arguments<'a>);
}

impl<S: Lendable<Fields = F>, F: Sync> AnyLent for Lent<S, F> {
    fn send<'a>(&'a self, to: &mut Arguments<'a>) {
        S::send_fields(&self.fields, to);
    }
}

impl<'a> Arg<'a> {
    /// An argument for a parameter of type `T`. Nothing converts it, so write `2.0_f32` for `f32`.
    pub fn value<T: DeviceValue>(value: &'a T) -> Self {
        Self(Some((ParamType::of::<T>(ParamKind::Value), Content::Piece(Piece::Value(value)))))
    }

    /// `None`, for any parameter that [is optional](Param::is_optional).
    pub fn none() -> Self {
        Self(None)
    }

    fn slice<T: Element>(slice: &'a DeviceSlice<T>, kind: ParamKind, access: Access) -> Self {
        let piece = Piece::Buffer(slice.span(), access, slice.len());
        Self(Some((ParamType::of::<T>(kind), Content::Piece(piece))))
    }

    /// Sends the argument, if it fits `param`.
    fn send(&self, param: &Param, to: &mut Arguments<'a>) -> Option<()> {
        if param.is_optional() {
            to.push_presence(self.0.is_some());
        }
        let Some((shape, content)) = self.0 else {
            return param.shape.skip.map(|skip| skip(to));
        };
        match (content, param.kind()) {
            _ if (shape.data)() != (param.shape.data)() => return None,
            (Content::Piece(Piece::Buffer(span, _, len)), ParamKind::Slice) => {
                to.push(Piece::Buffer(span, Access::Read, len));
            }
            (_, kind) if kind != shape.kind => return None,
            (Content::Piece(piece), _) => {
                if let Piece::Buffer(span, ..) = piece {
                    to.note_atomics(span, param.shape.atomics);
                }
                to.push(piece);
            }
            (Content::Lent(lent), _) => lent.send(to),
        }
        Some(())
    }

    fn type_name(&self) -> String {
        self.0.map_or_else(|| "None".into(), |(shape, _)| shape.to_string())
    }
}

macro_rules! from_slices {
    ($($holder:ident),*) => {$(
        impl<'a, T: Element> From<&'a $holder<T>> for Arg<'a> {
            fn from(slice: &'a $holder<T>) -> Self {
                Self::slice(slice, ParamKind::Slice, Access::Read)
            }
        }

        impl<'a, T: Element> From<&'a mut $holder<T>> for Arg<'a> {
            fn from(slice: &'a mut $holder<T>) -> Self {
                Self::slice(slice, ParamKind::MutSlice, Access::Write)
            }
        }
    )*};
}
from_slices!(Buffer, DeviceSlice, PinnedBuffer);

/// One that holds an output is not `Copy`, and needs `&mut`.
impl<'a, S: Lendable<Fields = F>, F: Copy + Sync> From<&'a Lent<S, F>> for Arg<'a> {
    fn from(lent: &'a Lent<S, F>) -> Self {
        Self(Some((ParamType::of_lent::<S>(S::IS_MUTABLE), Content::Lent(lent))))
    }
}

impl<'a, S: Lendable<Fields = F>, F: Sync> From<&'a mut Lent<S, F>> for Arg<'a> {
    fn from(lent: &'a mut Lent<S, F>) -> Self {
        Self(Some((ParamType::of_lent::<S>(S::IS_MUTABLE), Content::Lent(lent))))
    }
}

impl fmt::Debug for Arg<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Arg({})", self.type_name())
    }
}

impl Kernel {
    /// Launches the kernel as `launch!` does, but checks the arguments at run time. It runs `on` a
    /// `&Device` or a `&Stream`.
    ///
    /// # Errors
    /// Those of `launch!`; or the arguments do not fit; or the kernel is `unsafe`.
    pub fn launch<'t>(
        self,
        on: impl Into<Target<'t>>,
        grid: impl Grid,
        block: impl Block,
        args: &mut [Arg<'_>],
    ) -> Result<()> {
        if self.is_unsafe() {
            return Err(refuse(self, "it is an `unsafe fn`, so it needs `Kernel::launch_unsafe`"));
        }
        // SAFETY: a safe kernel asks nothing of its caller.
        unsafe { self.launch_unsafe(on, grid, block, args) }
    }

    /// Like [`launch`](Self::launch), but the kernel may be an `unsafe fn`.
    ///
    /// # Safety
    /// The grid, the block and the arguments must meet the kernel's own conditions.
    ///
    /// # Errors
    /// Those of `launch!`; or the arguments do not fit.
    pub unsafe fn launch_unsafe<'t>(
        self,
        on: impl Into<Target<'t>>,
        grid: impl Grid,
        block: impl Block,
        // It is `&mut` so that two threads cannot launch with one `&mut Buffer`.
        args: &mut [Arg<'_>],
    ) -> Result<()> {
        let mut arguments = Arguments::new();
        send_all(self, args, &mut arguments)?;
        let sizes = Sizes { grid: Grid::size(grid), block: Block::size(block) };
        submit::submit(self, &sizes, &arguments, &on.into())
    }
}

fn send_all<'a>(kernel: Kernel, args: &[Arg<'a>], to: &mut Arguments<'a>) -> Result<()> {
    let params = kernel.params();
    if args.len() != params.len() {
        let (wanted, given) = (params.len(), args.len());
        let why = format!("`{kernel}` takes {wanted} arguments, but was given {given}");
        return Err(refuse(kernel, why));
    }
    let mut mismatches = Vec::new();
    for (arg, param) in args.iter().zip(params) {
        if arg.send(param, to).is_none() {
            let (name, wanted, given) = (param.name(), param.shape, arg.type_name());
            mismatches.push(format!("`{name}` needs `{wanted}`, but was given `{given}`"));
        }
    }
    if mismatches.is_empty() { Ok(()) } else { Err(refuse(kernel, mismatches.join("; "))) }
}

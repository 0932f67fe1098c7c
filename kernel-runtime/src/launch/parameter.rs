//! How one parameter travels from the host to a kernel's body.

use super::{Access, Arguments, Piece};
use crate::backend::cpu::CpuArguments;
use crate::kernel::{ParamKind, Shape};
use crate::{Buffer, DeviceCell, DeviceValue, Element};

/// The type of a kernel's parameter, as its body sees it: a [`DeviceValue`], `&[T]`, or the
/// `&[DeviceCell<T>]` that stands for `&mut [T]`. `Host` is what `launch!` passes for it.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot take a parameter of this type",
    label = "cannot be sent to a device",
    note = "a kernel takes numbers, arrays and `Copy` types marked `#[gpu_device]`, \
            and `&[T]` or `&mut [T]` whose elements are also `bytemuck::Pod`"
)]
pub trait KernelParameter<'a, Host>: Copy {
    #[doc(hidden)]
    const SHAPE: Shape;

    /// Adds the values and buffers that make it up, in the order of the C++ parameters.
    #[doc(hidden)]
    fn send<'h>(host: &'h Host, to: &mut Arguments<'h>);

    /// Takes the same pieces back, on the CPU backend.
    #[doc(hidden)]
    fn receive(from: &mut CpuArguments<'a>) -> Self;
}

#[diagnostic::do_not_recommend]
impl<'a, T: DeviceValue> KernelParameter<'a, T> for T {
    const SHAPE: Shape = Shape::of::<T>(ParamKind::Value);

    #[inline(always)]
    fn send<'h>(host: &'h T, to: &mut Arguments<'h>) {
        to.push(Piece::Value(host));
    }

    fn receive(from: &mut CpuArguments<'a>) -> T {
        from.value()
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Element> KernelParameter<'a, &Buffer<T>> for &'a [T] {
    const SHAPE: Shape = Shape::of::<T>(ParamKind::Slice);

    #[inline(always)]
    fn send<'h>(host: &'h &Buffer<T>, to: &mut Arguments<'h>) {
        to.push(Piece::Buffer(&host.storage, Access::Read));
    }

    fn receive(from: &mut CpuArguments<'a>) -> Self {
        from.slice()
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Element> KernelParameter<'a, &mut Buffer<T>> for &'a [DeviceCell<T>] {
    const SHAPE: Shape = Shape::of::<T>(ParamKind::MutSlice);

    #[inline(always)]
    fn send<'h>(host: &'h &mut Buffer<T>, to: &mut Arguments<'h>) {
        to.push(Piece::Buffer(&host.storage, Access::Write));
    }

    fn receive(from: &mut CpuArguments<'a>) -> Self {
        from.cells()
    }
}

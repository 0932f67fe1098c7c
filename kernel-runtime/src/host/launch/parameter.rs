//! How one parameter travels from the host to a kernel's body.

use super::lent::{Lent, Receive};
use crate::backend::{Access, Arguments, CpuArguments, ParamType, Piece};
use crate::describe::{DeviceType, TypeHole};
use crate::{Atomic, AtomicNumber, DeviceCell, DeviceSlice, DeviceValue, Element, ParamKind};
use kernel_compiler::AtomicKinds;

/// The type of a kernel's parameter, as its body sees it. `Host` is what `launch!` passes for it.
///
/// It is a [`DeviceValue`], `&[T]`, the `&[DeviceCell<T>]` that stands for `&mut [T]`,
/// `&[Atomic<T>]`, a view, a struct of these, or an `Option` of any of them.
///
/// # Safety
/// No other crate can implement it, since its hidden items state a layout.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot take a parameter of this type",
    label = "cannot be sent to a device",
    note = "a kernel takes numbers, arrays and `Copy` types marked `#[gpu_device]`, \
            and `&[T]` or `&mut [T]` whose elements are also `Pod`, \
            or `&[Atomic<T>]` of 32- or 64-bit numbers",
    note = "a marked struct with one lifetime may also hold `&[T]`, views, and for an output \
            `&[DeviceCell<T>]` in place of `&mut [T]`"
)]
pub unsafe trait KernelParameter<'a, Host>: Sized {
    #[doc(hidden)]
    const SHAPE: ParamType;

    #[doc(hidden)]
    const DESCRIBE: TypeHole;

    /// Adds the values and buffers that make it up, in the order of the C++ parameters.
    #[doc(hidden)]
    fn send<'h>(host: &'h Host, to: &mut Arguments<'h>);

    /// Leaves the room that those pieces would take empty.
    #[doc(hidden)]
    fn skip(to: &mut Arguments<'_>);

    /// Takes the same pieces back, on the CPU backend.
    #[doc(hidden)]
    fn receive(from: &mut CpuArguments<'a>) -> Self;

    /// A copy for one thread. A struct of slices need not be `Copy`.
    #[doc(hidden)]
    fn duplicate(&self) -> Self;
}

#[diagnostic::do_not_recommend]
// SAFETY: the pieces are those of the type that it describes.
unsafe impl<'a, T: DeviceValue> KernelParameter<'a, T> for T {
    const SHAPE: ParamType = ParamType::of::<T>(ParamKind::Value);
    const DESCRIBE: TypeHole = T::describe;

    #[inline(always)]
    fn send<'h>(host: &'h T, to: &mut Arguments<'h>) {
        to.push(Piece::Value(host));
    }

    #[inline(always)]
    fn skip(to: &mut Arguments<'_>) {
        to.skip_value::<T>();
    }

    fn receive(from: &mut CpuArguments<'a>) -> T {
        from.value()
    }

    #[inline(always)]
    fn duplicate(&self) -> T {
        *self
    }
}

macro_rules! slice {
    ($bound:ident, $type:ty, $host:ty, $kind:ident, $access:ident, $receive:ident, $atomics:expr) => {
        #[diagnostic::do_not_recommend]
        // SAFETY: the pieces are those of the type that it describes.
        unsafe impl<'a, 'b, T: $bound> KernelParameter<'a, $host> for $type {
            const SHAPE: ParamType =
                ParamType::of_elements::<T>(ParamKind::$kind).holding($atomics);
            const DESCRIBE: TypeHole = Self::describe;

            #[inline(always)]
            fn send<'h>(host: &'h $host, to: &mut Arguments<'h>) {
                to.note_atomics(host.span(), $atomics);
                to.push(Piece::Buffer(host.span(), Access::$access, host.len()));
            }

            #[inline(always)]
            fn skip(to: &mut Arguments<'_>) {
                to.skip_buffer();
            }

            fn receive(from: &mut CpuArguments<'a>) -> Self {
                from.$receive()
            }

            #[inline(always)]
            fn duplicate(&self) -> Self {
                self
            }
        }
    };
}
slice!(Element, &'a [T], &'b DeviceSlice<T>, Slice, Read, slice, AtomicKinds::NONE);
slice!(
    Element,
    &'a [DeviceCell<T>],
    &'b mut DeviceSlice<T>,
    MutSlice,
    Write,
    cells,
    AtomicKinds::NONE
);
slice!(
    AtomicNumber,
    &'a [Atomic<T>],
    &'b mut DeviceSlice<T>,
    MutSlice,
    Write,
    atomics,
    AtomicKinds::of(T::IS_INTEGER)
);

#[diagnostic::do_not_recommend]
// SAFETY: it takes the pieces that were sent.
unsafe impl<'a, S: Receive<'a, Fields = F>, F> KernelParameter<'a, Lent<S, F>> for S {
    const SHAPE: ParamType = ParamType::of_lent::<S>(S::IS_MUTABLE);
    const DESCRIBE: TypeHole = S::describe;

    #[inline(always)]
    fn send<'h>(host: &'h Lent<S, F>, to: &mut Arguments<'h>) {
        S::send_fields(&host.fields, to);
    }

    #[inline(always)]
    fn skip(to: &mut Arguments<'_>) {
        S::skip_fields(to);
    }

    fn receive(from: &mut CpuArguments<'a>) -> S {
        S::receive_fields(from)
    }

    #[inline(always)]
    fn duplicate(&self) -> S {
        self.duplicate_fields()
    }
}

// One impl for every `Option` of a parameter would overlap with that of values.
macro_rules! optional {
    ([$($generics:tt)*] $type:ty, $host:ty) => {
        #[diagnostic::do_not_recommend]
        // SAFETY: the pieces are those of the type that it describes.
        unsafe impl<'a, $($generics)*> KernelParameter<'a, Option<$host>> for Option<$type> {
            const SHAPE: ParamType = <$type as KernelParameter<'a, $host>>::SHAPE
                .optional(<$type as KernelParameter<'a, $host>>::skip);
            const DESCRIBE: TypeHole = Self::describe;

            #[inline(always)]
            fn send<'h>(host: &'h Option<$host>, to: &mut Arguments<'h>) {
                to.push_presence(host.is_some());
                match host {
                    Some(host) => <$type as KernelParameter<'a, $host>>::send(host, to),
                    None => <$type as KernelParameter<'a, $host>>::skip(to),
                }
            }

            #[inline(always)]
            fn skip(to: &mut Arguments<'_>) {
                to.skip_value::<u32>();
                <$type as KernelParameter<'a, $host>>::skip(to);
            }

            fn receive(from: &mut CpuArguments<'a>) -> Self {
                let is_present = from.value::<u32>() == 1;
                is_present.then(|| <$type as KernelParameter<'a, $host>>::receive(from))
            }

            #[inline(always)]
            fn duplicate(&self) -> Self {
                self.as_ref().map(<$type as KernelParameter<'a, $host>>::duplicate)
            }
        }
    };
}
optional!(['b, T: Element] &'a [T], &'b DeviceSlice<T>);
optional!(['b, T: Element] &'a [DeviceCell<T>], &'b mut DeviceSlice<T>);
optional!(['b, T: AtomicNumber] &'a [Atomic<T>], &'b mut DeviceSlice<T>);
optional!([S: Receive<'a, Fields = F>, F] S, Lent<S, F>);

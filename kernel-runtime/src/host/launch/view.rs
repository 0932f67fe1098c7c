//! Views of buffers, as a launch's arguments.

use super::KernelParameter;
use super::lent::{Lendable, Lent, Receive};
use crate::backend::{Arguments, CpuArguments};
use crate::device_lib::check_shape;
use crate::{DeviceCell, DeviceSlice, Element, Result, View};

impl<T: Element> DeviceSlice<T> {
    /// The argument for a [`View2`](crate::View2) of `(rows, columns)`, or for a
    /// [`View3`](crate::View3) of `(layers, rows, columns)`.
    ///
    /// # Errors
    /// If the shape does not have exactly as many elements as the buffer.
    pub fn view<const N: usize>(
        &self,
        shape: impl Into<[usize; N]>,
    ) -> Result<Lent<View<'_, T, N>>> {
        Ok(Lent::new((check_shape(shape.into(), self.len())?, self)))
    }

    /// Like [`view`](Self::view), for a [`ViewMut2`](crate::ViewMut2) or a
    /// [`ViewMut3`](crate::ViewMut3).
    ///
    /// # Errors
    /// If the shape does not have exactly as many elements as the buffer.
    pub fn view_mut<const N: usize>(
        &mut self,
        shape: impl Into<[usize; N]>,
    ) -> Result<Lent<View<'_, DeviceCell<T>, N>>> {
        Ok(Lent::new((check_shape(shape.into(), self.len())?, self)))
    }
}

macro_rules! view {
    ($element:ty, $host:ty) => {
        #[diagnostic::do_not_recommend]
        // SAFETY: the pieces are its fields, in order.
        unsafe impl<'a, T: Element, const N: usize> Lendable for View<'a, $element, N> {
            type Fields = ([usize; N], $host);
            const IS_MUTABLE: bool =
                <&[$element] as KernelParameter<'_, $host>>::SHAPE.is_mutable();

            #[inline(always)]
            fn send_fields<'h>((extents, buffer): &'h Self::Fields, to: &mut Arguments<'h>) {
                <[usize; N]>::send(extents, to);
                <&[$element]>::send(buffer, to);
            }

            #[inline(always)]
            fn skip_fields(to: &mut Arguments<'_>) {
                to.skip_value::<[usize; N]>();
                to.skip_buffer();
            }

            #[inline(always)]
            fn duplicate_fields(&self) -> Self {
                *self
            }
        }

        #[diagnostic::do_not_recommend]
        // SAFETY: it takes the pieces that were sent.
        unsafe impl<'a, T: Element, const N: usize> Receive<'a> for View<'a, $element, N> {
            fn receive_fields(from: &mut CpuArguments<'a>) -> Self {
                let extents: [usize; N] = from.value();
                let elements = <&[$element] as KernelParameter<'a, $host>>::receive(from);
                Self::new(elements, extents).expect("the shape was checked against the buffer")
            }
        }
    };
}
view!(T, &'a DeviceSlice<T>);
view!(DeviceCell<T>, &'a mut DeviceSlice<T>);

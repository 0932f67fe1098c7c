//! Which vectors exist, and their layout.

use super::Vector;
use crate::describe::{Datum, DeviceType, Facts, Joiner, Shape, Shaped, made_of, plain_record};
use crate::device_lib::cell::{access, stored_as};
use crate::{DeviceCell, DeviceValue, Element};
use bytemuck::{Pod, Zeroable};
use half::{bf16, f16};
use kernel_macros::gpu_library;

/// A number of which `N` make a [`Vector`].
///
/// # Safety
/// The size and the alignment of `Whole` are both the size of `[Self; N]`.
#[diagnostic::on_unimplemented(
    message = "there is no vector of {N} `{Self}`",
    label = "not a vector's size",
    note = "a vector holds two or more numbers in 4, 8 or 16 bytes, as `Vector<f32, 4>` and `Vector<f16, 8>` do"
)]
pub unsafe trait Lane<const N: usize>: Element {
    #[doc(hidden)]
    type Whole: Pod + Send + Sync;
}

macro_rules! lanes {
    ($($($type:ty)* => $counts:tt;)*) => { $($(lanes!(@one $type $counts);)*)* };
    (@one $type:ty { $($count:literal: $whole:ty),* }) => {$(
        const _: () = assert!(align_of::<$whole>() == size_of::<[$type; $count]>());
        // SAFETY: that was just asserted, and an integer's alignment is at most its size.
        unsafe impl Lane<$count> for $type {
            type Whole = $whole;
        }
    )*};
}
lanes! {
    u8 i8 => { 4: u32, 8: u64, 16: u128 };
    u16 i16 f16 bf16 => { 2: u32, 4: u64, 8: u128 };
    u32 i32 f32 => { 2: u64, 4: u128 };
    u64 i64 f64 => { 2: u128 };
}

// SAFETY: it holds only its lanes, which are `Pod` and fill it, as `Lane` promises.
unsafe impl<T: Lane<N>, const N: usize> Zeroable for Vector<T, N> {}
// SAFETY: as above.
unsafe impl<T: Lane<N>, const N: usize> Pod for Vector<T, N> {}

#[diagnostic::do_not_recommend]
// SAFETY: a GPU builds its values from these parts alone.
unsafe impl<T: Lane<N>, const N: usize> Shaped for Vector<T, N> {
    const OFFSETS: &'static [usize] = &[0];

    fn shape(facts: &mut Facts) -> Shape {
        let mut shape = plain_record("Vector", vec![("lanes", <[T; N]>::describe(facts))]);
        if let Shape::Record(record) = &mut shape {
            record.align = align_of::<Self>();
        }
        shape
    }

    fn split(&self, facts: &Facts) -> Option<Datum> {
        (self.lanes,).split(facts)
    }

    fn join(datum: &Datum, joiner: &Joiner) -> Option<Self> {
        Shaped::join(datum, joiner).map(|(lanes,)| Self::new(lanes))
    }
}

made_of!([T: Lane<N>, const N: usize] Vector<T, N>);

#[diagnostic::do_not_recommend]
// SAFETY: that is how a GPU lays out the type that it describes.
unsafe impl<T: Lane<N>, const N: usize> DeviceValue for Vector<T, N> {
    const SIZE: usize = size_of::<Self>();
    const ALIGN: usize = align_of::<Self>();

    #[inline]
    fn encode(&self, bytes: &mut [u8]) {
        self.lanes.encode(bytes);
    }
}

stored_as!([T: Lane<N>, const N: usize] Vector<T, N>: [T; N]);

#[gpu_library(real)]
#[inline]
#[intrinsic(VectorLanes)]
#[describes(DeviceCell<[T; N]>)]
pub(super) fn cells<T: Lane<N>, const N: usize>(
    cell: &DeviceCell<Vector<T, N>>,
) -> &DeviceCell<[T; N]> {
    access::at(cell, 0)
}

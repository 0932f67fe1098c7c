//! Values that can be a kernel's arguments, and their form on a GPU.

use super::Element;
use crate::describe::{DeviceType, for_tuples};
use std::marker::PhantomData;

/// A type whose values can be kernel arguments.
///
/// It is implemented for numbers, `bool` and `char`; for arrays, tuples, `Option`s and `Result`s
/// of such values; and for each `Copy` type marked `#[gpu_device]` that holds no reference.
///
/// # Safety
/// Only `#[gpu_device]` can implement it, since its hidden items state a layout.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed to a kernel by value",
    label = "not a device value",
    note = "a struct or enum of your own needs `#[gpu_device]` and `#[derive(Clone, Copy)]`, and may hold no reference"
)]
pub unsafe trait DeviceValue: DeviceType + Copy + Send + Sync + 'static {
    /// Its size on a GPU.
    #[doc(hidden)]
    const SIZE: usize;
    /// Its alignment on a GPU.
    #[doc(hidden)]
    const ALIGN: usize;
    /// Writes the GPU's form of the value to the first `SIZE` bytes.
    #[doc(hidden)]
    fn encode(&self, bytes: &mut [u8]);
}

/// `Pod`, in the words that `#[derive(Pod)]` wants for a field that is not.
///
/// # Safety
/// The type is `Pod`. As a supertrait, that would be what the error names.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field of a `Pod` struct",
    label = "not `Pod`",
    note = "any bits must be a value, so use `u8` or `u32` for a `bool`, a `char` or an enum, and derive `Pod` for a struct"
)]
pub unsafe trait PodField: Copy + 'static {}

#[diagnostic::do_not_recommend]
// SAFETY: that is the bound.
unsafe impl<T: bytemuck::Pod> PodField for T {}

/// Tells the macros that a bound on the trait hides no method, as a marked trait's constant does.
#[doc(hidden)]
#[allow(non_upper_case_globals)]
pub const DeviceValue: bool = true;

/// The size and alignment of a struct on a GPU.
pub struct StructLayout {
    /// In bytes.
    pub size: usize,
    /// In bytes.
    pub align: usize,
}

impl StructLayout {
    /// From the least alignment that is asked for, and each member's size and alignment.
    pub const fn new(mut align: usize, mut members: &[(usize, usize)]) -> Self {
        let mut size = 0_usize;
        while let [(member_size, member_align), rest @ ..] = members {
            size = size.next_multiple_of(*member_align) + *member_size;
            align = if *member_align > align { *member_align } else { align };
            members = rest;
        }
        Self { size: size.next_multiple_of(align), align }
    }
}

/// One field of a buffer's element.
pub struct FieldLayout {
    offset: usize,
    size: usize,
    align: usize,
    has_gpu_layout: bool,
}

impl FieldLayout {
    /// A `T` that rustc puts at `offset`.
    pub const fn of<T: Element>(offset: usize) -> Self {
        Self { offset, size: T::SIZE, align: T::ALIGN, has_gpu_layout: T::HAS_GPU_LAYOUT }
    }
}

/// Whether rustc gives `T` the size, the alignment and the offsets that a GPU does.
pub const fn has_gpu_layout<T: DeviceValue>(mut fields: &[FieldLayout]) -> bool {
    let mut end = 0_usize;
    while let [field, rest @ ..] = fields {
        end = end.next_multiple_of(field.align);
        if field.size > 0 && (!field.has_gpu_layout || field.offset != end) {
            return false;
        }
        end += field.size;
        fields = rest;
    }
    size_of::<T>() == T::SIZE && (T::SIZE == 0 || align_of::<T>() == T::ALIGN)
}

/// Writes the members of a struct, one after another.
pub struct Encoder<'a> {
    bytes: &'a mut [u8],
    end: usize,
}

impl<'a> Encoder<'a> {
    /// Starts a `T`. Its padding, and the fields of its other variants, are zero.
    #[inline]
    pub fn new<T: DeviceValue>(bytes: &'a mut [u8]) -> Self {
        bytes[..T::SIZE].fill(0);
        Self { bytes, end: 0 }
    }

    /// Passes over members, given the size and the alignment of each.
    #[inline]
    pub fn skip(&mut self, members: &[(usize, usize)]) {
        for (size, align) in members {
            self.end = self.end.next_multiple_of(*align) + size;
        }
    }

    /// Writes the whole of an enum whose tag is its discriminant.
    #[inline]
    pub fn put_discriminant<T: DeviceValue>(&mut self, discriminant: i128) {
        self.bytes[..T::SIZE].copy_from_slice(&discriminant.to_le_bytes()[..T::SIZE]);
    }

    /// Writes a member.
    #[inline]
    pub fn put<T: DeviceValue>(&mut self, member: &T) {
        self.skip(&[(T::SIZE, T::ALIGN)]);
        let start = self.end - T::SIZE;
        member.encode(&mut self.bytes[start..]);
    }
}

macro_rules! scalars {
    ($($type:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        // SAFETY: that is how a GPU lays out the type that it describes.
        unsafe impl DeviceValue for $type {
            const SIZE: usize = size_of::<Self>();
            const ALIGN: usize = size_of::<Self>();

            #[inline]
            fn encode(&self, bytes: &mut [u8]) {
                bytes[..Self::SIZE].copy_from_slice(bytemuck::bytes_of(self));
            }
        }
    )*};
}
scalars!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64, bool, char);

#[diagnostic::do_not_recommend]
// SAFETY: that is how a GPU lays out the type that it describes.
unsafe impl<T: DeviceValue, const N: usize> DeviceValue for [T; N] {
    const SIZE: usize = N * T::SIZE;
    const ALIGN: usize = T::ALIGN;

    #[inline]
    fn encode(&self, bytes: &mut [u8]) {
        for (index, element) in self.iter().enumerate() {
            element.encode(&mut bytes[index * T::SIZE..]);
        }
    }
}

#[diagnostic::do_not_recommend]
// SAFETY: that is how a GPU lays out the type that it describes.
unsafe impl<T: ?Sized + Send + Sync + 'static> DeviceValue for PhantomData<T> {
    const SIZE: usize = 0;
    const ALIGN: usize = 1;

    fn encode(&self, _: &mut [u8]) {}
}

macro_rules! tuple {
    ($($index:tt: $type:ident)*) => {
        #[diagnostic::do_not_recommend]
        // SAFETY: that is how a GPU lays out the type that it describes.
        unsafe impl<$($type: DeviceValue),*> DeviceValue for ($($type,)*) {
            const SIZE: usize = StructLayout::new(1, &[$(($type::SIZE, $type::ALIGN)),*]).size;
            const ALIGN: usize = StructLayout::new(1, &[$(($type::SIZE, $type::ALIGN)),*]).align;

            #[inline]
            fn encode(&self, bytes: &mut [u8]) {
                let _encoder = &mut Encoder::new::<Self>(bytes);
                $(_encoder.put(&self.$index);)*
            }
        }
    };
}
for_tuples!(tuple);

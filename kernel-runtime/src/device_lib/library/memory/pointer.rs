//! The methods of raw pointers. A pointer to a slice has only those that take it apart.

use crate::device_lib::library::missing::missing_twins;
use bytemuck::Pod;
use kernel_macros::gpu_library;
use std::ptr;

/// The traits that hold them.
pub mod twins {
    pub use super::{
        ConstPointerTwins as _, ConstSlicePointerTwins as _, MissingConstPointerTwins as _,
        MissingMutPointerTwins as _, MutPointerTwins as _, MutSlicePointerTwins as _,
    };
}

/// The methods that both kinds of pointer have, and then `$own`.
macro_rules! pointer {
    (*$kind:tt: $thin:ident $slice:ident $missing:ident { $($own:tt)* }) => {
        #[gpu_library($thin)]
        impl<T> *$kind T {
            #[intrinsic(IsNull)]
            fn is_null(self) -> bool;

            #[intrinsic(Cast)]
            fn cast<U>(self) -> *$kind U;

            #[intrinsic(Cast)]
            fn addr(self) -> usize;

            #[intrinsic(PointerAdd)]
            unsafe fn add(self, count: usize) -> Self;

            #[intrinsic(PointerSub)]
            unsafe fn sub(self, count: usize) -> Self;

            #[intrinsic(PointerAdd)]
            unsafe fn offset(self, count: isize) -> Self;

            #[intrinsic(ByteAdd)]
            unsafe fn byte_add(self, count: usize) -> Self;

            #[intrinsic(ByteSub)]
            unsafe fn byte_sub(self, count: usize) -> Self;

            #[intrinsic(ByteAdd)]
            unsafe fn byte_offset(self, count: isize) -> Self;

            #[intrinsic(WrappingPointerAdd)]
            fn wrapping_add(self, count: usize) -> Self;

            #[intrinsic(WrappingPointerSub)]
            fn wrapping_sub(self, count: usize) -> Self;

            #[intrinsic(WrappingPointerAdd)]
            fn wrapping_offset(self, count: isize) -> Self;

            #[intrinsic(Distance)]
            unsafe fn offset_from(self, origin: *const T) -> isize;

            #[intrinsic(Distance)]
            unsafe fn offset_from_unsigned(self, origin: *const T) -> usize;

            #[intrinsic(ByteDistance)]
            unsafe fn byte_offset_from<U>(self, origin: *const U) -> isize;

            fn is_aligned(self) -> bool {
                self.addr() % const { align_of::<T>() } == 0
            }

            unsafe fn as_ref<'a>(self) -> Option<&'a T> {
                if self.is_null() { None } else { Some(&*self) }
            }

            unsafe fn as_ref_unchecked<'a>(self) -> &'a T {
                &*self
            }

            unsafe fn read(self) -> T {
                *self
            }

            unsafe fn read_unaligned(self) -> T {
                ptr::read_unaligned(self)
            }

            unsafe fn read_volatile(self) -> T {
                ptr::read_volatile(self)
            }

            unsafe fn copy_to(self, target: *mut T, count: usize) {
                ptr::copy(self, target, count);
            }

            unsafe fn copy_to_nonoverlapping(self, target: *mut T, count: usize) {
                ptr::copy_nonoverlapping(self, target, count);
            }

            $($own)*
        }

        #[gpu_library($slice)]
        impl<T> *$kind [T] {
            #[intrinsic(SliceLen)]
            fn len(self) -> usize;

            #[intrinsic(SliceIsEmpty)]
            fn is_empty(self) -> bool;

            #[intrinsic(SlicePointer)]
            fn cast<U>(self) -> *$kind U;
        }

        missing_twins!($missing: Sized for [T: ?Sized] *$kind T {
            (self): drop_in_place_on_gpu expose_provenance_on_gpu as_array_on_gpu
                as_mut_array_on_gpu;
            (self, _: impl Sized): align_offset_on_gpu byte_offset_from_unsigned_on_gpu
                map_addr_on_gpu with_addr_on_gpu wrapping_byte_add_on_gpu
                wrapping_byte_offset_on_gpu wrapping_byte_sub_on_gpu;
        });
    };
}

pointer!(*const: ConstPointerTwins ConstSlicePointerTwins MissingConstPointerTwins {
    #[intrinsic(Same)]
    fn cast_mut(self) -> *mut T;
});

pointer!(*mut: MutPointerTwins MutSlicePointerTwins MissingMutPointerTwins {
    #[intrinsic(Same)]
    fn cast_const(self) -> *const T;

    unsafe fn as_mut<'a>(self) -> Option<&'a mut T> {
        if self.is_null() { None } else { Some(&mut *self) }
    }

    unsafe fn as_mut_unchecked<'a>(self) -> &'a mut T {
        &mut *self
    }

    unsafe fn write(self, value: T) {
        *self = value;
    }

    unsafe fn write_unaligned(self, value: T) {
        ptr::write_unaligned(self, value);
    }

    unsafe fn write_volatile(self, value: T) {
        ptr::write_volatile(self, value);
    }

    unsafe fn write_bytes(self, byte: u8, count: usize) where T: Pod {
        ptr::write_bytes(self, byte, count);
    }

    unsafe fn replace(self, value: T) -> T {
        ptr::replace(self, value)
    }

    unsafe fn swap(self, other: Self) {
        ptr::swap(self, other);
    }

    unsafe fn copy_from(self, source: *const T, count: usize) {
        ptr::copy(source, self, count);
    }

    unsafe fn copy_from_nonoverlapping(self, source: *const T, count: usize) {
        ptr::copy_nonoverlapping(source, self, count);
    }
});

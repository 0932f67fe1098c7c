//! Memory that many threads write.

pub mod access;
mod checks;
mod copies;
mod methods;
pub mod plain;
mod read_slice;

pub use read_slice::ReadSlice;

use super::DeviceValue;
use crate::DeviceCell;
use crate::describe::{DeviceType, Facts, name};
use crate::executor::checked::{self, Site};
use kernel_macros::gpu_library;
use std::any::TypeId;
use std::marker::PhantomData;
use std::ops::Deref;
use std::panic::Location;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, AtomicUsize};

/// A type that buffers and a kernel's slices can hold.
///
/// It is implemented for numbers, for arrays of elements, and for each `#[repr(C)]` struct of
/// elements that is marked `#[gpu_device]` and derives [`Pod`](derive@crate::Pod).
///
/// # Safety
/// Only `#[gpu_device]` can implement it, since its hidden items state a layout.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an element of a kernel's slice",
    label = "not an element type",
    note = "a struct of your own needs `#[gpu_device]`, `#[repr(C)]` and `#[derive(Clone, Copy, kernel_runtime::Pod)]`",
    note = "racing threads can leave any bits in an element, so use `u8` or `u32` for a `bool`, a `char` or an enum"
)]
pub unsafe trait Element: DeviceValue + bytemuck::Pod {
    /// Whether its bytes mean the same on a GPU.
    #[doc(hidden)]
    const HAS_GPU_LAYOUT: bool = super::value::has_gpu_layout::<Self>(&[]);
    /// Reads a cell on the CPU, one scalar at a time, since racing accesses may not differ in size.
    #[doc(hidden)]
    fn load(cell: &DeviceCell<Self>, site: Site) -> Self;
    /// Writes a cell in the same way.
    #[doc(hidden)]
    fn store(cell: &DeviceCell<Self>, value: Self, site: Site);
}

/// Tells the macros that a bound on the trait hides no method, as a marked trait's constant does.
#[doc(hidden)]
#[allow(non_upper_case_globals)]
pub const Element: bool = true;

// SAFETY: every access is a relaxed atomic on one scalar, unless a split kernel has shown that no
// other OS thread touches the cell. Any bits are a valid element.
unsafe impl<T: Element> Sync for DeviceCell<T> {}

#[gpu_library(real)]
impl<T: Element> DeviceCell<T> {
    /// Reads the element.
    #[inline]
    #[track_caller]
    #[intrinsic(CellGet)]
    pub fn get(&self) -> T {
        T::load(self, Location::caller())
    }

    /// Writes the element.
    #[inline]
    #[track_caller]
    #[intrinsic(CellSet)]
    pub fn set(&self, value: T) {
        T::store(self, value, Location::caller());
    }

    /// Replaces the element with what `change` makes of it. This is a read and a write, not atomic.
    #[inline]
    #[track_caller]
    pub fn update(&self, change: impl FnOnce(T) -> T) {
        self.set(change(self.get()));
    }
}

impl<T: Element> DeviceCell<T> {
    #[inline]
    pub(crate) fn raw(&self) -> *mut T {
        self.0.get()
    }

    /// Views memory that the host has to itself as cells, so that it can call a helper that takes them.
    pub fn from_mut_slice(elements: &mut [T]) -> &[Self] {
        // SAFETY: a cell has its element's layout, and the borrow keeps all other access away.
        unsafe { std::slice::from_raw_parts(elements.as_mut_ptr().cast(), elements.len()) }
    }
}

impl<T, const N: usize> Deref for DeviceCell<[T; N]> {
    type Target = [DeviceCell<T>];

    #[inline]
    fn deref(&self) -> &Self::Target {
        // SAFETY: a cell of an array has the layout of an array of cells.
        unsafe { std::slice::from_raw_parts(self.0.get().cast(), N) }
    }
}

macro_rules! formats_as_its_element {
    ($($trait:ident)*) => {$(
        impl<T: Element + std::fmt::$trait> std::fmt::$trait for DeviceCell<T> {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::$trait::fmt(&self.get(), formatter)
            }
        }
    )*};
}
formats_as_its_element!(Debug Display Binary Octal LowerHex UpperHex LowerExp UpperExp);

#[diagnostic::do_not_recommend]
// SAFETY: it describes each type that it holds.
unsafe impl<T: DeviceType> DeviceType for DeviceCell<T> {
    fn describe(facts: &mut Facts) -> TypeId {
        T::describe(facts);
        name::<Self>(facts)
    }
}

macro_rules! scalars {
    ($($atomic:ident: $($type:ty),*;)*) => {$($(
        // SAFETY: each scalar in a cell is accessed as one atomic.
        unsafe impl Element for $type {
            #[inline]
            fn load(cell: &DeviceCell<Self>, site: Site) -> Self {
                if checked::is_on() {
                    checked::read(cell.0.get().addr(), size_of::<Self>(), false, site);
                }
                // SAFETY: the cell is live and aligned, and every access to it is such an atomic.
                bytemuck::cast(unsafe { $atomic::from_ptr(cell.0.get().cast()) }.load(Relaxed))
            }

            #[inline]
            fn store(cell: &DeviceCell<Self>, value: Self, site: Site) {
                // SAFETY: as in `load`.
                let atomic = unsafe { $atomic::from_ptr(cell.0.get().cast()) };
                let bits = bytemuck::cast(value);
                if checked::is_on() {
                    checked::write(cell.0.get().addr(), size_of::<Self>(), atomic.load(Relaxed) == bits, site);
                    atomic.store(bits, Relaxed);
                } else {
                    atomic.store(bits, Relaxed);
                    // SAFETY: it was off, which the optimiser forgets at each store.
                    unsafe { checked::assume_off() };
                }
            }
        }
    )*)*};
}
scalars! {
    AtomicU8: u8, i8;
    AtomicU16: u16, i16;
    AtomicU32: u32, i32, f32;
    AtomicU64: u64, i64, f64;
    AtomicUsize: usize, isize;
}

/// `stored_as!([generics] Type: Stored)` makes an element of a type that has the bytes of another.
macro_rules! stored_as {
    ([$($generics:tt)*] $type:ty: $stored:ty) => {
        // SAFETY: each scalar in a cell is accessed as one atomic.
        unsafe impl<$($generics)*> Element for $type {
            #[inline]
            fn load(cell: &DeviceCell<Self>, site: access::Site) -> Self {
                bytemuck::cast(<$stored>::load(access::at(cell, 0), site))
            }

            #[inline]
            fn store(cell: &DeviceCell<Self>, value: Self, site: access::Site) {
                <$stored>::store(access::at(cell, 0), bytemuck::cast(value), site);
            }
        }
    };
}
pub(super) use stored_as;

stored_as!([] u128: [u64; 2]);
stored_as!([] i128: [u64; 2]);

// SAFETY: each scalar in a cell is accessed as one atomic.
unsafe impl<T: Element, const N: usize> Element for [T; N] {
    const HAS_GPU_LAYOUT: bool = T::HAS_GPU_LAYOUT;

    #[inline]
    fn load(cell: &DeviceCell<Self>, site: Site) -> Self {
        std::array::from_fn(|index| T::load(&cell[index], site))
    }

    #[inline]
    fn store(cell: &DeviceCell<Self>, value: Self, site: Site) {
        cell.iter().zip(value).for_each(|(cell, value)| T::store(cell, value, site));
    }
}

// SAFETY: each scalar in a cell is accessed as one atomic.
unsafe impl<T: ?Sized + Send + Sync + 'static> Element for PhantomData<T> {
    fn load(_: &DeviceCell<Self>, _: Site) -> Self {
        Self
    }

    fn store(_: &DeviceCell<Self>, _: Self, _: Site) {}
}

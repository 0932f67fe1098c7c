//! Memory that the threads of a block share.

use crate::describe::{DeviceType, Need, conjure};
use crate::{Atomic, AtomicNumber, DeviceCell, Element, executor};
use kernel_compiler::abi::SHARED_ALIGN;
use kernel_macros::gpu_library;

/// Fast memory that all the threads of a block share: `shared!([T; N])`, or `shared!([T])`.
///
/// It gives a slice of [`DeviceCell`]s, which is indexed like a kernel's `&mut [T]`, or of atomics
/// if `T` is `Atomic<_>`. `T` may itself be an array. Each `shared!` in the source is one array for
/// each block, however often it runs, and each instance of a generic function has its own.
///
/// It starts with unspecified values. Put a [`sync_threads`](crate::sync_threads) between one
/// thread's write and another's read.
///
/// `shared!([T])` takes its size from `shared_bytes = n` in [`launch!`](crate::launch). A kernel
/// can have only one of those, which `split_at` divides.
///
/// ```
/// use kernel_runtime::prelude::*;
///
/// #[gpu_kernel]
/// fn reverse(values: &mut [u32]) {
///     let mut staged = shared!([u32; 4]);
///     let me = thread_idx().x;
///     staged[me] = values[me];
///     sync_threads();
///     values[me] = staged[3 - me];
/// }
///
/// let mut values = Device::best()?.upload(&[1_u32, 2, 3, 4])?;
/// launch!(reverse, 1, 4, (&mut values,))?;
/// assert_eq!(values.to_vec()?, [4, 3, 2, 1]);
/// # Ok::<(), kernel_runtime::Error>(())
/// ```
///
/// # Panics
/// Outside a launch.
#[macro_export]
macro_rules! shared {
    // Each closure has a type of its own, which tells one array from another.
    ([$element:ty; $len:expr] $(,)?) => {
        $crate::__private::shared::array::<$element, _>(|| const { $len })
    };
    ([$element:ty] $(,)?) => {
        $crate::__private::shared::dynamic::<$element, _>(|| ())
    };
    ($($other:tt)*) => {
        ::core::compile_error!(
            "`shared!` takes the type of an array or a slice: write `shared!([f32; 256])`, \
             `shared!([f32; 1])` for one value, or `shared!([f32])` for a size that the launch sets"
        )
    };
}

/// A type that [`shared!`](crate::shared) can hold: an [`Element`], or an atomic.
///
/// # Safety
/// `Cell` is laid out as `Plain`, and is accessed only as a `DeviceCell<Plain>` is: by atomic
/// operations on each of its scalars.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an element of shared memory",
    label = "not an element type",
    note = "use a number, an `Atomic`, an array of either, or a `#[repr(C)]` struct that a buffer could hold",
    note = "racing threads can leave any bits in an element, so use `u8` or `u32` for a `bool`, a `char` or an enum"
)]
pub unsafe trait SharedElement {
    /// What threads see of it.
    type Cell: DeviceType + Sync + 'static;
    #[doc(hidden)]
    type Plain: Element;
}

// SAFETY: the cell is that very `DeviceCell`.
#[diagnostic::do_not_recommend]
unsafe impl<T: Element> SharedElement for T {
    type Cell = DeviceCell<T>;
    type Plain = T;
}

macro_rules! atomics {
    ($([$($len:ident)*] $cell:ty, $plain:ty;)*) => {$(
        // SAFETY: an atomic is its number, and every access to it is an atomic one of that size.
        #[diagnostic::do_not_recommend]
        unsafe impl<T: AtomicNumber, $(const $len: usize),*> SharedElement for $cell {
            type Cell = Self;
            type Plain = $plain;
        }
    )*};
}
atomics! {
    [] Atomic<T>, T;
    [N] [Atomic<T>; N], [T; N];
    [N M] [[Atomic<T>; N]; M], [[T; N]; M];
}

/// `shared!([T; N])`, where `len` gives `N`.
#[gpu_library(real)]
#[inline]
#[track_caller]
#[needs(need_of_array::<T::Plain, Site>())]
#[describes(&'static [T::Cell])]
#[intrinsic(SharedArray)]
pub fn array<T: SharedElement, Site: Fn() -> usize + Copy>(len: Site) -> &'static [T::Cell] {
    view::<T>(executor::shared_array(typeid::of::<Site>(), len(), len()))
}

/// `shared!([T])`
#[gpu_library(real)]
#[inline]
#[track_caller]
#[needs(Need::DynamicShared { site: typeid::of::<Site>() })]
#[describes(&'static [T::Cell])]
#[intrinsic(SharedRest)]
pub fn dynamic<T: SharedElement, Site>(_site: Site) -> &'static [T::Cell] {
    let size = const { assert_sized(size_of::<T::Plain>()) };
    let (len, most) = (executor::dynamic_shared_bytes() / size, executor::MAX_SHARED_BYTES / size);
    view::<T>(executor::shared_array(typeid::of::<Site>(), len, most))
}

const fn assert_sized(size: usize) -> usize {
    assert!(size > 0, "the elements of `shared!([T])` cannot be empty");
    size
}

#[inline]
fn view<T: SharedElement>(cells: &'static [DeviceCell<T::Plain>]) -> &'static [T::Cell] {
    const {
        let fits = align_of::<T::Plain>() <= SHARED_ALIGN;
        assert!(fits, "an element of shared memory cannot be aligned to more than 16 bytes");
    }
    // SAFETY: that is the contract of `SharedElement`.
    unsafe { std::slice::from_raw_parts(cells.as_ptr().cast(), cells.len()) }
}

/// An array of `T`, whose site is a closure that gives its length.
fn need_of_array<T, Site: Fn() -> usize + Copy>() -> Need {
    let len = conjure::<Site>()();
    Need::Shared { site: typeid::of::<Site>(), len, bytes: size_of::<T>().saturating_mul(len) }
}

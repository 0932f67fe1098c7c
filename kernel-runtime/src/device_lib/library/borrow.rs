//! `AsRef` and `AsMut`.

use kernel_macros::gpu_library;

#[gpu_library]
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be borrowed as `{T}` in GPU code",
    label = "the impl that this uses is not marked",
    note = "put `#[gpu_device]` above the `impl AsRef`"
)]
pub trait AsRefTwin<T: ?Sized>: AsRef<T> {
    fn as_ref(&self) -> &T;
}

#[gpu_library]
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be borrowed mutably as `{T}` in GPU code",
    label = "the impl that this uses is not marked",
    note = "put `#[gpu_device]` above the `impl AsMut`"
)]
pub trait AsMutTwin<T: ?Sized>: AsMut<T> {
    fn as_mut(&mut self) -> &mut T;
}

#[gpu_library]
impl<T: ?Sized + AsRef<U>, U: ?Sized> AsRef<U> for &T {
    fn as_ref(&self) -> &U {
        <T as AsRef<U>>::as_ref(*self)
    }
}

#[gpu_library]
impl<T: ?Sized + AsRef<U>, U: ?Sized> AsRef<U> for &mut T {
    fn as_ref(&self) -> &U {
        <T as AsRef<U>>::as_ref(*self)
    }
}

#[gpu_library]
impl<T: ?Sized + AsMut<U>, U: ?Sized> AsMut<U> for &mut T {
    fn as_mut(&mut self) -> &mut U {
        <T as AsMut<U>>::as_mut(*self)
    }
}

macro_rules! sequences {
    ($($type:ty $(where $len:ident)?),*) => {$(
        #[gpu_library]
        impl<T $(, const $len: usize)?> AsRef<[T]> for $type {
            fn as_ref(&self) -> &[T] {
                self
            }
        }

        #[gpu_library]
        impl<T $(, const $len: usize)?> AsMut<[T]> for $type {
            fn as_mut(&mut self) -> &mut [T] {
                self
            }
        }
    )*};
}
sequences!([T], [T; N] where N);

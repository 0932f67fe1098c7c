//! What the macros write to catch an unmarked inherent method that hides a trait's method.

use super::Module;
use super::lookup::Absent;
use super::probe::any;

/// Stands beside each marked inherent method.
pub struct Marked;

/// What is found where a [`Marked`] is not.
pub struct Unmarked;

impl Marked {
    /// The method's name.
    pub const fn name(self, name: &str) -> &str {
        name
    }

    /// A value with no methods of its own.
    pub fn sample<T: ?Sized>(self) -> &'static mut Absent {
        any()
    }
}

impl Unmarked {
    /// No method's name.
    pub const fn name(self, _: &str) -> &str {
        ""
    }

    /// A value to look the method up on.
    pub fn sample<T: ?Sized>(self) -> &'static mut T {
        any()
    }
}

/// Only [`Absent`].
#[diagnostic::on_unimplemented(
    message = "the type has a method of its own with this name, which is not marked",
    label = "Rust calls that method in place of this one, and GPU code could not",
    note = "put `#[gpu_device]` on the type's own `impl` block, or rename the trait's method"
)]
pub trait NotHidden {}

#[diagnostic::do_not_recommend]
impl NotHidden for Absent {}

/// Reports an unmarked method that hides a trait's.
pub fn is_not_hidden(_: impl NotHidden) {}

/// Has no impl. An inherent item under this bound is never found, but clashes with any other of its
/// name, since this crate might add the impl. rustc then prints the trait's name.
#[allow(non_camel_case_types)]
pub trait ItHidesATraitsMethod_PutGpuDeviceOnItsImpl<'any> {}

/// A user's struct or enum, or a reference to one.
pub trait OwnType {
    /// Where it is defined.
    const HOME: Module;
    /// Names that rustc has confirmed to be no unmarked inherent item's.
    const FREE_NAMES: &'static [&'static str];
}

impl<T: OwnType> OwnType for &T {
    const HOME: Module = T::HOME;
    const FREE_NAMES: &'static [&'static str] = T::FREE_NAMES;
}

impl<T: OwnType> OwnType for &mut T {
    const HOME: Module = T::HOME;
    const FREE_NAMES: &'static [&'static str] = T::FREE_NAMES;
}

/// Calls `hiding!` once rustc has expanded every macro that it can without this one.
///
/// rustc puts off a macro whose name is not yet defined. Each `$name` must be new.
#[doc(hidden)]
#[macro_export]
macro_rules! __expand_later {
    ($name:ident $($input:tt)*) => {
        const _: () = {
            $name! { $($input)* }
            $crate::__expand_later!(@define $name);
        };
    };
    (@define $name:ident) => {
        use $crate::__private::hiding::hiding as $name;
    };
}
pub use __expand_later as later;
pub use kernel_macros::hiding;

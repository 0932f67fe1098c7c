//! The macros that turn a table into typed calls and constants.

use std::mem::transmute_copy;
use std::ops::Index;

use libloading::Library;

use super::Status;
use crate::Vendor;

/// One row of a table: CUDA's value, then HIP's.
#[derive(Clone, Copy)]
pub struct PerVendor<T>(pub [T; 2]);

impl<T> Index<Vendor> for PerVendor<T> {
    type Output = T;

    fn index(&self, vendor: Vendor) -> &T {
        &self.0[vendor as usize]
    }
}

/// The outcome of calling a symbol.
#[must_use]
#[derive(Clone, Copy)]
pub struct Call<T = Status> {
    pub symbol: &'static str,
    /// `None` if the library lacks the symbol.
    pub returned: Option<T>,
}

impl Call {
    #[inline]
    pub fn succeeded(self) -> bool {
        self.returned == Some(0)
    }
}

/// A function that a library may lack, which matters only once it is called.
pub(super) struct Symbol<F> {
    pub name: &'static str,
    pub function: Option<F>,
}

type AnyFunction = unsafe extern "C" fn();

/// Apart from [`Symbol::find`], so that it is compiled once and not for each signature.
#[inline(never)]
fn address(library: &Library, name: Option<&str>) -> Option<AnyFunction> {
    // SAFETY: it is not called under this type.
    unsafe { library.get(name?.as_bytes()) }.ok().map(|function| *function)
}

impl<F: Copy> Symbol<F> {
    /// # Safety
    /// `F` is the symbol's type, and the library outlives every call.
    pub unsafe fn find(library: &Library, name: Option<&'static str>) -> Self {
        const { assert!(size_of::<F>() == size_of::<AnyFunction>()) };
        // SAFETY: the caller's promise.
        let function = address(library, name).map(|found| unsafe { transmute_copy(&found) });
        Self { name: name.unwrap_or_default(), function }
    }
}

/// A cell of a table, where `_` means that this vendor has no such thing.
macro_rules! cell {
    (_) => {
        None
    };
    ($name:ident) => {
        Some(stringify!($name))
    };
}

/// Declares a struct with one `unsafe` method for each row. A method's contract is its vendor's.
macro_rules! symbols {
    ($(#[$doc:meta])* $table:ident {$(
        $method:ident = $cuda:tt | $hip:tt ($($arg:ident: $type:ty),*) -> $returns:ty;
    )*}) => {
        $(#[$doc])*
        pub struct $table {
            $($method: super::table::Symbol<unsafe extern "C" fn($($type),*) -> $returns>,)*
        }

        impl $table {
            /// # Safety
            /// `library` is this vendor's library of this kind, and outlives every call.
            pub unsafe fn bind(vendor: crate::Vendor, library: &libloading::Library) -> Self {
                Self {$(
                    $method: {
                        let name = super::PerVendor([cell!($cuda), cell!($hip)])[vendor];
                        // SAFETY: the row has the type that the vendor's header declares.
                        unsafe { super::table::Symbol::find(library, name) }
                    },
                )*}
            }

            $(
                #[inline]
                #[allow(clippy::too_many_arguments)]
                pub unsafe fn $method(&self, $($arg: $type),*) -> super::Call<$returns> {
                    // SAFETY: the caller keeps the vendor's contract.
                    let returned = self.$method.function.map(|call| unsafe { call($($arg),*) });
                    super::Call { symbol: self.$method.name, returned }
                }
            )*

            #[cfg(test)]
            pub(super) const ROWS: &[super::table::SymbolRow] = &[$(super::table::SymbolRow {
                names: super::PerVendor([cell!($cuda), cell!($hip)]),
                parameters: &[$(stringify!($type)),*],
                returns: stringify!($returns),
            }),*];
        }
    };
}

/// Declares constants that each vendor has, then those of CUDA alone.
macro_rules! constants {
    (
        both {$($name:ident: $type:ty = $cuda:ident $cuda_value:literal | $hip:ident $hip_value:literal;)*}
        cuda {$($only:ident: $only_type:ty = $only_value:literal;)*}
    ) => {
        $(pub const $name: super::PerVendor<$type> =
            super::PerVendor([$cuda_value, $hip_value]);)*
        $(pub const $only: $only_type = $only_value;)*

        #[cfg(test)]
        pub(super) const CONSTANTS: super::PerVendor<&[(&str, i64)]> = super::PerVendor([
            &[$((stringify!($cuda), $cuda_value),)* $((stringify!($only), $only_value),)*],
            &[$((stringify!($hip), $hip_value),)*],
        ]);
    };
}

#[cfg(test)]
pub(super) struct SymbolRow {
    pub names: PerVendor<Option<&'static str>>,
    pub parameters: &'static [&'static str],
    pub returns: &'static str,
}

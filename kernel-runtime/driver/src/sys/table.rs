//! The macros that turn a table into typed calls and constants.

use super::Status;
use crate::Vendor;
use libloading::Library;
use std::ops::Index;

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
pub(super) struct Symbol {
    pub name: &'static str,
    /// Its row has its real type.
    pub function: Option<AnyFunction>,
}

pub(super) type AnyFunction = unsafe extern "C" fn();

impl Symbol {
    #[inline(never)]
    pub fn find(library: &Library, name: Option<&'static str>) -> Self {
        // SAFETY: it is not called under this type.
        let found = name.and_then(|name| unsafe { library.get(name.as_bytes()) }.ok());
        Self { name: name.unwrap_or_default(), function: found.map(|function| *function) }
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
            $($method: super::table::Symbol,)*
        }

        impl $table {
            /// # Safety
            /// `library` is this vendor's library of this kind, and outlives every call.
            pub unsafe fn bind(vendor: crate::Vendor, library: &libloading::Library) -> Self {
                Self {$(
                    $method: {
                        let name = super::PerVendor([cell!($cuda), cell!($hip)])[vendor];
                        super::table::Symbol::find(library, name)
                    },
                )*}
            }

            $(
                #[inline]
                #[allow(clippy::too_many_arguments)]
                pub unsafe fn $method(&self, $($arg: $type),*) -> super::Call<$returns> {
                    type Typed = unsafe extern "C" fn($($type),*) -> $returns;
                    // SAFETY: the row has the type that the vendor's header declares, and the caller
                    // keeps the vendor's contract.
                    let returned = self.$method.function.map(|call| unsafe {
                        std::mem::transmute::<super::table::AnyFunction, Typed>(call)($($arg),*)
                    });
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

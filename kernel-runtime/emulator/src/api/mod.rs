//! The exported symbols, with the signatures that the vendors' headers give them.
//!
//! Handles and device pointers are declared as `u64`, which is passed as a pointer is.

mod compiler;
mod control;
mod device;
mod graph;
mod launch;
mod memory;
mod pool;
mod stream;

use std::ffi::{CStr, c_char};

use crate::error::*;

/// Exports each body under its CUDA name, its HIP name or both. `$layer` is the module whose `call`
/// counts the call and lends the body its state.
macro_rules! exports {
    ($layer:ident; $(
        $($vendor:ident $symbol:ident),+: fn $parameters:tt |$state:pat_param| $body:block
    )*) => {
        $($($crate::api::exports!(@one $layer $vendor $symbol $parameters $state, $body);)+)*
    };
    (
        @one $layer:ident $vendor:ident $symbol:ident
        ($($name:ident: $type:ty),* $(,)?) $state:pat, $body:block
    ) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $symbol($($name: $type),*) -> i32 {
            $crate::$layer::call($crate::Vendor::$vendor, stringify!($symbol), |$state| $body)
        }
    };
}
use exports;

/// A place for a result. Only C callers make one, and they promise that it is null or writable.
#[repr(transparent)]
struct Out<T>(*mut T);

impl<T: Copy> Out<T> {
    fn set(&self, value: T) -> Result {
        self.set_all(&[value])
    }

    /// For a place that the vendor documents as an array of this length.
    fn set_all(&self, values: &[T]) -> Result {
        require!(!self.0.is_null(), INVALID_VALUE, "the pointer for a result is null");
        // SAFETY: the C caller's promise.
        unsafe { self.0.copy_from(values.as_ptr(), values.len()) };
        Ok(())
    }
}

/// A string. Only C callers make one, and they promise that it is null or ends in a zero.
#[repr(transparent)]
struct Text(*const c_char);

impl Text {
    fn get(&self) -> Option<String> {
        // SAFETY: the C caller's promise.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_string_lossy().into())
    }
}

fn check_flags(flags: u32, known: u32) -> Result {
    require!(flags & !known == 0, INVALID_VALUE, "unknown flags in {flags:#x}");
    Ok(())
}

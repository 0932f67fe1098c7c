//! The vendors' symbols and constants, as their headers declare them.
//!
//! CUDA and HIP give most calls the same shape, so a table has one row for each call and one
//! column for each vendor. `headers` checks every cell against the real headers.

#[macro_use]
mod table;

pub(super) mod comgr;
pub(super) mod compiler;
pub(super) mod driver;
#[cfg(test)]
mod headers;
pub(super) mod nodes;

use std::ffi::{CStr, c_char, c_int};

pub(super) use table::{Call, PerVendor};

/// What nearly every call returns. Zero is success.
pub(super) type Status = c_int;

/// The text in a buffer that a library filled, up to the first NUL.
pub(super) fn text_in(buffer: &[u8]) -> String {
    String::from_utf8_lossy(buffer.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}

/// Copies a string that a library owns.
///
/// # Safety
/// `text` is null or points to a NUL-terminated string.
pub(super) unsafe fn text_at(text: *const c_char) -> Option<String> {
    // SAFETY: the caller vouches for a pointer that is not null.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned())
}

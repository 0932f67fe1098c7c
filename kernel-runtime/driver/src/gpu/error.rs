//! A driver call that failed.

use std::fmt;
use std::sync::Arc;

use super::Driver;
use crate::Vendor;
use crate::sys::driver::*;
use crate::sys::{Call, Status, text_at};

/// A driver call that failed, in the vendor's own words.
#[derive(Clone, Debug)]
pub struct DriverError {
    vendor: Vendor,
    /// `None` if the driver lacks the function.
    status: Option<Status>,
    message: Arc<str>,
}

impl DriverError {
    #[cold]
    pub(super) fn new(driver: &Driver, call: Call) -> Self {
        let Call { symbol, returned: status } = call;
        let message = match status {
            Some(status) => format!("{symbol} failed with {}", describe(&driver.api, status)),
            None => format!("the driver has no {symbol}; update the driver"),
        };
        Self { vendor: driver.vendor, status, message: message.into() }
    }

    /// For a call that was not made, since its stream is being captured.
    pub(super) fn captured(vendor: Vendor) -> Self {
        let message = "the stream that it needs is being captured".into();
        Self { vendor, status: Some(FIRST_CAPTURE_ERROR[vendor]), message }
    }

    pub(super) fn status(&self) -> Option<Status> {
        self.status
    }

    /// Whether memory ran out. Everything else still works.
    pub fn is_out_of_memory(&self) -> bool {
        self.status == Some(OUT_OF_MEMORY[self.vendor])
    }

    /// Whether other code's capture of a stream is in the way. Nothing was done, or waited for.
    pub fn is_from_capture(&self) -> bool {
        let all = FIRST_CAPTURE_ERROR[self.vendor]..=LAST_CAPTURE_ERROR[self.vendor];
        self.status.is_some_and(|status| all.contains(&status))
    }

    /// Whether the driver lacks the function, or cannot do that on this GPU.
    pub fn is_unsupported(&self) -> bool {
        self.status.is_none_or(|status| status == NOT_SUPPORTED[self.vendor])
    }

    /// Whether the driver would not take the values that it was given.
    pub fn is_refusal(&self) -> bool {
        self.status == Some(INVALID_VALUE[self.vendor]) || self.is_unsupported()
    }

    /// Whether the context is lost with all of its memory, so that every later call fails too.
    pub fn is_sticky(&self) -> bool {
        let on_both = [BAD_ECC, ILLEGAL_ADDRESS, TIMEOUT, DESTROYED, ASSERT, LAUNCH_FAILED];
        let on_cuda = [
            CUDA_ERROR_CONTAINED,
            CUDA_ERROR_HARDWARE_STACK_ERROR,
            CUDA_ERROR_ILLEGAL_INSTRUCTION,
            CUDA_ERROR_MISALIGNED_ADDRESS,
            CUDA_ERROR_INVALID_ADDRESS_SPACE,
            CUDA_ERROR_INVALID_PC,
            CUDA_ERROR_TENSOR_MEMORY_LEAK,
            CUDA_ERROR_MPS_CLIENT_TERMINATED,
            CUDA_ERROR_EXTERNAL_DEVICE,
        ];
        self.status.is_some_and(|status| {
            on_both.iter().any(|error| error[self.vendor] == status)
                || (self.vendor == Vendor::Cuda && on_cuda.contains(&status))
        })
    }
}

fn describe(api: &DriverApi, status: Status) -> String {
    let (mut name, mut text) = (std::ptr::null(), std::ptr::null());
    // SAFETY: each call stores a static string or, if it fails, leaves null.
    let (name, text) = unsafe {
        let _ = (api.error_name(status, &mut name), api.error_text(status, &mut text));
        (text_at(name), text_at(text))
    };
    let name = name.unwrap_or_else(|| format!("error {status}"));
    text.map(|text| format!("{name} ({text})")).unwrap_or(name)
}

impl fmt::Display for DriverError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for DriverError {}

//! The drivers' status codes, which CUDA and HIP number alike.

use std::ffi::CStr;

use crate::Vendor;

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

/// A call's failure.
pub(crate) struct Error {
    pub code: i32,
    /// Set when the caller broke a rule, as opposed to meeting a condition such as a full memory.
    pub misuse: Option<String>,
}

impl From<i32> for Error {
    fn from(code: i32) -> Self {
        Self { code, misuse: None }
    }
}

pub(crate) fn misuse(code: i32, reason: impl Into<String>) -> Error {
    Error { code, misuse: Some(reason.into()) }
}

/// Returns a misuse unless the condition holds.
macro_rules! require {
    ($condition:expr, $code:expr, $($reason:tt)*) => {
        if !$condition {
            return Err($crate::error::misuse($code, format!($($reason)*)));
        }
    };
}
pub(crate) use require;

pub(crate) const INVALID_VALUE: i32 = 1;
pub(crate) const OUT_OF_MEMORY: i32 = 2;
pub(crate) const NOT_INITIALIZED: i32 = 3;
pub(crate) const STUB_LIBRARY: i32 = 34;
pub(crate) const NO_DEVICE: i32 = 100;
pub(crate) const INVALID_DEVICE: i32 = 101;
pub(crate) const INVALID_IMAGE: i32 = 200;
pub(crate) const INVALID_CONTEXT: i32 = 201;
pub(crate) const NO_BINARY_FOR_GPU: i32 = 209;
pub(crate) const INVALID_PTX: i32 = 218;
pub(crate) const UNSUPPORTED_PTX_VERSION: i32 = 222;
pub(crate) const INVALID_HANDLE: i32 = 400;
pub(crate) const ILLEGAL_STATE: i32 = 401;
pub(crate) const NOT_FOUND: i32 = 500;
pub(crate) const NOT_READY: i32 = 600;
pub(crate) const ILLEGAL_ADDRESS: i32 = 700;
pub(crate) const OUT_OF_RESOURCES: i32 = 701;
pub(crate) const LAUNCH_FAILED: i32 = 719;
pub(crate) const NOT_SUPPORTED: i32 = 801;
pub(crate) const CAPTURE_UNSUPPORTED: i32 = 900;
pub(crate) const CAPTURE_INVALIDATED: i32 = 901;
pub(crate) const CAPTURE_IMPLICIT: i32 = 906;
pub(crate) const CAPTURE_WRONG_THREAD: i32 = 908;
pub(crate) const UNKNOWN: i32 = 999;

/// Whether the context is lost for good after this error.
pub(crate) fn is_sticky(code: i32) -> bool {
    matches!(code, 700 | 702 | 710 | 714..=719)
}

/// The name that the vendor's header gives to a code.
pub(crate) fn name(vendor: Vendor, code: i32) -> Option<&'static CStr> {
    let (cuda, hip) = match code {
        0 => (c"CUDA_SUCCESS", Some(c"hipSuccess")),
        INVALID_VALUE => (c"CUDA_ERROR_INVALID_VALUE", Some(c"hipErrorInvalidValue")),
        OUT_OF_MEMORY => (c"CUDA_ERROR_OUT_OF_MEMORY", Some(c"hipErrorOutOfMemory")),
        NOT_INITIALIZED => (c"CUDA_ERROR_NOT_INITIALIZED", Some(c"hipErrorNotInitialized")),
        4 => (c"CUDA_ERROR_DEINITIALIZED", Some(c"hipErrorDeinitialized")),
        STUB_LIBRARY => (c"CUDA_ERROR_STUB_LIBRARY", None),
        NO_DEVICE => (c"CUDA_ERROR_NO_DEVICE", Some(c"hipErrorNoDevice")),
        INVALID_DEVICE => (c"CUDA_ERROR_INVALID_DEVICE", Some(c"hipErrorInvalidDevice")),
        INVALID_IMAGE => (c"CUDA_ERROR_INVALID_IMAGE", Some(c"hipErrorInvalidImage")),
        INVALID_CONTEXT => (c"CUDA_ERROR_INVALID_CONTEXT", Some(c"hipErrorInvalidContext")),
        NO_BINARY_FOR_GPU => (c"CUDA_ERROR_NO_BINARY_FOR_GPU", Some(c"hipErrorNoBinaryForGpu")),
        INVALID_PTX => (c"CUDA_ERROR_INVALID_PTX", Some(c"hipErrorInvalidKernelFile")),
        UNSUPPORTED_PTX_VERSION => (c"CUDA_ERROR_UNSUPPORTED_PTX_VERSION", None),
        INVALID_HANDLE => (c"CUDA_ERROR_INVALID_HANDLE", Some(c"hipErrorInvalidHandle")),
        ILLEGAL_STATE => (c"CUDA_ERROR_ILLEGAL_STATE", Some(c"hipErrorIllegalState")),
        NOT_FOUND => (c"CUDA_ERROR_NOT_FOUND", Some(c"hipErrorNotFound")),
        NOT_READY => (c"CUDA_ERROR_NOT_READY", Some(c"hipErrorNotReady")),
        ILLEGAL_ADDRESS => (c"CUDA_ERROR_ILLEGAL_ADDRESS", Some(c"hipErrorIllegalAddress")),
        OUT_OF_RESOURCES => {
            (c"CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES", Some(c"hipErrorLaunchOutOfResources"))
        }
        702 => (c"CUDA_ERROR_LAUNCH_TIMEOUT", Some(c"hipErrorLaunchTimeOut")),
        710 => (c"CUDA_ERROR_ASSERT", Some(c"hipErrorAssert")),
        LAUNCH_FAILED => (c"CUDA_ERROR_LAUNCH_FAILED", Some(c"hipErrorLaunchFailure")),
        NOT_SUPPORTED => (c"CUDA_ERROR_NOT_SUPPORTED", Some(c"hipErrorNotSupported")),
        CAPTURE_UNSUPPORTED => {
            (c"CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED", Some(c"hipErrorStreamCaptureUnsupported"))
        }
        CAPTURE_INVALIDATED => {
            (c"CUDA_ERROR_STREAM_CAPTURE_INVALIDATED", Some(c"hipErrorStreamCaptureInvalidated"))
        }
        CAPTURE_IMPLICIT => {
            (c"CUDA_ERROR_STREAM_CAPTURE_IMPLICIT", Some(c"hipErrorStreamCaptureImplicit"))
        }
        CAPTURE_WRONG_THREAD => {
            (c"CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD", Some(c"hipErrorStreamCaptureWrongThread"))
        }
        UNKNOWN => (c"CUDA_ERROR_UNKNOWN", Some(c"hipErrorUnknown")),
        _ => return None,
    };
    vendor.pick(Some(cuda), hip)
}

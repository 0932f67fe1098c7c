//! Start-up, devices, contexts and error names.

use super::{Out, check_flags, exports};
use crate::error::{self, *};
use crate::handle::Handle;
use crate::{Setting, Vendor};
use std::ffi::c_char;

exports! { driver;
    Cuda cuInit, Hip hipInit: fn(flags: u32) |driver| {
        check_flags(flags, 0)?;
        driver.initialise()
    }
    Cuda cuDriverGetVersion, Hip hipDriverGetVersion, Hip hipRuntimeGetVersion:
    fn(version: Out<i32>) |driver| {
        let (major, minor) = Setting::DriverVersion.version(driver.vendor);
        version.set((major * 100 + minor) * driver.vendor.pick(10, 100_000))
    }
    Cuda cuDeviceGetCount, Hip hipGetDeviceCount: fn(count: Out<i32>) |driver| {
        count.set(0)?;
        count.set(driver.device_count()?)
    }
    Cuda cuDeviceGet, Hip hipDeviceGet: fn(device: Out<i32>, ordinal: i32) |driver| {
        device.set(driver.gpu(ordinal)?.ordinal)
    }
    Cuda cuDeviceGetName, Hip hipDeviceGetName: fn(name: Out<u8>, room: i32, device: i32) |driver| {
        require!(room > 0, INVALID_VALUE, "there is no room for the name");
        let mut text = driver.gpu(device)?.name().into_bytes();
        text.truncate(room as usize - 1);
        text.push(0);
        name.set_all(&text)
    }
    Cuda cuDeviceGetAttribute, Hip hipDeviceGetAttribute:
    fn(value: Out<i32>, attribute: i32, device: i32) |driver| {
        value.set(driver.gpu(device)?.attribute(attribute)?)
    }
    Cuda cuDeviceTotalMem_v2, Hip hipDeviceTotalMem: fn(bytes: Out<usize>, device: i32) |driver| {
        bytes.set(driver.gpu(device)?.memory())
    }
    Hip hipGetDevicePropertiesR0600: fn(properties: Out<u8>, device: i32) |driver| {
        properties.set_all(&driver.gpu(device)?.hip_properties())
    }

    Cuda cuDevicePrimaryCtxRetain: fn(context: Out<Handle>, device: i32) |driver| {
        context.set(driver.retain(device)?)
    }
    Cuda cuDevicePrimaryCtxRelease_v2: fn(device: i32) |driver| { driver.release(device) }
    Cuda cuCtxGetCurrent: fn(context: Out<Handle>) |driver| { context.set(driver.current()?) }
    Cuda cuCtxSetCurrent: fn(context: Handle) |driver| { driver.set_current(context) }
    Hip hipSetDevice: fn(device: i32) |driver| { driver.set_hip_device(device) }
    Cuda cuCtxSynchronize, Hip hipDeviceSynchronize: fn() |driver| {
        driver.context()?.synchronize_device()
    }

    // The real NVRTC calls this on any driver that it finds.
    Cuda cuGetExportTable: fn(_table: u64, _id: u64) |_| { Err(NOT_SUPPORTED.into()) }
}

/// An error's name serves as its description too. These calls are not counted, and never injected.
macro_rules! error_texts {
    ($($vendor:ident $symbol:ident),*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $symbol(code: i32, text: Out<*const c_char>) -> i32 {
            if Vendor::$vendor.is_stub() {
                return STUB_LIBRARY;
            }
            let name = error::name(Vendor::$vendor, code);
            let set = text.set(name.map_or(std::ptr::null(), |name| name.as_ptr()));
            if set.is_ok() && name.is_some() { 0 } else { INVALID_VALUE }
        }
    )*};
}
error_texts!(Cuda cuGetErrorName, Cuda cuGetErrorString);
error_texts!(Hip hipDrvGetErrorName, Hip hipDrvGetErrorString);

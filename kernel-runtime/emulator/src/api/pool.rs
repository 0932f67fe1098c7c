//! Memory that is allocated and freed in a stream's order.

use super::{Out, exports};
use crate::error::*;
use crate::handle::Handle;

const RELEASE_THRESHOLD: i32 = 4;

exports! { driver;
    Cuda cuMemPoolCreate, Hip hipMemPoolCreate:
    fn(pool: Out<Handle>, properties: *const [i32; 22]) |driver| {
        // SAFETY: the C caller promises that it is null or a `CUmemPoolProps`, which has that size.
        let Some(&[1, 0, 1, device, ref rest @ ..]) = (unsafe { properties.as_ref() }) else {
            return Err(misuse(INVALID_VALUE, "only pinned pools on a device are emulated"));
        };
        require!(*rest == [0; 18], INVALID_VALUE, "a reserved or optional property is set");
        let context = driver.context_outside_capture()?;
        require!(device == context.gpu.ordinal, INVALID_DEVICE, "device {device} is not current");
        pool.set(context.create_pool()?)
    }
    Cuda cuMemPoolDestroy, Hip hipMemPoolDestroy: fn(pool: Handle) |driver| {
        driver.context_outside_capture()?.destroy_pool(pool)
    }
    Cuda cuMemPoolSetAttribute, Hip hipMemPoolSetAttribute:
    fn(pool: Handle, attribute: i32, value: *const usize) |driver| {
        let is_known = attribute == RELEASE_THRESHOLD && !value.is_null();
        require!(is_known, INVALID_VALUE, "attribute {attribute} is not emulated, or has no value");
        // SAFETY: the C caller's promise.
        driver.context()?.set_release_threshold(pool, unsafe { *value })
    }
    Cuda cuMemPoolTrimTo, Hip hipMemPoolTrimTo: fn(pool: Handle, keep: usize) |driver| {
        driver.context_outside_capture()?.trim_pool(pool, keep)
    }
    Cuda cuMemAllocFromPoolAsync, Hip hipMallocFromPoolAsync:
    fn(address: Out<u64>, len: usize, pool: Handle, stream: Handle) |driver| {
        address.set(driver.context_outside_capture()?.allocate_pooled(len, pool, stream)?)
    }
    Cuda cuMemAllocAsync, Hip hipMallocAsync: fn(address: Out<u64>, len: usize, stream: Handle) |driver| {
        let context = driver.context_outside_capture()?;
        let pool = context.default_pool()?;
        address.set(context.allocate_pooled(len, pool, stream)?)
    }
    Cuda cuMemFreeAsync, Hip hipFreeAsync: fn(address: u64, stream: Handle) |driver| {
        driver.context_outside_capture()?.free_pooled(address, stream)
    }
}

//! Allocations, copies and fills.

use super::{Out, check_flags, exports};
use crate::error::*;
use crate::handle::Handle;

const NULL_STREAM: Handle = 0;

exports! { driver;
    Cuda cuMemGetInfo_v2, Hip hipMemGetInfo: fn(free: Out<usize>, total: Out<usize>) |driver| {
        let context = driver.context()?;
        free.set(context.free_memory())?;
        total.set(context.gpu.memory())
    }
    Cuda cuMemAlloc_v2, Hip hipMalloc: fn(address: Out<u64>, len: usize) |driver| {
        address.set(driver.context_outside_capture()?.allocate(len, false)?)
    }
    Cuda cuMemFree_v2, Hip hipFree: fn(address: u64) |driver| {
        driver.context_outside_capture()?.free(address, false)
    }
    Cuda cuMemHostAlloc, Hip hipHostMalloc: fn(address: Out<u64>, len: usize, flags: u32) |driver| {
        check_flags(flags, driver.vendor.pick(0x7, 0xE000_0007))?;
        address.set(driver.context_outside_capture()?.allocate(len, true)?)
    }
    Cuda cuMemFreeHost, Hip hipHostFree: fn(address: u64) |driver| {
        driver.context_outside_capture()?.free(address, true)
    }
    Cuda cuMemHostGetDevicePointer_v2, Hip hipHostGetDevicePointer:
    fn(address: Out<u64>, host: u64, flags: u32) |driver| {
        check_flags(flags, 0)?;
        require!(driver.context()?.is_pinned(host), INVALID_VALUE, "{host:#x} is not pinned");
        address.set(host)
    }

    Cuda cuMemcpyHtoDAsync_v2, Hip hipMemcpyHtoDAsync:
    fn(to: u64, host: u64, len: usize, stream: Handle) |driver| {
        // SAFETY: the C caller's promise.
        unsafe { driver.context()?.upload(to, host, len, stream) }
    }
    Cuda cuMemcpyDtoHAsync_v2, Hip hipMemcpyDtoHAsync:
    fn(host: u64, from: u64, len: usize, stream: Handle) |driver| {
        // SAFETY: the C caller's promise.
        unsafe { driver.context()?.download(host, from, len, stream) }
    }
    Cuda cuMemcpyDtoDAsync_v2, Hip hipMemcpyDtoDAsync:
    fn(to: u64, from: u64, len: usize, stream: Handle) |driver| {
        driver.context()?.copy(to, from, len, stream)
    }
    Cuda cuMemcpyPeerAsync:
    fn(to: u64, target: Handle, from: u64, source: Handle, len: usize, stream: Handle) |driver| {
        driver.copy_between([(to, target), (from, source)], len, stream)
    }
    Hip hipMemcpyPeerAsync:
    fn(to: u64, target: u32, from: u64, source: u32, len: usize, stream: Handle) |driver| {
        driver.copy_between([(to, target.into()), (from, source.into())], len, stream)
    }
    // From pageable memory, CUDA may return before the data has arrived.
    Cuda cuMemcpyHtoD_v2, Hip hipMemcpyHtoD: fn(to: u64, host: u64, len: usize) |driver| {
        let context = driver.context_outside_capture()?;
        // SAFETY: the C caller's promise.
        unsafe { context.upload(to, host, len, NULL_STREAM) }?;
        let waits = context.gpu.vendor.pick(context.is_pinned(host), true);
        if waits { context.synchronize_stream(NULL_STREAM) } else { Ok(()) }
    }
    Cuda cuMemcpyDtoH_v2, Hip hipMemcpyDtoH: fn(host: u64, from: u64, len: usize) |driver| {
        let context = driver.context_outside_capture()?;
        // SAFETY: the C caller's promise.
        unsafe { context.download(host, from, len, NULL_STREAM) }?;
        context.synchronize_stream(NULL_STREAM)
    }

    Cuda cuMemsetD8Async, Hip hipMemsetD8Async:
    fn(to: u64, value: u8, count: usize, stream: Handle) |driver| {
        driver.context()?.fill(to, &[value], count, stream)
    }
    Cuda cuMemsetD16Async, Hip hipMemsetD16Async:
    fn(to: u64, value: u16, count: usize, stream: Handle) |driver| {
        driver.context()?.fill(to, &value.to_ne_bytes(), count, stream)
    }
    Cuda cuMemsetD32Async, Hip hipMemsetD32Async:
    fn(to: u64, value: u32, count: usize, stream: Handle) |driver| {
        driver.context()?.fill(to, &value.to_ne_bytes(), count, stream)
    }
    Cuda cuMemsetD8_v2, Hip hipMemsetD8: fn(to: u64, value: u8, count: usize) |driver| {
        driver.context()?.fill(to, &[value], count, NULL_STREAM)
    }
}

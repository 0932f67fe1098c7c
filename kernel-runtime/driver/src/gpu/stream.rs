//! Queues of work.

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ptr;

use super::{Function, Gpu, Result};
use crate::Vendor;
use crate::sys::Call;
use crate::sys::driver::*;

/// A queue of work that runs in order, and never waits for the legacy default stream.
pub struct Stream {
    pub(super) gpu: &'static Gpu,
    pub(super) raw: RawStream,
    /// Whether other code has it too, and so could be capturing it.
    pub(super) is_shared: bool,
}

impl Gpu {
    pub fn create_stream(&'static self) -> Result<Stream> {
        let flags = STREAM_NON_BLOCKING[self.vendor()];
        // SAFETY: the pointer is to a live handle.
        let raw = self.get(|api, raw| unsafe { api.create_stream(raw, flags) })?;
        Ok(Stream { gpu: self, raw, is_shared: false })
    }

    /// # Safety
    /// `raw` is a stream of this GPU, and outlives the result.
    #[inline]
    pub unsafe fn borrow_stream(
        &'static self,
        raw: usize,
        is_shared: bool,
    ) -> ManuallyDrop<Stream> {
        ManuallyDrop::new(Stream { gpu: self, raw, is_shared })
    }
}

impl Stream {
    pub fn raw(&self) -> usize {
        self.raw
    }

    /// Waits for everything that is queued.
    pub fn synchronize(&self) -> Result<()> {
        // SAFETY: the stream is alive.
        self.call(|api| unsafe { api.synchronize_stream(self.raw) })
    }

    /// Whether everything that was queued has finished.
    pub fn is_idle(&self) -> Result<bool> {
        self.check_not_captured()?;
        // SAFETY: the stream is alive.
        self.gpu.query(|api| unsafe { api.query_stream(self.raw) })
    }

    /// Queues a copy from the host.
    ///
    /// # Safety
    /// `to` has room on this GPU. Both ends stay valid, and `from` unchanged, until it has run.
    pub unsafe fn copy_to_device(&self, to: u64, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        self.transfer(bytes, |api| unsafe { api.copy_to_device(to, from.cast(), bytes, self.raw) })
    }

    /// Queues a copy to the host.
    ///
    /// # Safety
    /// Both ends hold `bytes` and stay valid, and nothing else touches `to`, until it has run.
    pub unsafe fn copy_to_host(&self, to: *mut u8, from: u64, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        self.transfer(bytes, |api| unsafe { api.copy_to_host(to.cast(), from, bytes, self.raw) })
    }

    /// Queues a copy within the GPU.
    ///
    /// # Safety
    /// Both ends hold `bytes`, do not overlap, and stay valid until it has run.
    pub unsafe fn copy_on_device(&self, to: u64, from: u64, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        self.transfer_within(bytes, |api| unsafe { api.copy_on_device(to, from, bytes, self.raw) })
    }

    /// Queues a copy between two GPUs of this vendor. The driver finds the route. Pools are not
    /// opened to peers, since some drivers then lose such copies.
    ///
    /// # Safety
    /// Both ends hold `bytes` on their GPUs, and stay valid until it has run.
    pub unsafe fn copy_between(
        &self,
        (target, to): (&Gpu, u64),
        (source, from): (&Gpu, u64),
        bytes: usize,
    ) -> Result<()> {
        if self.gpu.vendor() == Vendor::Hip {
            let from = ptr::without_provenance(from as usize);
            // SAFETY: the caller's promise.
            return self.transfer(bytes, |api| unsafe {
                api.copy_between_devices(to, target.device, from, source.device, bytes, self.raw)
            });
        }
        let (target, source) = (target.context()?, source.context()?);
        // SAFETY: the caller's promise.
        self.transfer(bytes, |api| unsafe {
            api.copy_between_contexts(to, target, from, source, bytes, self.raw)
        })
    }

    /// Queues writing `word`, which has one, two or four bytes, `count` times over.
    ///
    /// # Safety
    /// `to` is aligned to the word, has room on this GPU, and stays valid until it has run.
    pub unsafe fn fill_words(&self, to: u64, word: &[u8], count: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        self.transfer_within(count, |api| unsafe {
            match *word {
                [a, b, c, d] => api.fill_32(to, u32::from_ne_bytes([a, b, c, d]), count, self.raw),
                [a, b] => api.fill_16(to, u16::from_ne_bytes([a, b]), count, self.raw),
                _ => api.fill(to, word[0], count, self.raw),
            }
        })
    }

    /// Queues setting each of `bytes` bytes to `byte`.
    ///
    /// # Safety
    /// `to` has room on this GPU, and stays valid until it has run.
    pub unsafe fn fill(&self, to: u64, byte: u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        self.transfer_within(bytes, |api| unsafe { api.fill(to, byte, bytes, self.raw) })
    }

    /// Empty memory has no address that a driver would accept.
    fn transfer(&self, bytes: usize, call: impl FnOnce(&DriverApi) -> Call) -> Result<()> {
        if bytes == 0 { Ok(()) } else { self.call(call) }
    }

    /// Within one GPU, a driver has nothing to stage, and so never waits.
    fn transfer_within(&self, bytes: usize, call: impl FnOnce(&DriverApi) -> Call) -> Result<()> {
        if bytes == 0 { Ok(()) } else { self.queue(call) }
    }

    /// Makes a call on this stream that may wait, allocate or free.
    pub(super) fn call(&self, call: impl FnOnce(&DriverApi) -> Call) -> Result<()> {
        self.check_not_captured()?;
        self.gpu.call(call)
    }

    /// Makes a call that only adds work to this stream.
    pub(super) fn queue(&self, call: impl FnOnce(&DriverApi) -> Call) -> Result<()> {
        self.check_not_captured()?;
        self.gpu.call_unrelaxed(call)
    }

    /// Queues a kernel, with two driver calls and no allocation. The driver copies `parameters`.
    ///
    /// # Safety
    /// The stream is not being captured, which it would take a third call to check.
    /// `function` is of this GPU. `parameters` holds its arguments, each at its natural alignment,
    /// and ends where the last one does. What they point to stays valid until the kernel has run.
    #[inline(always)]
    pub unsafe fn launch(
        &self,
        function: &Function,
        grid: [u32; 3],
        block: [u32; 3],
        shared_bytes: u32,
        parameters: &[u8],
    ) -> Result<()> {
        let ([gx, gy, gz], [bx, by, bz]) = (grid, block);
        let (kernel, unpacked) = (function.raw, ptr::null_mut());
        self.gpu.make_current()?;
        let driver = self.gpu.driver;
        // SAFETY: the caller vouches for the arguments, and the driver only reads `extra`.
        driver.check(with_packed(driver.vendor, parameters, move |extra| unsafe {
            driver.api.launch(
                kernel,
                gx,
                gy,
                gz,
                bx,
                by,
                bz,
                shared_bytes,
                self.raw,
                unpacked,
                extra,
            )
        }))
    }
}

/// Lends `call` the `extra` list by which a driver takes a kernel's parameters as one block.
#[inline(always)]
pub(super) fn with_packed<T>(
    vendor: Vendor,
    parameters: &[u8],
    call: impl FnOnce(*mut *mut c_void) -> T,
) -> T {
    let mut size = parameters.len();
    let mut extra: [*mut c_void; 5] = [
        ptr::without_provenance_mut(EXTRA_POINTER[vendor]),
        parameters.as_ptr().cast_mut().cast(),
        ptr::without_provenance_mut(EXTRA_SIZE[vendor]),
        (&raw mut size).cast(),
        ptr::without_provenance_mut(EXTRA_END[vendor]),
    ];
    call(extra.as_mut_ptr())
}

impl Drop for Stream {
    fn drop(&mut self) {
        // SAFETY: this value owns the stream. Work that is queued still runs.
        self.gpu.dispose(|api| unsafe { api.destroy_stream(self.raw) });
    }
}

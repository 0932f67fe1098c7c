//! One CUDA stream that both libraries use, and the ways for memory to cross between them.

use crate::Result;
use cudarc::driver::{CudaContext, CudaSlice, CudaStream, DevicePtrMut};
use kernel_runtime::Loan;
use kernel_runtime::prelude::*;
use std::mem::ManuallyDrop;
use std::sync::Arc;

pub struct Bridge {
    /// It comes first, so that it is dropped before the stream that it borrows.
    pub ours: Stream,
    pub theirs: Arc<CudaStream>,
}

impl Bridge {
    pub fn new(device: &Device) -> Result<Self> {
        let theirs = CudaContext::new(device.ordinal())?.new_stream()?;
        // SAFETY: cudarc is on the same primary context, and `theirs` outlives `ours`.
        let ours = unsafe { Stream::from_raw(device, theirs.cu_stream().cast()) }?;
        Ok(Self { ours, theirs })
    }

    /// Makes cudarc's memory a buffer, which frees it through cudarc in the end.
    pub fn adopt(&self, mut slice: CudaSlice<f32>) -> Result<Buffer<f32>> {
        // This also makes the stream wait for the slice's earlier uses.
        let address = slice.device_ptr_mut(&self.theirs).0;
        // SAFETY: the slice owns that many elements, and nothing else can reach it from now on.
        Ok(unsafe { Buffer::from_raw(&self.ours, address, slice.len(), slice) }?)
    }

    /// Lets cudarc read our elements.
    ///
    /// # Safety
    /// `work` uses them only on [`Self::theirs`].
    pub unsafe fn lend<R>(
        &self,
        slice: &DeviceSlice<f32>,
        work: impl FnOnce(&CudaSlice<f32>) -> R,
    ) -> Result<R> {
        let loan = self.ours.lend(slice)?;
        // SAFETY: the caller's promise.
        Ok(unsafe { self.during(&loan, slice.len(), |theirs| work(theirs)) })
    }

    /// Lets cudarc write our elements.
    ///
    /// # Safety
    /// `work` uses them only on [`Self::theirs`], and leaves the slice where it is.
    pub unsafe fn lend_mut<R>(
        &self,
        slice: &mut DeviceSlice<f32>,
        work: impl FnOnce(&mut CudaSlice<f32>) -> R,
    ) -> Result<R> {
        let len = slice.len();
        // SAFETY: the caller's promise.
        Ok(unsafe { self.during(&self.ours.lend_mut(slice)?, len, work) })
    }

    /// # Safety
    /// The loan is of `len` elements, and `work` keeps to its terms.
    unsafe fn during<R>(
        &self,
        loan: &Loan<'_, f32>,
        len: usize,
        work: impl FnOnce(&mut CudaSlice<f32>) -> R,
    ) -> R {
        // SAFETY: the caller's promise. It is never dropped, which would free our memory.
        let mut slice =
            ManuallyDrop::new(unsafe { self.theirs.upgrade_device_ptr(loan.address(), len) });
        let outcome = work(&mut slice);
        ManuallyDrop::into_inner(slice).leak();
        outcome
    }
}

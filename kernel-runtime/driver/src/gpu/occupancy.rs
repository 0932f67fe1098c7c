//! What a loaded kernel takes of a multiprocessor, and so how many of its blocks run at once.

use std::ffi::c_int;

use super::{Function, Gpu, Result};
use crate::sys::driver::{FUNCTION_REGISTERS, FUNCTION_SHARED_BYTES};

impl Gpu {
    /// A thread's registers, a block's static shared bytes, and a thread's local bytes.
    pub fn usage(&self, function: &Function) -> Result<[u32; 3]> {
        let [registers, shared] = [FUNCTION_REGISTERS, FUNCTION_SHARED_BYTES].map(|which| {
            let which = which[self.vendor()];
            // SAFETY: the function is loaded, and the pointer is to a live integer.
            self.get(|api, to| unsafe { api.function_attribute(to, which, function.raw) })
        });
        Ok([c_int::cast_unsigned(registers?), shared?.cast_unsigned(), function.local_bytes()])
    }

    /// How many blocks one multiprocessor runs at once, each with this much dynamic shared memory.
    pub fn resident_blocks(&self, function: &Function, threads: u32, shared: u32) -> Result<u32> {
        if threads == 0 || threads > function.max_threads_per_block() {
            return Ok(0);
        }
        // CUDA answers for the amount that the function has been allowed.
        self.allow_shared_bytes(function, shared)?;
        // SAFETY: the function is loaded, and the pointer is to a live integer.
        let blocks = self.get(|api, to| unsafe {
            api.resident_blocks(to, function.raw, threads.cast_signed(), shared as usize)
        });
        blocks.map(c_int::cast_unsigned)
    }
}

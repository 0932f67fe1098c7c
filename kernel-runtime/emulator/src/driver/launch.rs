//! Checks a launch, captures its arguments, and later runs it.

use super::Context;
use super::stream::Work;
use crate::error::*;
use crate::handle::Handle;
use crate::{Setting, Vendor};
use std::ffi::c_void;

/// `__emulator::Shape` in `emulator.hpp`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub shared_bytes: u32,
}

/// The two ways to pass a kernel's arguments, of which one is null.
pub(crate) struct Arguments {
    /// A pointer to each argument.
    pub pointers: *const *const u8,
    /// Keys and values that name one packed buffer and its size.
    pub extra: *const usize,
}

#[repr(C, align(256))]
#[derive(Clone, Copy)]
struct Aligned([u64; 32]);

#[derive(Clone)]
pub(super) struct Launch {
    function: Handle,
    shape: Shape,
    packed: Vec<Aligned>,
    offsets: Vec<usize>,
}

impl Launch {
    /// The words of its arguments, but for zeros.
    pub fn words(&self) -> Vec<u64> {
        self.packed.iter().flat_map(|words| words.0).filter(|&word| word != 0).collect()
    }
}

impl Arguments {
    /// Where each argument is now.
    ///
    /// # Safety
    /// Each list is null or as the vendor documents it.
    unsafe fn locate(
        &self,
        vendor: Vendor,
        offsets: &[usize],
        size: usize,
    ) -> Result<Vec<*const u8>> {
        if !self.pointers.is_null() {
            require!(self.extra.is_null(), INVALID_VALUE, "both kernelParams and extra are given");
            // SAFETY: the list has an entry for each parameter.
            return Ok(unsafe { std::slice::from_raw_parts(self.pointers, offsets.len()) }.to_vec());
        }
        let (mut buffer, mut given, mut next) = (std::ptr::null::<u8>(), 0, self.extra);
        // SAFETY: the list is pairs of a key and a value, up to the vendor's end marker.
        unsafe {
            while !next.is_null() && *next != vendor.pick(0, 3) {
                match *next {
                    1 => buffer = *next.add(1) as _,
                    2 => given = *(*next.add(1) as *const usize),
                    key => return Err(misuse(INVALID_VALUE, format!("{key} is no key of extra"))),
                }
                next = next.add(2);
            }
        }
        let fits = vendor.pick(given == size, given >= size) && (size == 0 || !buffer.is_null());
        require!(fits, INVALID_VALUE, "{given} bytes of arguments for {size} of parameters");
        Ok(offsets.iter().map(|&offset| buffer.wrapping_add(offset)).collect())
    }
}

impl Context {
    pub(super) fn runs_kernels(&self) -> bool {
        Setting::RunKernels.number::<u8>(self.gpu.vendor) != 0
    }

    fn check_shape(&mut self, function: Handle, shape: Shape) -> Result {
        self.check_image_lives(function)?;
        let (gpu, function) = (self.gpu, self.functions.get(function)?);
        let within = |extent: [u32; 3], limit: [i32; 3]| {
            (0..3).all(|axis| (1..=limit[axis] as u32).contains(&extent[axis]))
        };
        require!(within(shape.grid, gpu.max_grid()), INVALID_VALUE, "bad grid in {shape:?}");
        require!(within(shape.block, gpu.max_block()), INVALID_VALUE, "bad block in {shape:?}");
        let threads = shape.block.iter().product::<u32>() as i32;
        require!(threads <= super::Gpu::MAX_THREADS, INVALID_VALUE, "{threads} threads in a block");
        let limit = function.max_threads;
        require!(threads <= limit, OUT_OF_RESOURCES, "{threads} threads, of at most {limit}");
        let limit = function.max_dynamic_shared as u32;
        require!(
            shape.shared_bytes <= limit,
            INVALID_VALUE,
            "over {limit} shared bytes: {shape:?}"
        );
        let local = function.local_bytes as usize;
        require!(local <= 512 << 10, INVALID_VALUE, "{local} bytes of locals in a thread");
        let reserved = gpu.vendor.pick(local * super::Gpu::RESIDENT_THREADS, 0);
        require!(reserved <= gpu.memory(), OUT_OF_MEMORY, "{reserved} bytes for all locals");
        let narrow = (0..3).all(|axis| shape.grid[axis].checked_mul(shape.block[axis]).is_some());
        require!(narrow || gpu.vendor == Vendor::Cuda, INVALID_VALUE, "2^32 threads: {shape:?}");
        Ok(())
    }

    /// ROCm 7 checks a node's new block against the function that the node had before.
    pub(super) fn check_update(&mut self, old: &Launch, new: &Launch) -> Result {
        let threads = new.shape.block.iter().product::<u32>() as i32;
        let limit = self.functions.get(old.function)?.max_threads;
        let fits = threads <= limit || self.gpu.vendor == Vendor::Cuda;
        require!(fits, LAUNCH_FAILED, "{threads} threads, in a node that had at most {limit}");
        Ok(())
    }

    /// # Safety
    /// The arguments are as the vendor documents them.
    pub unsafe fn launch(
        &mut self,
        function: Handle,
        shape: Shape,
        stream: Handle,
        arguments: Arguments,
    ) -> Result {
        self.launches += 1;
        if !self.runs_kernels() {
            return self.functions.get(function).map(drop).and(self.end_of(stream).map(drop));
        }
        // SAFETY: the caller's promise.
        let launch = unsafe { self.capture(function, shape, arguments) }?;
        self.enqueue(stream, Work::Launch(launch))
    }

    /// # Safety
    /// As for [`Self::launch`].
    pub(super) unsafe fn capture(
        &mut self,
        function: Handle,
        shape: Shape,
        arguments: Arguments,
    ) -> Result<Launch> {
        self.check_shape(function, shape)?;
        let layouts = self.functions.get(function)?.kernel.layouts();
        let (mut offsets, mut total) = (Vec::new(), 0_usize);
        for &[size, alignment] in layouts {
            offsets.push(total.next_multiple_of(alignment));
            total = total.next_multiple_of(alignment) + size;
        }
        let limit = self.gpu.vendor.pick(32_764, 4096);
        require!(total <= limit, INVALID_VALUE, "{total} bytes of parameters, of at most {limit}");
        // SAFETY: the caller's promise.
        let sources = unsafe { arguments.locate(self.gpu.vendor, &offsets, total) }?;
        let mut packed = vec![Aligned([0; 32]); total.div_ceil(size_of::<Aligned>())];
        for ((source, &offset), &[size, _]) in sources.into_iter().zip(&offsets).zip(layouts) {
            require!(!source.is_null(), INVALID_VALUE, "a pointer to an argument is null");
            // SAFETY: the source holds the argument, and `packed` has room for them all.
            unsafe { source.copy_to(packed.as_mut_ptr().cast::<u8>().add(offset), size) };
        }
        Ok(Launch { function, shape, packed, offsets })
    }

    /// # Safety
    /// The context's memory is open.
    pub(super) unsafe fn execute(&mut self, launch: Launch) -> Result {
        let function = self.functions.get(launch.function)?;
        let start = launch.packed.as_ptr().cast::<c_void>();
        let arguments: Vec<_> =
            launch.offsets.iter().map(|&at| start.wrapping_byte_add(at)).collect();
        let (kernel, resources) = (function.kernel, &function.resources);
        // SAFETY: the arguments have the kernel's layouts, and `run` catches stray accesses.
        match unsafe { (kernel.run)(kernel, &launch.shape, resources, arguments.as_ptr()) } {
            0 => {}
            libc::SIGSEGV | libc::SIGBUS => return Err(misuse(ILLEGAL_ADDRESS, "see above")),
            _ => return Err(misuse(LAUNCH_FAILED, "see above")),
        }
        for region in self.memory.values().filter(|region| region.exists()) {
            // SAFETY: the caller's promise.
            let intact = unsafe { region.margins_are_intact() };
            let (name, len) = (&function.name, region.len);
            require!(
                intact,
                ILLEGAL_ADDRESS,
                "kernel {name} wrote outside a {len}-byte allocation"
            );
        }
        Ok(())
    }
}

//! As much of OpenCL as it takes to time a kernel with two inputs and an output.

use std::ffi::{CString, c_char, c_void};
use std::path::Path;
use std::ptr::{null, null_mut};

use benches::Result;
use libloading::Library;

type Handle = *mut c_void;

const DEVICE_TYPE_CPU: u64 = 2;
const COPY_HOST_MEMORY: u64 = 1 << 5;

/// Calls a function of the library's, each argument with its type from `cl.h`.
macro_rules! call {
    ($library:expr, $name:ident($($argument:expr => $type:ty),*) -> $result:ty) => {
        // SAFETY: that is the function's signature, and each pointer is valid for the call.
        unsafe { $library.get::<unsafe extern "C" fn($($type),*) -> $result>(stringify!($name).as_bytes())?($($argument),*) }
    };
    ($library:expr, $name:ident($($argument:expr => $type:ty),*)) => {
        check(stringify!($name), call!($library, $name($($argument => $type),*) -> i32))?
    };
    ($library:expr, new $name:ident($($argument:expr => $type:ty),*)) => {{
        let mut status = 0;
        let handle = call!($library, $name($($argument => $type,)* &mut status => *mut i32) -> Handle);
        check(stringify!($name), status).map(|()| handle)?
    }};
}

fn check(function: &str, status: i32) -> Result {
    if status == 0 { Ok(()) } else { Err(format!("{function} failed with {status}").into()) }
}

/// It lasts as long as the process, so only buffers are ever released.
pub struct Program {
    library: Library,
    context: Handle,
    queue: Handle,
    program: Handle,
}

/// A kernel with its arguments set.
pub struct Job<'a> {
    program: &'a Program,
    kernel: Handle,
    buffers: Vec<Handle>,
}

impl Program {
    pub fn build(loader: &Path, source: &str) -> Result<Self> {
        // SAFETY: it is OpenCL's loader, whose initialisers are harmless.
        let library = unsafe { Library::new(loader) }?;
        let (mut platform, mut device, source) = (null_mut(), null_mut(), CString::new(source)?);
        call!(library, clGetPlatformIDs(1 => u32, &mut platform => *mut Handle, null_mut() => *mut u32));
        call!(library, clGetDeviceIDs(
            platform => Handle, DEVICE_TYPE_CPU => u64, 1 => u32, &mut device => *mut Handle, null_mut() => *mut u32
        ));
        let context = call!(library, new clCreateContext(
            null() => *const isize, 1 => u32, &device => *const Handle, null_mut() => Handle, null_mut() => Handle
        ));
        let queue =
            call!(library, new clCreateCommandQueue(context => Handle, device => Handle, 0 => u64));
        let program = call!(library, new clCreateProgramWithSource(
            context => Handle, 1 => u32, &source.as_ptr() => *const *const c_char, null() => *const usize
        ));
        let options = c"-cl-fp32-correctly-rounded-divide-sqrt";
        call!(library, clBuildProgram(
            program => Handle, 1 => u32, &device => *const Handle, options.as_ptr() => *const c_char,
            null_mut() => Handle, null_mut() => Handle
        ));
        Ok(Self { library, context, queue, program })
    }

    pub fn job(&self, kernel: &str, size: usize, slices: [&[f32]; 3]) -> Result<Job<'_>> {
        let (library, name) = (&self.library, CString::new(kernel)?);
        let kernel = call!(library, new clCreateKernel(self.program => Handle, name.as_ptr() => *const c_char));
        call!(library, clSetKernelArg(kernel => Handle, 0 => u32, 4 => usize, &i32::try_from(size)? => *const i32));
        let mut job = Job { program: self, kernel, buffers: Vec::new() };
        for (position, slice) in (1..).zip(slices) {
            let buffer = call!(library, new clCreateBuffer(
                self.context => Handle, COPY_HOST_MEMORY => u64, size_of_val(slice) => usize, slice.as_ptr() => *const f32
            ));
            job.buffers.push(buffer);
            call!(library, clSetKernelArg(
                kernel => Handle, position => u32, size_of::<Handle>() => usize, &buffer => *const Handle
            ));
        }
        Ok(job)
    }
}

impl Job<'_> {
    /// Queues it so many times, and waits.
    pub fn run(&self, grid: [usize; 2], block: [usize; 2], times: usize) -> Result {
        let (Program { library, queue, .. }, all) =
            (self.program, [grid[0] * block[0], grid[1] * block[1]]);
        for _ in 0..times {
            call!(library, clEnqueueNDRangeKernel(
                *queue => Handle, self.kernel => Handle, 2 => u32, null() => *const usize, all.as_ptr() => *const usize,
                block.as_ptr() => *const usize, 0 => u32, null() => *const Handle, null_mut() => *mut Handle
            ));
        }
        call!(library, clFinish(*queue => Handle));
        Ok(())
    }

    /// Reads the output, and releases the buffers.
    pub fn finish(self, output: &mut [f32]) -> Result {
        let Program { library, queue, .. } = self.program;
        call!(library, clEnqueueReadBuffer(
            *queue => Handle, self.buffers[2] => Handle, 1 => u32, 0 => usize, size_of_val(output) => usize,
            output.as_mut_ptr() => *mut f32, 0 => u32, null() => *const Handle, null_mut() => *mut Handle
        ));
        for buffer in self.buffers {
            call!(library, clReleaseMemObject(buffer => Handle));
        }
        Ok(())
    }
}

//! Compiles C++ with the very NVRTC that kernel-runtime uses, and with the same options.

use std::ffi::{CString, c_char, c_int, c_void};
use std::{env, fs, ptr};

use kernel_runtime::prelude::*;
use libloading::Library;

use crate::Result;

/// As in `kernel-runtime/src/vendor/compiler/nvrtc.rs`, for NVRTC 12.9 and later.
const OPTIONS: &str = "--std=c++20 --fmad=false --ftz=false --prec-div=true --prec-sqrt=true \
    --generate-line-info --disable-warnings --minimal --no-cache";

#[gpu_kernel]
fn warm_up() {}

/// A loaded NVRTC that has compiled one empty kernel.
pub struct Nvrtc(Library);

type Program = *mut c_void;
type Texts = *const *const c_char;

/// Calls a function of `nvrtc.h`, given its parameters' types.
macro_rules! call {
    ($nvrtc:expr, $symbol:ident($($argument:expr => $type:ty),*)) => {{
        // SAFETY: the types are those of the header, and each pointer is to live data of its size.
        let status = unsafe {
            type Function = unsafe extern "C" fn($($type),*) -> c_int;
            $nvrtc.0.get::<Function>(stringify!($symbol).as_bytes())?($($argument),*)
        };
        if status == 0 { Ok(()) } else { Err(format!("{} gave {status}", stringify!($symbol))) }
    }};
}

impl Nvrtc {
    /// Lets kernel-runtime find and load the library, and then opens the same file.
    pub fn load(arch: &str) -> Result<Self> {
        kernel!(warm_up).compile(arch)?;
        let maps = fs::read_to_string("/proc/self/maps")?;
        let mut files = maps.lines().filter_map(|line| Some(&line[line.find('/')?..]));
        let mapped = files.find(|file| file.contains("/libnvrtc.so")).map(Into::into);
        let path =
            mapped.or_else(|| env::var_os("GPU_KERNEL_NVRTC")).ok_or("NVRTC is not loaded")?;
        // SAFETY: it is loaded already.
        Ok(Self(unsafe { Library::new(path) }?))
    }

    /// Gives a cubin.
    pub fn compile(&self, source: &str, arch: &str) -> Result<Vec<u8>> {
        let (source, mut program) = (CString::new(source)?, ptr::null_mut());
        call!(self, nvrtcCreateProgram(
            &mut program => *mut Program, source.as_ptr() => *const c_char,
            c"peer.cu".as_ptr() => *const c_char, 0 => c_int, ptr::null() => Texts, ptr::null() => Texts
        ))?;
        let cubin = self.build(program, arch);
        call!(self, nvrtcDestroyProgram(&mut program => *mut Program))?;
        cubin
    }

    fn build(&self, program: Program, arch: &str) -> Result<Vec<u8>> {
        let options = format!("{OPTIONS} --gpu-architecture={arch}");
        let options =
            options.split(' ').map(CString::new).collect::<std::result::Result<Vec<_>, _>>()?;
        let options: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();
        let (count, mut size) = (options.len() as c_int, 0);
        let compiled = call!(self, nvrtcCompileProgram(
            program => Program, count => c_int, options.as_ptr() => Texts
        ));
        if let Err(error) = compiled {
            call!(self, nvrtcGetProgramLogSize(program => Program, &mut size => *mut usize))?;
            let mut log = vec![0; size];
            call!(self, nvrtcGetProgramLog(program => Program, log.as_mut_ptr() => *mut u8))?;
            return Err(format!("{error}\n{}", String::from_utf8_lossy(&log[..size - 1])).into());
        }
        call!(self, nvrtcGetCUBINSize(program => Program, &mut size => *mut usize))?;
        let mut cubin = vec![0; size];
        call!(self, nvrtcGetCUBIN(program => Program, cubin.as_mut_ptr() => *mut u8))?;
        Ok(cubin)
    }
}

//! Compiles C++ with the very NVRTC or hipRTC that kernel-runtime uses, and with the same options.

use std::ffi::{CString, c_char, c_int, c_void};
use std::{env, fs, ptr};

use kernel_runtime::prelude::*;
use libloading::Library;

use crate::Result;

/// What differs between the two compilers. The options are those in `kernel-driver`'s `rtc`.
struct Vendor {
    /// Of its file's name and of its symbols.
    prefix: &'static str,
    variable: &'static str,
    /// Its word for machine code.
    code: &'static str,
    options: &'static str,
    /// Without fusing, and with it.
    fusing: [&'static str; 2],
}

/// From version 12.9.
const NVRTC: Vendor = Vendor {
    prefix: "nvrtc",
    variable: "GPU_KERNEL_NVRTC",
    code: "CUBIN",
    options: "--std=c++20 --ftz=false --prec-div=true --prec-sqrt=true --generate-line-info \
        --disable-warnings --minimal --no-cache --gpu-architecture=",
    fusing: ["--fmad=false", "--fmad=true"],
};

/// With its default header, which hand-written source needs.
const HIPRTC: Vendor = Vendor {
    prefix: "hiprtc",
    variable: "GPU_KERNEL_HIPRTC",
    code: "Code",
    options: "-std=c++20 -O3 -munsafe-fp-atomics -gline-tables-only -w --offload-arch=",
    fusing: ["-ffp-contract=off", "-ffp-contract=fast"],
};

#[gpu_kernel]
fn warm_up() {}

/// A loaded compiler that has built one empty kernel.
pub struct Compiler {
    library: Library,
    vendor: Vendor,
    arch: String,
    /// Whether `a * b + c` may be rounded once. As for our kernels, it starts as `false`.
    pub fuses: bool,
}

type Program = *mut c_void;
type Texts = *const *const c_char;

/// Calls a function that both headers have, given the end of its name and its parameters' types.
macro_rules! call {
    ($compiler:expr, $name:expr, $($argument:expr => $type:ty),*) => {{
        let symbol = format!("{}{}", $compiler.vendor.prefix, $name);
        // SAFETY: the types are those of the header, and each pointer is to live data of its size.
        let status = unsafe {
            type Function = unsafe extern "C" fn($($type),*) -> c_int;
            $compiler.library.get::<Function>(symbol.as_bytes())?($($argument),*)
        };
        if status == 0 { Ok(()) } else { Err(format!("{symbol} gave {status}")) }
    }};
}

impl Compiler {
    /// Lets kernel-runtime find and load the compiler for `arch`, and then opens the same file.
    pub fn load(arch: &str) -> Result<Self> {
        let vendor = if arch.starts_with("gfx") { HIPRTC } else { NVRTC };
        kernel!(warm_up).compile(arch)?;
        let (maps, name) =
            (fs::read_to_string("/proc/self/maps")?, format!("/lib{}.so", vendor.prefix));
        let mut files = maps.lines().filter_map(|line| Some(&line[line.find('/')?..]));
        let mapped = files.find(|file| file.contains(&name)).map(Into::into);
        let path =
            mapped.or_else(|| env::var_os(vendor.variable)).ok_or("the compiler is not loaded")?;
        // SAFETY: it is loaded already.
        let library = unsafe { Library::new(path) }?;
        Ok(Self { library, vendor, arch: arch.into(), fuses: false })
    }

    /// Gives machine code.
    pub fn compile(&self, source: &str) -> Result<Vec<u8>> {
        let (source, mut program) = (CString::new(source)?, ptr::null_mut());
        call!(self, "CreateProgram",
            &mut program => *mut Program, source.as_ptr() => *const c_char,
            c"peer.cu".as_ptr() => *const c_char, 0 => c_int, ptr::null() => Texts, ptr::null() => Texts
        )?;
        let code = self.build(program);
        call!(self, "DestroyProgram", &mut program => *mut Program)?;
        code
    }

    fn build(&self, program: Program) -> Result<Vec<u8>> {
        let Vendor { options, fusing, code, .. } = self.vendor;
        let options = format!("{options}{} {}", self.arch, fusing[usize::from(self.fuses)]);
        let options: Vec<_> =
            options.split(' ').filter_map(|option| CString::new(option).ok()).collect();
        let options: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();
        let compiled = call!(self, "CompileProgram",
            program => Program, options.len() as c_int => c_int, options.as_ptr() => Texts
        );
        if let Err(error) = compiled {
            let log = self.fetch(program, "ProgramLog")?;
            return Err(format!(
                "{error}\n{}",
                String::from_utf8_lossy(&log).trim_end_matches('\0')
            )
            .into());
        }
        self.fetch(program, code)
    }

    fn fetch(&self, program: Program, what: &str) -> Result<Vec<u8>> {
        let mut size = 0;
        call!(self, format!("Get{what}Size"), program => Program, &mut size => *mut usize)?;
        let mut bytes = vec![0; size];
        call!(self, format!("Get{what}"), program => Program, bytes.as_mut_ptr() => *mut u8)?;
        Ok(bytes)
    }
}

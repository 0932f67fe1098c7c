//! NVRTC and hipRTC.

use super::{Out, Text, exports};
use crate::compiler::INVALID_INPUT;
use crate::error::{misuse, require};
use crate::handle::Handle;
use crate::settings::capability;
use crate::{Setting, Vendor};
use std::ffi::{CStr, CString, c_char};
use std::sync::LazyLock;

static ISAS: LazyLock<Vec<CString>> = LazyLock::new(|| {
    let archs = Setting::CompilerArchs.archs(Vendor::Hip).into_iter();
    archs.filter_map(|arch| CString::new(format!("amdgcn-amd-amdhsa--{arch}")).ok()).collect()
});

exports! { compiler;
    Cuda nvrtcVersion, Hip hiprtcVersion: fn(major: Out<i32>, minor: Out<i32>) |compiler| {
        let version = Setting::CompilerVersion.version(compiler.vendor);
        major.set(version.0)?;
        minor.set(version.1)
    }
    Cuda nvrtcGetNumSupportedArchs: fn(count: Out<i32>) |compiler| {
        count.set(Setting::CompilerArchs.archs(compiler.vendor).len() as i32)
    }
    Cuda nvrtcGetSupportedArchs: fn(archs: Out<i32>) |compiler| {
        let names = Setting::CompilerArchs.archs(compiler.vendor);
        archs.set_all(&names.into_iter().map(capability).collect::<Vec<_>>())
    }
    // hipRTC has no such list. These belong to the library that it compiles with.
    Hip amd_comgr_get_isa_count: fn(count: Out<usize>) |_| { count.set(ISAS.len()) }
    Hip amd_comgr_get_isa_name: fn(index: usize, name: Out<*const c_char>) |_| {
        require!(index < ISAS.len(), 2, "there is no architecture number {index}");
        name.set(ISAS[index].as_ptr())
    }

    Cuda nvrtcCreateProgram, Hip hiprtcCreateProgram: fn(
        program: Out<Handle>,
        source: Text,
        name: Text,
        header_count: i32,
        _headers: *const Text,
        _header_names: *const Text,
    ) |compiler| {
        require!(header_count == 0, INVALID_INPUT, "headers are not emulated");
        let source = source.get().ok_or_else(|| misuse(INVALID_INPUT, "the source is null"))?;
        program.set(compiler.create(name.get().unwrap_or("default_program".into()), source))
    }
    Cuda nvrtcDestroyProgram, Hip hiprtcDestroyProgram: fn(program: Option<&mut Handle>) |compiler| {
        compiler.destroy(program.map_or(0, std::mem::take))
    }
    Cuda nvrtcCompileProgram, Hip hiprtcCompileProgram:
    fn(program: Handle, count: i32, options: *const Text) |compiler| {
        // SAFETY: the C caller passes `count` options.
        let options = (0..count as isize).map(|at| unsafe { &*options.offset(at) }.get());
        let options: Option<Vec<_>> = options.collect();
        compiler.compile(program, &options.ok_or_else(|| misuse(INVALID_INPUT, "a null option"))?)
    }

    // NVRTC counts and writes the log's final zero. hipRTC does neither.
    Cuda nvrtcGetProgramLogSize, Hip hiprtcGetProgramLogSize:
    fn(program: Handle, size: Out<usize>) |compiler| {
        size.set(compiler.program(program)?.log.len() + compiler.vendor.pick(1, 0))
    }
    Cuda nvrtcGetProgramLog, Hip hiprtcGetProgramLog: fn(program: Handle, log: Out<u8>) |compiler| {
        let text = compiler.program(program)?.log.clone() + compiler.vendor.pick("\0", "");
        log.set_all(text.as_bytes())
    }
    Cuda nvrtcGetCUBINSize, Hip hiprtcGetCodeSize: fn(program: Handle, size: Out<usize>) |compiler| {
        size.set(compiler.program(program)?.binary()?.len())
    }
    Cuda nvrtcGetCUBIN, Hip hiprtcGetCode: fn(program: Handle, code: Out<u8>) |compiler| {
        code.set_all(&compiler.program(program)?.binary()?)
    }
    Cuda nvrtcGetPTXSize: fn(program: Handle, size: Out<usize>) |compiler| {
        size.set(compiler.program(program)?.ptx()?.len())
    }
    Cuda nvrtcGetPTX: fn(program: Handle, code: Out<u8>) |compiler| {
        code.set_all(&compiler.program(program)?.ptx()?)
    }
}

macro_rules! error_names {
    ($symbol:ident, $prefix:literal) => {
        error_names!($symbol, $prefix,
            0 "SUCCESS", 1 "ERROR_OUT_OF_MEMORY", 2 "ERROR_PROGRAM_CREATION_FAILURE",
            3 "ERROR_INVALID_INPUT", 4 "ERROR_INVALID_PROGRAM", 5 "ERROR_INVALID_OPTION",
            6 "ERROR_COMPILATION", 7 "ERROR_BUILTIN_OPERATION_FAILURE", 11 "ERROR_INTERNAL_ERROR");
    };
    ($symbol:ident, $prefix:literal, $($code:literal $name:literal),*) => {
        #[unsafe(no_mangle)]
        extern "C" fn $symbol(code: i32) -> *const c_char {
            let name = match code {
                $($code => concat!($prefix, $name, "\0"),)*
                _ => concat!($prefix, "ERROR unknown\0"),
            };
            CStr::from_bytes_with_nul(name.as_bytes()).expect("it ends in a zero").as_ptr()
        }
    };
}
error_names!(nvrtcGetErrorString, "NVRTC_");
error_names!(hiprtcGetErrorString, "HIPRTC_");
